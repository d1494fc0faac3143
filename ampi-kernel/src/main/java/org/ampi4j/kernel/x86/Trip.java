package org.ampi4j.kernel.x86;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The instructions of one trip of a {@link Routine}'s loop, with no regard to registers. */
public final class Trip {
  final List<Value> values = new ArrayList<>();

  /** Reads memory that no store of the routine writes. */
  public Value read(Address address) {
    return add(Opcode.LOAD, List.of(), address, false);
  }

  /** Reads memory as the stores so far have left it. */
  public Value load(Address address) {
    return add(Opcode.LOAD, List.of(), address, true);
  }

  /** Writes memory that nothing else in the routine uses. */
  public void write(Address address, Value value) {
    var _ = add(Opcode.STORE, List.of(value), address, false);
  }

  public void store(Address address, Value value) {
    var _ = add(Opcode.STORE, List.of(value), address, true);
  }

  public Value apply(Opcode opcode, Value... inputs) {
    return add(opcode, List.of(inputs), null, false);
  }

  /** Ends the routine here if a lane of the mask is set. */
  public void stopIf(Value mask) {
    var _ = add(Opcode.TEST, List.of(mask), null, true);
  }

  private Value add(Opcode opcode, List<Value> inputs, @Nullable Address address, boolean ordered) {
    Value value = new Value(opcode, inputs, address, ordered);
    values.add(value);
    return value;
  }
}
