package org.ampi4j.tape.schedule;

import java.util.List;
import org.ampi4j.types.Datatype;
import org.ampi4j.types.Reduction;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part in a collective, as data: a straight line of steps on slots that are each defined
 * once. Run forwards it is the call, run on wider slots its tangent, and run backwards its adjoint.
 * It holds no buffers, so calls that repeat can share it.
 *
 * @param inputs the slots that are read from the program's buffers
 * @param outputs those that are written to them
 * @param slots how many slots there are
 * @param isActive whether anything in it has a derivative
 */
public record Schedule(
    Reduction op,
    List<Slot> inputs,
    List<Slot> outputs,
    List<Step> steps,
    int slots,
    boolean isActive) {
  /** A list of elements. It is read from a buffer, received, or combined from two others. */
  public static final class Slot {
    /** In place of an output's number. */
    public static final int NO_OUTPUT = -1;

    private final int index;
    private final Datatype type;
    private final long count;
    private final long bytes;
    private final long actives;
    boolean operand;
    int output = NO_OUTPUT;

    Slot(int index, Datatype type, long count) {
      this.index = index;
      this.type = type;
      this.count = count;
      bytes = count * type.size();
      actives = count * type.actives();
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
      return bytes;
    }

    public long actives() {
      return actives;
    }

    /** Whether a step combines it. */
    public boolean isOperand() {
      return operand;
    }

    /** Its number among the outputs. */
    public int output() {
      return output;
    }

    /** That of another schedule is equal if it stands for the same elements there. */
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Slot it
          && index == it.index
          && count == it.count
          && type.equals(it.type);
    }

    @Override
    public int hashCode() {
      return index;
    }
  }
}
