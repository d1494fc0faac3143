package org.ampi4j.core;

import static org.ampi4j.core.Entries.SCALED;
import static org.ampi4j.core.FormulaAdjoint.NUMBERS;
import static org.ampi4j.core.FormulaAdjoint.RING;
import static org.ampi4j.kernel.x86.Assembler.AND;
import static org.ampi4j.kernel.x86.Assembler.COMPARE;
import static org.ampi4j.kernel.x86.Assembler.GREATER;
import static org.ampi4j.kernel.x86.Assembler.RAX;
import static org.ampi4j.kernel.x86.Assembler.RCX;
import static org.ampi4j.kernel.x86.Assembler.RDX;
import static org.ampi4j.kernel.x86.Assembler.SUBTRACT;
import static org.ampi4j.tape.wire.Pool.CACHE_LINE;

import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.ampi4j.kernel.x86.Assembler;
import org.ampi4j.kernel.x86.Assembler.Label;
import org.ampi4j.kernel.x86.Assembler.Operand;
import org.ampi4j.kernel.x86.Executable;
import org.ampi4j.kernel.x86.Opcode;

/**
 * A loop in machine code that reverses equal {@link Round}s. It reads no header, and gives the
 * numbers of {@link QuickSweep}. Adjoints that leave the registers are in the {@link
 * ResultAdjoints#FRAME}, which holds those of the carried results between rounds.
 */
final class RoundCode implements FormulaAdjoint.Places {
  private static final int CELLS = Assembler.RDI;

  /** Eight times the number of the round, which counts down from 0 to {@link #FLOOR}. */
  private static final int INDEX = Assembler.R9;

  private static final int FLOOR = Assembler.R8;

  /** So many lines of the headers before the cycle are fetched for the sweep. */
  private static final int LINES_AHEAD = 8;

  /** The results that are loads or stores. */
  final int[] accesses;

  /** For each of those, the caller puts here the address of its adjoint in the last round. */
  final long[] cells;

  final Round round;
  final int[] carried;

  private final Executable executable;

  RoundCode(Round round, BitSet shared) {
    this.round = round;
    carried = shared.stream().toArray();
    accesses = IntStream.range(0, round.size()).filter(k -> round.kind(k) > SCALED).toArray();
    cells = new long[round.size()];
    Assembler code = new Assembler();
    Label top = new Label();
    code.move(NUMBERS, Operand.register(RCX));
    for (int line = 1; line <= LINES_AHEAD; line++) {
      code.prefetch(Operand.memory(INDEX, -line * CACHE_LINE));
    }
    code.apply(AND, INDEX, 0);
    code.vector(Opcode.XOR, FormulaAdjoint.ZERO, 0, Operand.register(0));
    code.bind(top);
    FormulaAdjoint adjoint = new FormulaAdjoint(round.size(), shared, this, code);
    for (int result = 0; result < round.size(); result++) {
      adjoint.reverse(round.header(result));
    }
    for (int result : carried) {
      code.lane(Opcode.STORE, adjoint.take(result + round.size()), 0, place(result, code));
    }
    adjoint.finish();
    code.apply(SUBTRACT, INDEX, Double.BYTES);
    code.combine(COMPARE, INDEX, FLOOR);
    code.jumpIf(GREATER, top);
    code.move(RAX, Operand.register(NUMBERS));
    code.clearUpperHalves();
    code.leave();
    adjoint.emitRepairs();
    executable = new Executable(new long[0], code);
  }

  @Override
  public Operand place(int result, Assembler code) {
    return Operand.memory(RING, (ResultAdjoints.FRAME + result) * Double.BYTES);
  }

  @Override
  public Operand cell(int result, Assembler code) {
    code.move(RDX, Operand.memory(CELLS, result * Long.BYTES));
    int step = round.step(result);
    if (step == 1) {
      return Operand.indexed(RDX, INDEX, 0);
    }
    code.multiply(RAX, INDEX, step);
    return Operand.indexed(RDX, RAX, 0);
  }

  /** Reverses so many rounds, at least one. */
  void reverse(TapeCursor at, int rounds, double[] ring) {
    long floor = -(long) rounds * Double.BYTES;
    at.numbers =
        executable.run(
            MemorySegment.ofArray(cells), MemorySegment.ofArray(ring), at.numbers, floor, at.kept);
    at.id -= rounds * round.size();
    at.earlier = at.id;
  }
}
