package org.ampi4j.core;

import static org.ampi4j.kernel.x86.Assembler.RAX;
import static org.ampi4j.kernel.x86.Assembler.RCX;
import static org.ampi4j.kernel.x86.Assembler.RDI;
import static org.ampi4j.kernel.x86.Assembler.RSI;

import java.lang.foreign.MemorySegment;
import org.ampi4j.kernel.x86.Assembler;
import org.ampi4j.kernel.x86.Assembler.Label;
import org.ampi4j.kernel.x86.Assembler.Operand;
import org.ampi4j.kernel.x86.Executable;
import org.ampi4j.kernel.x86.Opcode;
import org.ampi4j.tape.wire.Sums;

/**
 * Adds long lists in machine code. The JIT gives {@link Sums} no vectors, lest the lists overlap.
 */
final class VectorSums {
  /** Fewer numbers are not worth a call. */
  static final int FEWEST = 256;

  private static final int LANES = 4;
  private static final Executable ADD = assemble();

  private VectorSums() {}

  /** Adds {@code count} numbers of a list to those of a plane, which is other memory. */
  static void add(MemorySegment list, long position, MemorySegment plane, long cell, int count) {
    int most = count & -LANES;
    long bytes = (long) most * Double.BYTES;
    MemorySegment from = list.asSlice(position * Double.BYTES, bytes);
    var _ = ADD.run(from, plane.asSlice(cell * Double.BYTES, bytes), bytes, 0, 0);
    Sums.add(plane, cell + most, list, position + most, plane, count - most);
  }

  private static Executable assemble() {
    Assembler code = new Assembler();
    Label top = new Label();
    Label test = new Label();
    code.apply(Assembler.AND, RAX, 0);
    code.jump(test);
    code.bind(top);
    code.vector(Opcode.LOAD, 0, 0, Operand.indexed(RSI, RAX, 0));
    code.vector(Opcode.ADD, 0, 0, Operand.indexed(RDI, RAX, 0));
    code.vector(Opcode.STORE, 0, 0, Operand.indexed(RSI, RAX, 0));
    code.apply(Assembler.ADD, RAX, LANES * Double.BYTES);
    code.bind(test);
    code.combine(Assembler.COMPARE, RAX, RCX);
    code.jumpIf(Assembler.LESS, top);
    code.clearUpperHalves();
    code.leave();
    return new Executable(new long[0], code);
  }
}
