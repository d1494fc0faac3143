package org.ampi4j.core;

import static org.ampi4j.core.Entries.KIND;
import static org.ampi4j.core.Entries.SCALED;
import static org.ampi4j.core.FormulaAdjoint.NUMBERS;
import static org.ampi4j.core.FormulaAdjoint.RING;
import static org.ampi4j.kernel.x86.Assembler.AND;
import static org.ampi4j.kernel.x86.Assembler.COMPARE;
import static org.ampi4j.kernel.x86.Assembler.EQUAL;
import static org.ampi4j.kernel.x86.Assembler.LESS;
import static org.ampi4j.kernel.x86.Assembler.OR;
import static org.ampi4j.kernel.x86.Assembler.RAX;
import static org.ampi4j.kernel.x86.Assembler.RDX;
import static org.ampi4j.kernel.x86.Assembler.SUBTRACT;
import static org.ampi4j.kernel.x86.Assembler.UNEQUAL;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import org.ampi4j.kernel.x86.Assembler;
import org.ampi4j.kernel.x86.Assembler.Label;
import org.ampi4j.kernel.x86.Assembler.Operand;
import org.ampi4j.kernel.x86.Executable;
import org.ampi4j.kernel.x86.Opcode;

/**
 * A loop in machine code that reverses {@link Formulas} for as long as it meets known ones. It
 * checks a whole formula before it changes anything, and gives the numbers of {@link QuickSweep}.
 */
final class FormulaCode {
  /** So many headers are compared at once. */
  private static final int GROUP = 8;

  /** So many adjoints are tested at once. */
  private static final int LANES = 4;

  // The arguments, which count in bytes.
  private static final int ORIGINS = Assembler.RDI;
  private static final int PLACE = Assembler.RCX;
  private static final int HEADER = Assembler.R8;

  /** The address of the header of the last entry that is to stay. */
  private static final int FLOOR = Assembler.R9;

  private static final int CONSTANTS = Assembler.R11;
  private static final int DIFFERENCES = 1;

  /** The longest distance to an argument that is no pin. */
  final int reach;

  private final Assembler code = new Assembler();
  private final List<Long> constants = new ArrayList<>();
  private final Label top = new Label();
  private final Label done = new Label();
  private final Executable executable;

  FormulaCode(List<Formula> formulas) {
    reach = formulas.stream().mapToInt(Formula::reach).max().orElseThrow();
    code.move(CONSTANTS, Operand.register(RDX));
    code.move(NUMBERS, state());
    code.vector(Opcode.XOR, FormulaAdjoint.ZERO, 0, Operand.register(0));
    code.bind(top);
    choose(formulas, 0, done);
    code.bind(done);
    code.store(state(), NUMBERS);
    code.move(RAX, Operand.register(HEADER));
    code.clearUpperHalves();
    code.leave();
    executable = new Executable(constants.stream().mapToLong(Long::longValue).toArray(), code);
  }

  private static Operand state() {
    return Operand.memory(ORIGINS, PlaneTable.SPARE * Long.BYTES);
  }

  /**
   * Narrows down formulas that are alike before {@code depth}, by the headers in which they differ.
   * One that the others begin with is tried last.
   */
  private void choose(List<Formula> formulas, int depth, Label none) {
    Map<Integer, List<Formula>> branches = new LinkedHashMap<>();
    Formula complete = null;
    for (Formula formula : formulas) {
      if (formula.size() == depth) {
        complete = formula;
      } else {
        branches.computeIfAbsent(formula.headers().get(depth), _ -> new ArrayList<>()).add(formula);
      }
    }
    Label shorter = complete == null ? none : new Label();
    branch(new ArrayList<>(branches.values()), depth, shorter);
    if (complete != null) {
      code.bind(shorter);
      reverse(complete, none);
    }
  }

  private void branch(List<List<Formula>> branches, int depth, Label none) {
    List<Label> labels = branches.stream().map(_ -> new Label()).toList();
    for (int k = 1; k < branches.size(); k++) {
      int header = branches.get(k).getFirst().headers().get(depth);
      code.moveInt(RAX, header(depth));
      if ((header & KIND) > SCALED) {
        code.apply(AND, RAX, KIND);
      }
      code.compareInt(RAX, header);
      code.jumpIf(EQUAL, labels.get(k));
    }
    for (int k = 0; k < branches.size(); k++) {
      code.bind(labels.get(k));
      choose(branches.get(k), depth + 1, none);
    }
  }

  private void expect(List<Integer> group, int depth, Label other) {
    code.vector(Opcode.LOAD, DIFFERENCES, 0, constant(group, header -> header));
    code.vector(Opcode.XOR, DIFFERENCES, DIFFERENCES, header(depth + GROUP - 1));
    Operand fixed = constant(group, header -> (header & KIND) <= SCALED ? -1 : KIND);
    code.vector(Opcode.TEST_BITS, DIFFERENCES, 0, fixed);
    code.jumpIf(UNEQUAL, other);
  }

