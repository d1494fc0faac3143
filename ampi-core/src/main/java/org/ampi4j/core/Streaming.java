package org.ampi4j.core;

import static org.ampi4j.kernel.x86.Assembler.R8;
import static org.ampi4j.kernel.x86.Assembler.RCX;
import static org.ampi4j.kernel.x86.Assembler.RDI;
import static org.ampi4j.tape.wire.Pool.CACHE_LINE;

import java.lang.foreign.MemorySegment;
import org.ampi4j.kernel.x86.Assembler;
import org.ampi4j.kernel.x86.Assembler.Label;
import org.ampi4j.kernel.x86.Assembler.Operand;
import org.ampi4j.kernel.x86.Executable;
import org.ampi4j.kernel.x86.Opcode;

/**
 * Copies past the cache, which saves reading the memory that is overwritten. It is machine code.
 * Lengths and targets are multiples of a cache line.
 */
final class Streaming {
  private static final Executable COPY = assemble();

  private Streaming() {}

  /** Copies all of {@code from} to the start of native memory. */
  static void copy(MemorySegment from, MemorySegment to) {
    var _ = COPY.run(from, MemorySegment.NULL, to.address(), to.address() + from.byteSize(), 0);
  }

  private static Executable assemble() {
    Assembler code = new Assembler();
    Label top = new Label();
    Label test = new Label();
    code.jump(test);
    code.bind(top);
    for (int at = 0; at < CACHE_LINE; at += CACHE_LINE / 2) {
      code.vector(Opcode.LOAD, 0, 0, Operand.memory(RDI, at));
      code.vector(Opcode.STREAM, 0, 0, Operand.memory(RCX, at));
    }
    code.apply(Assembler.ADD, RDI, CACHE_LINE);
    code.apply(Assembler.ADD, RCX, CACHE_LINE);
    code.bind(test);
    code.combine(Assembler.COMPARE, RCX, R8);
    code.jumpIf(Assembler.LESS, top);
    code.finishStreams();
    code.clearUpperHalves();
    code.leave();
    return new Executable(new long[0], code);
  }
}
