package org.ampi4j.kernel.x86;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An instruction of a {@link Trip}, and the four lanes that it gives. */
public final class Value {
  public static final int LANES = 4;
  public static final int BYTES = LANES * Double.BYTES;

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
}
