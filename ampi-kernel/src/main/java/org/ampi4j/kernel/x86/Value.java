package org.ampi4j.kernel.x86;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An instruction of a {@link Trip}, and the vector or mask that it gives. */
public final class Value {
  final Opcode opcode;
  final List<Value> inputs;

  /** What it loads or stores. */
  final @Nullable Address address;

  /** For a load or a store: whether another instruction of the trip may write or read there. */
  final boolean ordered;

  Value(Opcode opcode, List<Value> inputs, @Nullable Address address, boolean ordered) {
    this.opcode = opcode;
    this.inputs = inputs;
    this.address = address;
    this.ordered = ordered;
  }

  boolean isLoad() {
    return opcode == Opcode.LOAD || opcode == Opcode.LOAD_MASK;
  }
}
