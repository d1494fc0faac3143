package org.ampi4j.kernel.x86;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.ampi4j.kernel.x86.Assembler.Label;
import org.ampi4j.kernel.x86.Assembler.Operand;
import org.jspecify.annotations.Nullable;

/**
 * Gives the values of a trip their registers, and writes its code. A load waits for its first use,
 * and is repeated if need be. When registers run out, the value that is needed last goes.
 */
final class Registers {
  static final int COUNT = Assembler.VECTOR_REGISTERS;

  /** So many are not given to values that could stay in memory. */
  private static final int SPARE = 2;

  private static final class State {
    /** The positions of the instructions that are still to read it. */
    final Deque<Integer> uses = new ArrayDeque<>();

    int register = -1;

    /** Memory that holds it. */
    @Nullable Address home;

    /** Whether its register is its own in all trips. */
    boolean resident;
  }

  private final Places places;
  private final Assembler code;
  private final Map<Value, State> states = new HashMap<>();
  private final @Nullable State[] holders = new State[COUNT];

  /** The ordered loads since the last ordered store. */
  private final List<State> loads = new ArrayList<>();

  /** The inputs of the present instruction, which must keep their registers. */
  private final List<State> inputs = new ArrayList<>();

  private Registers(Places places, Assembler code) {
    this.places = places;
    this.code = code;
  }

  /**
   * @param residents what the last registers hold throughout the loop, from the very last down
   * @param stop where a stop jumps
   */
  static void emit(
      List<Value> trip, List<Value> residents, Places places, Assembler code, Label stop) {
    Registers registers = new Registers(places, code);
    for (int k = 0; k < residents.size(); k++) {
      State state = registers.state(residents.get(k));
      state.resident = true;
      registers.assign(state, COUNT - 1 - k);
    }
    for (int position = 0; position < trip.size(); position++) {
      for (Value input : trip.get(position).inputs) {
        registers.state(input).uses.add(position);
      }
    }
    for (Value value : trip) {
      registers.emit(value, stop);
    }
  }

  private State state(Value value) {
    State state = states.get(value);
    if (state == null) {
      state = new State();
      state.home = value.opcode == Opcode.LOAD ? value.address : null;
      states.put(value, state);
    }
    return state;
  }

  private void emit(Value value, Label stop) {
    inputs.clear();
    for (Value input : value.inputs) {
      State state = state(input);
      state.uses.pop();
      inputs.add(state);
    }
    switch (value.opcode) {
      case LOAD -> {
        if (value.ordered) {
          loads.add(state(value));
        }
      }
      case STORE -> store(value);
      case TEST -> {
        int mask = register(inputs.getFirst());
        code.vector(Opcode.TEST, mask, 0, Operand.register(mask));
        code.jumpIf(Assembler.UNEQUAL, stop);
        releaseInputs();
      }
      case FMA -> fuse(state(value));
      default -> compute(value.opcode, state(value));
    }
  }

  private void store(Value store) {
    int register = register(inputs.getFirst());
    if (store.ordered) {
      finishLoads();
    }
    code.vector(Opcode.STORE, register, 0, operand(store.address));
    releaseInputs();
  }

  /** Takes what is still needed out of memory that is about to change. */
  private void finishLoads() {
    for (State load : loads) {
      if (!load.uses.isEmpty()) {
        var _ = register(load);
        load.home = null;
      }
    }
    loads.clear();
  }

  private void compute(Opcode opcode, State result) {
    if (opcode.commutes() && inputs.getFirst().register < 0) {
      inputs.add(inputs.removeFirst());
    }
    int first = inputs.size() > 1 ? register(inputs.getFirst()) : 0;
    int mask = opcode == Opcode.BLEND ? register(inputs.getLast()) : 0;
    Operand second = operand(inputs.get(Math.min(1, inputs.size() - 1)));
    releaseInputs();
    assign(result, vacant());
    if (opcode == Opcode.BLEND) {
      code.blend(result.register, first, second, mask);
    } else {
      code.vector(opcode, result.register, first, second);
    }
    releaseIfDead(result);
  }

  private void fuse(State result) {
    if (!isDying(inputs.getFirst())) {
      inputs.addFirst(inputs.remove(1));
    }
    State replaced = inputs.getFirst();
    int factor = register(inputs.get(1));
    int target = isDying(replaced) ? replaced.register : vacant();
    if (target != replaced.register) {
      code.vector(Opcode.LOAD, target, 0, place(replaced));
    }
    code.vector(Opcode.FMA, target, factor, place(inputs.getLast()));
    releaseInputs();
    assign(result, target);
    releaseIfDead(result);
  }

  private static boolean isDying(State state) {
    return state.register >= 0 && state.uses.isEmpty() && !state.resident;
  }

  /** An input that may stay in memory, unless it is needed again and there is room. */
  private Operand operand(State input) {
    if (!input.uses.isEmpty() && freeCount() > SPARE) {
      var _ = register(input);
    }
    return place(input);
  }

  private Operand place(State state) {
    return state.register >= 0 ? Operand.register(state.register) : operand(state.home);
  }

  private Operand operand(@Nullable Address address) {
    return places.operand(Objects.requireNonNull(address), code);
  }

  private int register(State state) {
    if (state.register < 0) {
      assign(state, vacant());
      code.vector(Opcode.LOAD, state.register, 0, operand(state.home));
    }
    return state.register;
  }

  private void assign(State state, int register) {
    state.register = register;
    holders[register] = state;
  }

  private int freeCount() {
    int count = 0;
    for (State holder : holders) {
      count += holder == null ? 1 : 0;
    }
    return count;
  }

  private int vacant() {
    State last = null;
    for (int register = 0; register < COUNT; register++) {
      State holder = holders[register];
      if (holder == null) {
        return register;
      }
      if (!holder.resident
          && !inputs.contains(holder)
          && (last == null || holder.uses.getFirst() > last.uses.getFirst())) {
        last = holder;
      }
    }
    return evict(Objects.requireNonNull(last));
  }

  private int evict(State state) {
    int register = state.register;
    if (state.home == null) {
      state.home = places.slot();
      code.vector(Opcode.STORE, register, 0, operand(state.home));
    }
    holders[register] = null;
    state.register = -1;
    return register;
  }

  private void releaseInputs() {
    for (State input : inputs) {
      releaseIfDead(input);
    }
  }

  private void releaseIfDead(State state) {
    if (state.uses.isEmpty() && !state.resident && state.register >= 0) {
      holders[state.register] = null;
      state.register = -1;
    }
  }
}
