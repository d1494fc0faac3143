package org.ampi4j.kernel.x86;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The instructions of one trip of a {@link Routine}'s loop, with no regard to registers. A mask
 * comes from a comparison, from {@link #truth} or from {@link #decide}; each {@link Width} holds
 * and applies masks in its own way.
 */
public abstract sealed class Trip permits NarrowTrip, WideTrip {
  final List<Value> values = new ArrayList<>();
  final Routine routine;

  Trip(Routine routine) {
    this.routine = routine;
  }

  /** Reads memory that no store of the routine writes. */
  public final Value read(Address address) {
    return add(Opcode.LOAD, List.of(), address, false);
  }

  /** Reads memory as the stores so far have left it. */
  public final Value load(Address address) {
    return add(Opcode.LOAD, List.of(), address, true);
  }

  /** Writes memory that nothing else in the routine uses. */
  public final void write(Address address, Value value) {
    var _ = add(Opcode.STORE, List.of(value), address, false);
  }

  public final void store(Address address, Value value) {
    var _ = add(Opcode.STORE, List.of(value), address, true);
  }

  public final Value apply(Opcode opcode, Value... inputs) {
    return add(opcode, List.of(inputs), null, false);
  }

  /** The mask that is the same in all lanes. */
  public abstract Value truth(boolean holds);

  /** Chooses between two masks. */
  public abstract Value decide(Value mask, Value ifSet, Value ifClear);

  /** Chooses between two vectors. */
  public abstract Value select(Value mask, Value ifSet, Value ifClear);

  public abstract Value addIf(Value sum, Value term, Value mask);

  public abstract Value subtractIf(Value sum, Value term, Value mask);

  /** The product where the mask is set. Elsewhere {@code a} must be a zero, and is the result. */
  public abstract Value multiplyIf(Value a, Value b, Value mask);

  /** Where the mask is clear, a cell may get back what it held. */
  public abstract void storeIf(Address address, Value value, Value mask);

  /** The last lane of one vector, and all but the last of the next. */
  public abstract Value straddle(Value before, Value now);

  /** Ends the routine here if a lane is NaN. */
  public final void stopAtNaN(Value vector) {
    var _ = add(Opcode.TEST, List.of(apply(Opcode.UNORDERED, vector, vector)), null, true);
  }

  final Value add(Opcode opcode, List<Value> inputs, @Nullable Address address, boolean ordered) {
    Value value = new Value(opcode, inputs, address, ordered);
    values.add(value);
    return value;
  }
}
