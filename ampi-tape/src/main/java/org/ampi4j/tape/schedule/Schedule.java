package org.ampi4j.tape.schedule;

import java.util.ArrayList;
import java.util.List;
import org.ampi4j.tape.Buffer;
import org.ampi4j.types.Datatype;
import org.ampi4j.types.Reduction;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part in a collective, as data: a straight line of steps on slots that are each defined
 * once. Run forwards it is the call, run on wider slots its tangent, and run backwards its adjoint.
 */
public final class Schedule {
  /** A list of elements. It is read from a buffer, received, or combined from two others. */
  public static final class Slot {
    private final int index;
    private final Datatype type;
    private final long count;
    private boolean operand;
    private @Nullable Buffer output;

    private Slot(int index, Datatype type, long count) {
      this.index = index;
      this.type = type;
      this.count = count;
    }

    public int index() {
      return index;
    }

    public Datatype type() {
      return type;
    }

    public long count() {
      return count;
    }

    public long bytes() {
      return count * type.size();
    }

    public long actives() {
      return count * type.actives();
    }

    /** Whether a step combines it. */
    public boolean isOperand() {
      return operand;
    }

    /** The buffer that it is written to, if any. */
    public @Nullable Buffer output() {
      return output;
    }

    private boolean isLike(Slot other) {
      return index == other.index && count == other.count && type.equals(other.type);
    }
  }

  /** Where a slot meets a buffer of the program. */
  public record Port(Slot slot, Buffer buffer) {}

  private final Reduction op;
  private final List<Port> inputs = new ArrayList<>(1);
  private final List<Port> outputs = new ArrayList<>(1);
  private final List<Step> steps = new ArrayList<>();
  private int slots;

  /** An empty schedule that only moves data. */
  Schedule() {
    this(Reduction.SUM);
  }

  Schedule(Reduction op) {
    this.op = op;
  }

  Slot read(Buffer buffer) {
    Slot slot = new Slot(slots++, buffer.type(), buffer.count());
    inputs.add(new Port(slot, buffer));
    return slot;
  }

  void write(Slot slot, Buffer buffer) {
    slot.output = buffer;
    outputs.add(new Port(slot, buffer));
  }

  void send(Slot slot, int peer) {
    steps.add(new Step.Send(slot, peer));
  }

  /** Receives elements like those of {@code shape}. */
  Slot receive(Buffer shape, int peer) {
    Slot slot = new Slot(slots++, shape.type(), shape.count());
    steps.add(new Step.Receive(slot, peer));
    return slot;
  }

  Slot combine(Slot left, Slot right) {
    Slot result = new Slot(slots++, left.type, left.count);
    left.operand = true;
    right.operand = true;
    steps.add(new Step.Combine(result, left, right));
    return result;
  }

  /** Renames each peer p to {@code members[p]}. */
  public Schedule among(int[] members) {
    steps.replaceAll(
        step ->
            switch (step) {
              case Step.Send(Slot slot, int peer) -> new Step.Send(slot, members[peer]);
              case Step.Receive(Slot slot, int peer) -> new Step.Receive(slot, members[peer]);
              case Step.Combine _ -> step;
            });
    return this;
  }

  public Reduction op() {
    return op;
  }

  public List<Port> inputs() {
    return inputs;
  }

  public List<Port> outputs() {
    return outputs;
  }

  /** The buffers of the outputs. */
  public List<Buffer> written() {
    return outputs.stream().map(Port::buffer).toList();
  }

  public List<Step> steps() {
    return steps;
  }

  /** How many slots there are. */
  public int slots() {
    return slots;
  }

  /** Whether another differs from it in nothing but the buffers. */
  public boolean hasFormOf(Schedule other) {
    return slots == other.slots
        && op.equals(other.op)
        && areAlike(inputs, other.inputs)
        && areAlike(outputs, other.outputs)
        && hasStepsOf(other);
  }

  private static boolean areAlike(List<Port> ours, List<Port> theirs) {
    boolean alike = ours.size() == theirs.size();
    for (int k = 0; alike && k < ours.size(); k++) {
      alike = ours.get(k).slot.isLike(theirs.get(k).slot);
    }
    return alike;
  }

  private boolean hasStepsOf(Schedule other) {
    boolean alike = steps.size() == other.steps.size();
    for (int k = 0; alike && k < steps.size(); k++) {
      Step theirs = other.steps.get(k);
      alike =
          switch (steps.get(k)) {
            case Step.Send(Slot slot, int peer) ->
                theirs instanceof Step.Send it && slot.isLike(it.slot()) && peer == it.peer();
            case Step.Receive(Slot slot, int peer) ->
                theirs instanceof Step.Receive it && slot.isLike(it.slot()) && peer == it.peer();
            case Step.Combine(Slot result, Slot left, Slot right) ->
                theirs instanceof Step.Combine it
                    && result.isLike(it.result())
                    && left.isLike(it.left())
                    && right.isLike(it.right());
          };
    }
    return alike;
  }

  /** Whether anything in it has a derivative. */
  public boolean isActive() {
    for (Port port : inputs) {
      if (port.slot.actives() > 0) {
        return true;
      }
    }
    return outputs.stream().anyMatch(port -> port.slot.actives() > 0);
  }
}
