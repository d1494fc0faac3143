package org.ampi4j.core;

import static org.ampi4j.kernel.x86.Assembler.R10;
import static org.ampi4j.kernel.x86.Assembler.R11;
import static org.ampi4j.kernel.x86.Assembler.R8;
import static org.ampi4j.kernel.x86.Assembler.R9;
import static org.ampi4j.kernel.x86.Assembler.RAX;
import static org.ampi4j.kernel.x86.Assembler.RCX;
import static org.ampi4j.kernel.x86.Assembler.RDI;

import java.lang.foreign.MemorySegment;
import org.ampi4j.kernel.x86.Assembler;
import org.ampi4j.kernel.x86.Assembler.Label;
import org.ampi4j.kernel.x86.Assembler.Operand;
import org.ampi4j.kernel.x86.Executable;
import org.ampi4j.kernel.x86.Opcode;
import org.ampi4j.kernel.x86.Processor;

/** Finds the headers that have grown over a period by as much as over the period before. */
final class Progression {
  private Progression() {}

  /** The first from {@code from} on that has not, or {@code to}. Two periods must precede it. */
  static int end(int[] headers, int from, int to, int period, boolean machineCode) {
    int at =
        machineCode && Compiled.RUNS
            ? Compiled.skip(headers, from, to, period)
            : skip(headers, from, to, period);
    while (at < to && bend(headers, at, period) == 0) {
      at++;
    }
    return at;
  }

  /**
   * Where the periods begin that lead to the header before {@code to}; at least at {@code from}.
   */
  static int start(int[] headers, int from, int to, int period) {
    int at = to - 1;
    while (at - 2 * period >= from && bend(headers, at, period) == 0) {
      at--;
    }
    return at + 1 - 2 * period;
  }

  private static int bend(int[] headers, int at, int period) {
    return headers[at] + headers[at - 2 * period] - 2 * headers[at - period];
  }

  /** Goes some way towards the {@link #end}, in blocks that the JIT can test with vectors. */
  private static int skip(int[] headers, int from, int to, int period) {
    int block = 256;
    for (int at = from; at < to; at += block) {
      int bends = 0;
      for (int k = at, stop = Math.min(to, at + block); k < stop; k++) {
        bends |= bend(headers, k, period);
      }
      if (bends != 0) {
        return at;
      }
    }
    return to;
  }

  /** The same in machine code, which is three times as fast. */
  private static final class Compiled {
    static final boolean RUNS = Processor.hasIntegerVectors();

    private static final int VECTOR = 32;
    private static final int BLOCK = 2 * VECTOR;
    private static final Executable SKIP = assemble();

    static int skip(int[] headers, int from, int to, int period) {
      long unit = Integer.BYTES;
      MemorySegment all = MemorySegment.ofArray(headers);
      return (int)
          (SKIP.run(all, MemorySegment.NULL, from * unit, to * unit - BLOCK, period * unit) / unit);
    }

    private static Executable assemble() {
      Assembler code = new Assembler();
      Label top = new Label();
      Label test = new Label();
      Label done = new Label();
      code.move(RAX, Operand.register(RCX));
      code.move(R10, Operand.register(RDI));
      code.combine(Assembler.SUBTRACT, R10, R9);
      code.move(R11, Operand.register(R10));
      code.combine(Assembler.SUBTRACT, R11, R9);
      code.jump(test);
      code.bind(top);
      for (int bends = 0; bends < 2; bends++) {
        code.vector(Opcode.LOAD, bends, 0, Operand.indexed(R10, RAX, bends * VECTOR));
        code.vector(Opcode.ADD_INTS, bends, bends, Operand.register(bends));
        code.vector(Opcode.SUBTRACT_INTS, bends, bends, Operand.indexed(R11, RAX, bends * VECTOR));
        code.vector(Opcode.XOR, bends, bends, Operand.indexed(RDI, RAX, bends * VECTOR));
      }
      code.vector(Opcode.OR, 0, 0, Operand.register(1));
      code.vector(Opcode.TEST_BITS, 0, 0, Operand.register(0));
      code.jumpIf(Assembler.UNEQUAL, done);
      code.apply(Assembler.ADD, RAX, BLOCK);
      code.bind(test);
      code.combine(Assembler.COMPARE, R8, RAX);
      code.jumpIf(Assembler.AT_LEAST, top);
      code.bind(done);
      code.clearUpperHalves();
      code.leave();
      return new Executable(new long[0], code);
    }
  }
}
