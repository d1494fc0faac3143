package org.ampi4j.core;

import static org.ampi4j.core.FormulaAdjoint.CELL;
import static org.ampi4j.core.FormulaAdjoint.HEADER;
import static org.ampi4j.core.FormulaAdjoint.NUMBERS;
import static org.ampi4j.core.FormulaAdjoint.PLANES;
import static org.ampi4j.core.ScalarTape.KIND;
import static org.ampi4j.core.ScalarTape.WEIGHTED;
import static org.ampi4j.kernel.x86.Assembler.AND;
import static org.ampi4j.kernel.x86.Assembler.COMPARE;
import static org.ampi4j.kernel.x86.Assembler.EQUAL;
import static org.ampi4j.kernel.x86.Assembler.LESS;
import static org.ampi4j.kernel.x86.Assembler.RAX;
import static org.ampi4j.kernel.x86.Assembler.RDX;
import static org.ampi4j.kernel.x86.Assembler.UNEQUAL;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.ampi4j.kernel.x86.Assembler;
import org.ampi4j.kernel.x86.Assembler.Label;
import org.ampi4j.kernel.x86.Assembler.Operand;
import org.ampi4j.kernel.x86.Executable;
import org.ampi4j.kernel.x86.Opcode;

/**
 * A loop in machine code that reverses {@link Formulas} for as long as it meets known ones. It
 * compares every header before it changes anything, and gives the bits of {@link ScalarSweep}.
 */
final class FormulaCode {
  /** So many words before a sweep's planes pass its state to the code, and back. */
  static final int WORDS = 2;

  /** The lowest header at which the longest formula still fits. */
  private static final int FLOOR = Assembler.R9;

  /**
   * Where a sweep is.
   *
   * @param numbers the address of the last number that was read
   */
  record Position(int id, long numbers, int cell) {}

  private final int longest;
  private final Executable executable;

  FormulaCode(List<List<Integer>> formulas) {
    longest = formulas.stream().mapToInt(List::size).max().orElseThrow();
    Assembler code = new Assembler();
    Label top = new Label();
    Label done = new Label();
    code.move(NUMBERS, word(0));
    code.move(CELL, word(1));
    code.lane(Opcode.LOAD, FormulaAdjoint.ZERO, 0, Operand.memory(RDX, 0));
    code.bind(top);
    code.combine(COMPARE, HEADER, FLOOR);
    code.jumpIf(LESS, done);
    choose(formulas, 0, code, top, done);
    code.bind(done);
    code.store(word(0), NUMBERS);
    code.store(word(1), CELL);
    code.move(RAX, Operand.register(HEADER));
    code.leave();
    executable = new Executable(new long[] {0}, code);
  }

  private static Operand word(int index) {
    return Operand.memory(PLANES, index * Long.BYTES);
  }

  /** Tells apart formulas whose headers agree up to {@code depth}, and takes the longest. */
  private static void choose(
      List<List<Integer>> formulas, int depth, Assembler code, Label top, Label done) {
    Map<Integer, List<List<Integer>>> branches = new LinkedHashMap<>();
    List<Integer> complete = null;
    for (List<Integer> formula : formulas) {
      if (formula.size() == depth) {
        complete = formula;
      } else {
        branches.computeIfAbsent(formula.get(depth), _ -> new ArrayList<>()).add(formula);
      }
    }
    if (!branches.isEmpty()) {
      code.moveInt(RAX, FormulaAdjoint.header(depth));
    }
    branches.forEach(
        (header, branch) -> {
          Label other = new Label();
          expect(header, code, other, done);
          choose(branch, depth + 1, code, top, done);
          code.bind(other);
        });
    if (complete != null) {
      new FormulaAdjoint(complete, code).emit();
    }
    code.jump(complete == null ? done : top);
  }

  /** Goes on if RAX holds the header. A plane that the sweep does not know yet ends the loop. */
  private static void expect(int header, Assembler code, Label other, Label done) {
    if ((header & KIND) <= WEIGHTED) {
      code.apply(COMPARE, RAX, header);
      code.jumpIf(UNEQUAL, other);
      return;
    }
    code.move(RDX, Operand.register(RAX));
    code.apply(AND, RDX, KIND);
    code.apply(COMPARE, RDX, header);
    code.jumpIf(UNEQUAL, other);
    code.apply(COMPARE, FormulaAdjoint.plane(RAX, code), 0);
    code.jumpIf(EQUAL, done);
  }

  /**
   * Goes back towards the entry {@code end}; all between are in one page, and in one chunk.
   *
   * @param entries the address that the header of entry 0 would have
   */
  Position reverse(Position from, int end, long entries, long[] planes, double[] ring) {
    planes[0] = from.numbers;
    planes[1] = (long) from.cell * Double.BYTES;
    long place = (long) (from.id & ResultAdjoints.PLACE) * Double.BYTES;
    long header = entries + (long) from.id * Integer.BYTES;
    long floor = entries + ((long) end + longest) * Integer.BYTES;
    long reached =
        executable.run(
            MemorySegment.ofArray(planes), MemorySegment.ofArray(ring), place, header, floor);
    return new Position(
        (int) ((reached - entries) / Integer.BYTES), planes[0], (int) (planes[1] / Double.BYTES));
  }
}