  /** A vector with a function of each header, in the order of the tape, after zeros. */
  private Operand constant(List<Integer> group, IntUnaryOperator function) {
    Operand place = Operand.memory(CONSTANTS, constants.size() * Long.BYTES);
    for (int k = GROUP - 1; k > 0; k -= 2) {
      int low = k < group.size() ? function.applyAsInt(group.get(k)) : 0;
      int high = k - 1 < group.size() ? function.applyAsInt(group.get(k - 1)) : 0;
      constants.add((long) high << Integer.SIZE | Integer.toUnsignedLong(low));
    }
    return place;
  }

  /** The loop ends at the floor, an unknown slot, or an adjoint where none was expected. */
  private void reverse(Formula formula, Label other) {
    for (int depth = 0; depth < formula.size(); depth += GROUP) {
      expect(
          formula.headers().subList(depth, Math.min(formula.size(), depth + GROUP)), depth, other);
    }
    code.move(RAX, Operand.register(HEADER));
    code.apply(SUBTRACT, RAX, formula.size() * Integer.BYTES);
    code.combine(COMPARE, RAX, FLOOR);
    code.jumpIf(LESS, done);
    for (int result = 0; result < formula.size(); result++) {
      if (formula.kind(result) > SCALED) {
        code.apply(COMPARE, origin(result, code), 0);
        code.jumpIf(EQUAL, done);
      }
    }
    requireUnshared(formula);
    BitSet shared = BitSet.valueOf(new long[] {formula.shared()});
    shared.set(formula.size(), formula.size() + formula.reach());
    FormulaAdjoint adjoint = new FormulaAdjoint(formula.size(), shared, new InRing(formula), code);
    formula.headers().forEach(adjoint::reverse);
    adjoint.finish();
    code.apply(SUBTRACT, PLACE, formula.size() * Double.BYTES);
    adjoint.retreat(HEADER, formula.size() * Integer.BYTES);
    code.jump(top);
    adjoint.emitRepairs();
  }

  private static Operand header(int result) {
    return Operand.memory(HEADER, -result * Integer.BYTES);
  }

  /** Where the {@link PlaneTable} has the origin for a load or store. It takes RDX. */
  private static Operand origin(int result, Assembler code) {
    code.moveShort(RDX, Operand.memory(HEADER, Short.BYTES - result * Integer.BYTES));
    return Operand.word(ORIGINS, RDX);
  }

  /** The place of one of a formula's own results, which are in one chunk. */
  private static Operand ownPlace(int result) {
    return Operand.indexed(RING, PLACE, -result * Double.BYTES);
  }

  private record InRing(Formula formula) implements FormulaAdjoint.Places {
    /** Before the formula, the ring may wrap. */
    @Override
    public Operand place(int result, Assembler code) {
      if (result < formula.size()) {
        return ownPlace(result);
      }
      code.move(RAX, Operand.register(PLACE));
      code.apply(SUBTRACT, RAX, result * Double.BYTES);
      code.apply(AND, RAX, ResultAdjoints.PLACE * Double.BYTES);
      return Operand.indexed(RING, RAX, 0);
    }

    /** Less its kind, the header counts bytes. */
    @Override
    public Operand cell(int result, Assembler code) {
      code.move(RDX, origin(result, code));
      code.moveInt(RAX, header(result));
      return Operand.indexed(RDX, RAX, -formula.kind(result));
    }
  }

  /**
   * Ends the loop unless the results that are not shared have no adjoint yet. No vector takes in a
   * shared one, since it would wait for the store that has just written it.
   */
  private void requireUnshared(Formula formula) {
    code.apply(AND, RAX, 0);
    code.vector(Opcode.XOR, DIFFERENCES, DIFFERENCES, Operand.register(DIFFERENCES));
    for (int result = 0; result < formula.size(); result++) {
      if (formula.unsharedFrom(result) >= LANES) {
        result += LANES - 1;
        code.vector(Opcode.OR, DIFFERENCES, DIFFERENCES, ownPlace(result));
      } else if (!formula.isShared(result)) {
        code.combine(OR, RAX, ownPlace(result));
      }
    }
    code.jumpIf(UNEQUAL, done);
    code.vector(Opcode.TEST_BITS, DIFFERENCES, 0, Operand.register(DIFFERENCES));
    code.jumpIf(UNEQUAL, done);
  }

  /** Goes back towards the entry {@code end}; all between are in one page, and in one chunk. */
  void reverse(TapeCursor at, int end, PlaneTable planes, double[] ring) {
    long[] words = planes.origins;
    words[PlaneTable.SPARE] = at.numbers;
    long place = (long) (at.id & ResultAdjoints.PLACE) * Double.BYTES;
    long header = at.entries + (long) at.id * Integer.BYTES;
    long floor = at.entries + (long) end * Integer.BYTES;
    long reached =
        executable.run(
            MemorySegment.ofArray(words), MemorySegment.ofArray(ring), place, header, floor);
    at.id = (int) ((reached - at.entries) / Integer.BYTES);
    at.numbers = words[PlaneTable.SPARE];
  }
}
