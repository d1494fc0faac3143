package org.ampi4j.kernel.x86;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Interleaves the independent chains of a trip. A processor looks only some dozens of instructions
 * ahead, and stalls if all of those wait for one another.
 */
final class Ordering {
  /** How many instructions can start while a sum or product is under way. */
  private static final int ARITHMETIC = 6;

  /** The next instruction is one of so many. The given order needs few registers. */
  private static final int WINDOW = 48;

  /** It outweighs any urgency. */
  private static final int HEAVY = 1 << 12;

  private static final class Task {
    final Value value;
    final List<Task> inputs = new ArrayList<>();

    /** How long the longest chain takes that starts with it. */
    int urgency;

    int uses;
    boolean placed;
    boolean inRegister;
    int finish;

    Task(Value value) {
      this.value = value;
    }

    int latency() {
      return switch (value.opcode) {
        case LOAD, LOAD_MASK, STORE -> 0;
        case DIVIDE, SQRT -> 4 * ARITHMETIC;
        case ADD, SUBTRACT, MULTIPLY, FMA -> ARITHMETIC;
        default -> ARITHMETIC / 2;
      };
    }
  }

  private final List<Value> order = new ArrayList<>();

  /** Beyond so many values in registers, it prefers instructions that free one. */
  private final int mostLive;

  /** In instructions. */
  private int time;

  private int live;

  private Ordering(Width width) {
    mostLive = width.registers - width.residents;
  }

  /** Nothing moves past a stop or an ordered store. Loads cost nothing until they are used. */
  static List<Value> of(List<Value> trip, Width width) {
    Map<Value, Task> known = new HashMap<>();
    List<Task> tasks = new ArrayList<>();
    for (Value value : trip) {
      Task task = new Task(value);
      for (Value input : value.inputs) {
        Task source = known.get(input);
        if (source != null) {
          task.inputs.add(source);
          source.uses++;
        }
      }
      known.put(value, task);
      tasks.add(task);
    }
    for (Task task : tasks.reversed()) {
      task.urgency += task.latency();
      for (Task input : task.inputs) {
        input.urgency = Math.max(input.urgency, task.urgency);
      }
    }
    Ordering ordering = new Ordering(width);
    List<Task> open = new ArrayList<>();
    for (Task task : tasks) {
      if (task.value.isLoad()) {
        ordering.order.add(task.value);
        task.placed = true;
      } else if (task.value.ordered) {
        ordering.placeAll(open);
        ordering.place(task);
      } else {
        open.add(task);
      }
    }
    ordering.placeAll(open);
    return ordering.order;
  }

  private void placeAll(List<Task> open) {
    while (!open.isEmpty()) {
      int best = 0;
      int most = Integer.MIN_VALUE;
      for (int k = 0; k < Math.min(WINDOW, open.size()); k++) {
        int merit = merit(open.get(k));
        if (merit > most) {
          best = k;
          most = merit;
        }
      }
      place(open.remove(best));
    }
  }

  private int merit(Task task) {
    int wait = 0;
    int freed = 0;
    for (Task input : task.inputs) {
      if (!input.placed) {
        return Integer.MIN_VALUE;
      }
      wait = Math.max(wait, input.finish - time);
      freed += input.inRegister ? (input.uses == 1 ? 1 : 0) : input.uses > 1 ? -1 : 0;
    }
    if (live >= mostLive) {
      return freed * HEAVY - wait;
    }
    return task.urgency - HEAVY * wait;
  }

  private void place(Task task) {
    for (Task input : task.inputs) {
      time = Math.max(time, input.finish);
      boolean stays = --input.uses > 0;
      live += (stays ? 1 : 0) - (input.inRegister ? 1 : 0);
      input.inRegister = stays;
    }
    live += task.uses > 0 ? 1 : 0;
    task.inRegister = true;
    task.finish = time + task.latency();
    time++;
    task.placed = true;
    order.add(task.value);
  }
}
