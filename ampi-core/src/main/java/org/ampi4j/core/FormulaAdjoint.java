package org.ampi4j.core;

import static org.ampi4j.core.ScalarTape.A_SHIFT;
import static org.ampi4j.core.ScalarTape.B_SHIFT;
import static org.ampi4j.core.ScalarTape.DIFFERENCE;
import static org.ampi4j.core.ScalarTape.FURTHEST;
import static org.ampi4j.core.ScalarTape.INDEX;
import static org.ampi4j.core.ScalarTape.KIND;
import static org.ampi4j.core.ScalarTape.KIND_BITS;
import static org.ampi4j.core.ScalarTape.NEAR_LOAD;
import static org.ampi4j.core.ScalarTape.NEAR_STORE;
import static org.ampi4j.core.ScalarTape.STEP_SHIFT;
import static org.ampi4j.core.ScalarTape.WEIGHTED;
import static org.ampi4j.kernel.x86.Assembler.AND;
import static org.ampi4j.kernel.x86.Assembler.RAX;
import static org.ampi4j.kernel.x86.Assembler.RDX;
import static org.ampi4j.kernel.x86.Assembler.SUBTRACT;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.ampi4j.kernel.x86.Assembler;
import org.ampi4j.kernel.x86.Assembler.Operand;
import org.ampi4j.kernel.x86.Opcode;

/**
 * Writes the code that reverses one formula. Results are counted back from its last one, and their
 * adjoints stay in registers while there are any.
 */
final class FormulaAdjoint {
  // What the sweep holds in registers, the arguments of FormulaCode first. All count in bytes.
  static final int PLANES = Assembler.RDI;
  static final int RING = Assembler.RSI;
  static final int PLACE = Assembler.RCX;
  static final int HEADER = Assembler.R8;
  static final int NUMBERS = Assembler.R10;
  static final int CELL = Assembler.R11;

  // Registers for doubles; the others hold adjoints.
  static final int ZERO = 0;
  private static final int OWN = 1;
  private static final int MASK = 2;
  private static final int TERM = 3;
  private static final int SUM = 4;
  private static final int REGISTERS = 16;

  private static final int LINE_BYTES = 64;
  private static final int PREFETCH_BYTES = 1024;

  private final List<Integer> formula;
  private final Assembler code;
  private final Map<Integer, Integer> registers = new HashMap<>();
  private final Deque<Integer> free = new ArrayDeque<>();
  private int numberBytes;

  FormulaAdjoint(List<Integer> formula, Assembler code) {
    this.formula = formula;
    this.code = code;
    for (int register = SUM + 1; register < REGISTERS; register++) {
      free.add(register);
    }
  }

  static Operand header(int result) {
    return Operand.memory(HEADER, -result * Integer.BYTES);
  }

  /**
   * Where the address of a plane is, given the header of an access in a register that it uses up.
   */
  static Operand plane(int header, Assembler code) {
    // The index stands three bits up, and so is a number of bytes already.
    code.apply(AND, header, INDEX << KIND_BITS);
    return new Operand(true, PLANES, header, FormulaCode.WORDS * Long.BYTES);
  }

  void emit() {
    for (int result = 0; result < formula.size(); result++) {
      Integer held = registers.remove(result);
      if (held == null) {
        code.lane(Opcode.LOAD, OWN, 0, inRing(result));
      }
      code.lane(Opcode.STORE, ZERO, 0, inRing(result));
      reverse(result, formula.get(result), held == null ? OWN : held);
      if (held != null) {
        free.push(held);
      }
    }
    code.apply(SUBTRACT, PLACE, formula.size() * Double.BYTES);
    retreat(HEADER, formula.size() * Integer.BYTES);
    retreat(NUMBERS, numberBytes);
  }

  private void retreat(int stream, int bytes) {
    code.apply(SUBTRACT, stream, bytes);
    for (int line = 0; line < bytes; line += LINE_BYTES) {
      code.prefetch(Operand.memory(stream, line - PREFETCH_BYTES));
    }
  }

  private void reverse(int result, int header, int adjoint) {
    int a = result + (header >>> A_SHIFT & FURTHEST);
    int b = result + (header >>> B_SHIFT);
    switch (header & KIND) {
      case NEAR_LOAD -> {
        Operand cell = cell(result);
        code.lane(Opcode.ADD, TERM, adjoint, cell);
        code.lane(Opcode.STORE, TERM, 0, cell);
        leaveCell();
      }
      case NEAR_STORE -> {
        Operand cell = cell(result);
        code.lane(Opcode.LOAD, TERM, 0, cell);
        code.lane(Opcode.STORE, adjoint, 0, cell);
        leaveCell();
        add(result + 1, Opcode.ADD, TERM);
      }
      case WEIGHTED -> {
        numberBytes += 2 * Double.BYTES;
        code.lane(Opcode.UNEQUAL, MASK, adjoint, Operand.register(ZERO));
        addScaled(a, adjoint, -numberBytes);
        if (b != result) {
          addScaled(b, adjoint, Double.BYTES - numberBytes);
        }
      }
      default -> {
        add(a, Opcode.ADD, adjoint);
        add(b, (header & KIND) == DIFFERENCE ? Opcode.SUBTRACT : Opcode.ADD, adjoint);
      }
    }
  }

  /** The adjoint of the cell of a load or store. Its header stays in RDX. */
  private Operand cell(int result) {
    code.moveInt(RDX, header(result));
    code.move(RAX, Operand.register(RDX));
    code.move(RAX, plane(RAX, code));
    return new Operand(true, RAX, CELL, 0);
  }

  private void leaveCell() {
    code.shiftRight(RDX, STEP_SHIFT - Integer.numberOfTrailingZeros(Double.BYTES));
    code.apply(AND, RDX, -Double.BYTES);
    code.combine(SUBTRACT, CELL, RDX);
  }

  /** Where the adjoint is zero the slope becomes zero, in case it is infinite. */
  private void addScaled(int result, int adjoint, int slope) {
    code.lane(Opcode.AND, TERM, MASK, Operand.memory(NUMBERS, slope));
    code.lane(Opcode.MULTIPLY, TERM, TERM, Operand.register(adjoint));
    add(result, Opcode.ADD, TERM);
  }

  private void add(int result, Opcode operation, int term) {
    Integer held = registers.get(result);
    if (held != null) {
      code.lane(operation, held, held, Operand.register(term));
      return;
    }
    int sum = result < formula.size() && !free.isEmpty() ? free.pop() : SUM;
    Operand place = inRing(result);
    code.lane(Opcode.LOAD, sum, 0, place);
    code.lane(operation, sum, sum, Operand.register(term));
    if (sum == SUM) {
      code.lane(Opcode.STORE, sum, 0, place);
    } else {
      registers.put(result, sum);
    }
  }

  /** The formula's own results are in one chunk; for earlier ones the ring may wrap. */
  private Operand inRing(int result) {
    if (result < formula.size()) {
      return new Operand(true, RING, PLACE, -result * Double.BYTES);
    }
    code.move(RAX, Operand.register(PLACE));
    code.apply(SUBTRACT, RAX, result * Double.BYTES);
    code.apply(AND, RAX, ResultAdjoints.PLACE * Double.BYTES);
    return new Operand(true, RING, RAX, 0);
  }
}
