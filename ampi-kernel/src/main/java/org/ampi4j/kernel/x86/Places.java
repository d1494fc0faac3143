package org.ampi4j.kernel.x86;

import static org.ampi4j.kernel.x86.Assembler.RAX;
import static org.ampi4j.kernel.x86.Assembler.RBX;
import static org.ampi4j.kernel.x86.Assembler.RCX;
import static org.ampi4j.kernel.x86.Assembler.RDI;
import static org.ampi4j.kernel.x86.Assembler.RDX;
import static org.ampi4j.kernel.x86.Assembler.RSI;
import static org.ampi4j.kernel.x86.Assembler.RSP;

import java.util.ArrayList;
import java.util.List;
import org.ampi4j.kernel.x86.Assembler.Operand;

/** How a {@link Routine} reaches memory: its stack, its constants, and the caller's addresses. */
final class Places {
  // The first four arguments of a routine.
  static final int BASES = RDI;
  static final int UNIFORMS = RSI;
  static final int POOL = RDX;
  static final int POSITION = RCX;

  /** The first few addresses that are used get these. The uniforms have been read by then. */
  private static final List<Integer> HOLDERS = List.of(UNIFORMS, 10, 11, RBX, 12, 13, 14, 15);

  private final List<Integer> held = new ArrayList<>();
  private final int slotBytes;
  private int stackBytes;

  Places(Width width) {
    slotBytes = width.bytes;
  }

  Address slot() {
    stackBytes += slotBytes;
    return new Address(Address.FRAME, stackBytes - slotBytes);
  }

  int stackBytes() {
    return stackBytes;
  }

  /** Gives a base a register, if it has none and one is left. */
  void hold(Address address) {
    if (address.base() >= 0 && held.size() < HOLDERS.size() && !held.contains(address.base())) {
      held.add(address.base());
    }
  }

  void fetchBases(Assembler code) {
    for (int k = 0; k < held.size(); k++) {
      code.move(HOLDERS.get(k), Operand.memory(BASES, held.get(k) * Long.BYTES));
    }
  }

  /** A base with no register is fetched into RAX, where it lasts until the next such base. */
  Operand operand(Address address, Assembler code) {
    if (address.base() < 0) {
      return Operand.memory(address.base() == Address.POOL ? POOL : RSP, address.bytes());
    }
    int place = held.indexOf(address.base());
    if (place < 0) {
      code.move(RAX, Operand.memory(BASES, address.base() * Long.BYTES));
    }
    return Operand.indexed(place < 0 ? RAX : HOLDERS.get(place), POSITION, address.bytes());
  }
}
