package org.ampi4j.core;

import static org.ampi4j.core.Entries.A_SHIFT;
import static org.ampi4j.core.Entries.B_SHIFT;
import static org.ampi4j.core.Entries.DIFFERENCE;
import static org.ampi4j.core.Entries.FURTHEST;
import static org.ampi4j.core.Entries.LOAD;
import static org.ampi4j.core.Entries.SCALED;
import static org.ampi4j.core.Entries.STORE;
import static org.ampi4j.core.Entries.WEIGHTED;
import static org.ampi4j.kernel.x86.Assembler.AND;
import static org.ampi4j.kernel.x86.Assembler.RAX;
import static org.ampi4j.kernel.x86.Assembler.RDX;
import static org.ampi4j.kernel.x86.Assembler.SUBTRACT;
import static org.ampi4j.tape.wire.Pool.CACHE_LINE;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.ampi4j.kernel.x86.Assembler;
import org.ampi4j.kernel.x86.Assembler.Label;
import org.ampi4j.kernel.x86.Assembler.Operand;
import org.ampi4j.kernel.x86.Opcode;

/**
 * Writes the code that reverses one formula. Its results' adjoints stay in registers while there
 * are any. It waits on chains of dependent operations, so it adds no zeros, and has a product
 * mended out of line in the rare case that it is NaN.
 */
final class FormulaAdjoint {
  // What the sweep holds in registers, the arguments of FormulaCode first. All count in bytes.
  static final int ORIGINS = Assembler.RDI;
  static final int RING = Assembler.RSI;
  static final int PLACE = Assembler.RCX;
  static final int HEADER = Assembler.R8;
  static final int NUMBERS = Assembler.R10;

  // Registers for doubles; the others hold adjoints.
  static final int ZERO = 0;
  private static final int OWN = 1;
  private static final int MASK = 2;
  private static final int TERM = 3;
  private static final int SUM = 4;

  /** So many registers are not given to earlier results, which keep them to the end. */
  private static final int RESERVED = 4;

  /** A pin counts as a result this far back, plus its distance. No other is so far. */
  private static final int PINNED = Pins.FIRST + Formula.LONGEST;

  private static final int PREFETCH_BYTES = 1024;

  private final Formula formula;
  private final Assembler code;
  private final Map<Integer, Integer> registers = new HashMap<>();
  private final Deque<Integer> free = new ArrayDeque<>();

  /** The results whose places in the ring may hold something. */
  private final BitSet inRing;

  private final List<Runnable> repairs = new ArrayList<>();
  private int numberBytes;

  /** The result whose entry is being reversed. */
  private int current;

  FormulaAdjoint(Formula formula, Assembler code) {
    this.formula = formula;
    this.code = code;
    inRing = BitSet.valueOf(new long[] {formula.shared()});
    for (int register = SUM + 1; register < Assembler.VECTOR_REGISTERS; register++) {
      free.add(register);
    }
  }

  static Operand header(int result) {
    return Operand.memory(HEADER, -result * Integer.BYTES);
  }

  /** Where the {@link PlaneTable} has the origin for a load or store. It takes RDX. */
  static Operand origin(int result, Assembler code) {
    code.moveShort(RDX, Operand.memory(HEADER, Short.BYTES - result * Integer.BYTES));
    return Operand.word(ORIGINS, RDX);
  }

  /** The place of one of the formula's own results, which are in one chunk. */
  static Operand place(int result) {
    return Operand.indexed(RING, PLACE, -result * Double.BYTES);
  }

  void emit(Label next) {
    for (current = 0; current < formula.size(); current++) {
      Integer held = registers.remove(current);
      if (inRing.get(current)) {
        if (held == null) {
          code.lane(Opcode.LOAD, OWN, 0, place(current));
        }
        code.lane(Opcode.STORE, ZERO, 0, place(current));
      }
      reverse(held != null ? held : inRing.get(current) ? OWN : ZERO);
      if (held != null) {
        free.push(held);
      }
    }
    registers.forEach((earlier, sum) -> code.lane(Opcode.STORE, sum, 0, anyPlace(earlier)));
    code.apply(SUBTRACT, PLACE, formula.size() * Double.BYTES);
    retreat(HEADER, formula.size() * Integer.BYTES);
    retreat(NUMBERS, numberBytes);
    code.jump(next);
    repairs.forEach(Runnable::run);
  }

  private void retreat(int stream, int bytes) {
    code.apply(SUBTRACT, stream, bytes);
    for (int line = 0; line < bytes; line += CACHE_LINE) {
      code.prefetch(Operand.memory(stream, line - PREFETCH_BYTES));
    }
  }

  private void reverse(int adjoint) {
    int header = formula.headers().get(current);
    int a = argument(header >>> A_SHIFT & FURTHEST);
    int b = argument(header >>> B_SHIFT);
    switch (formula.kind(current)) {
      case LOAD -> {
        Operand cell = cell(LOAD);
        code.lane(Opcode.ADD, TERM, adjoint, cell);
        code.lane(Opcode.STORE, TERM, 0, cell);
      }
      case STORE -> {
        Operand cell = cell(STORE);
        code.lane(Opcode.LOAD, TERM, 0, cell);
        code.lane(Opcode.STORE, ZERO, 0, cell);
        code.prefetch(Operand.indexed(RDX, RAX, -4 * CACHE_LINE));
        add(current + 1, Opcode.ADD, TERM);
      }
      case SCALED -> {
        numberBytes += Double.BYTES;
        addProduct(a, adjoint, slope(0), true);
      }
      case WEIGHTED -> {
        numberBytes += 2 * Double.BYTES;
        reverseWeighted(a, b, adjoint);
      }
      case DIFFERENCE -> {
        if (a != b) {
          add(a, Opcode.ADD, adjoint);
          add(b, Opcode.SUBTRACT, adjoint);
        }
      }
      default -> {
        add(a, Opcode.ADD, adjoint);
        add(b, Opcode.ADD, adjoint);
      }
    }
  }

  private int argument(int distance) {
    return distance < Pins.FIRST ? current + distance : PINNED + distance;
  }

  private void reverseWeighted(int a, int b, int adjoint) {
    if (a == b) {
      code.lane(Opcode.LOAD, SUM, 0, slope(0));
      code.lane(Opcode.ADD, SUM, SUM, slope(1));
      addProduct(a, adjoint, Operand.register(SUM), true);
    } else {
      addProduct(a, adjoint, slope(0), b == current);
      addProduct(b, adjoint, slope(1), a == current);
    }
  }

  private Operand slope(int index) {
    return Operand.memory(NUMBERS, index * Double.BYTES - numberBytes);
  }

  /** The adjoint of a load's or store's cell. Less its kind, the header counts bytes. */
  private Operand cell(int kind) {
    code.move(RDX, origin(current, code));
    code.moveInt(RAX, header(current));
    return Operand.indexed(RDX, RAX, -kind);
  }

  /**
   * The product is zero if the adjoint is, or if the slope is and the argument is {@code alone}.
   */
  private void addProduct(int result, int adjoint, Operand slope, boolean alone) {
    Label repair = new Label();
    Label repaired = new Label();
    code.lane(Opcode.MULTIPLY, TERM, adjoint, slope);
    code.jumpIfNaN(TERM, repair);
    code.bind(repaired);
    add(result, Opcode.ADD, TERM);
    repairs.add(
        () -> {
          code.bind(repair);
          clearTermUnless(Operand.register(adjoint));
          if (alone) {
            clearTermUnless(slope);
          }
          code.jump(repaired);
        });
  }

  private void clearTermUnless(Operand factor) {
    code.lane(Opcode.UNEQUAL, MASK, ZERO, factor);
    code.pair(Opcode.AND, TERM, TERM, Operand.register(MASK));
  }

  private void add(int result, Opcode operation, int term) {
    Integer held = registers.get(result);
    if (result == current) {
      return; // The argument is a constant.
    } else if (held != null) {
      code.lane(operation, held, held, Operand.register(term));
    } else if (free.size() > (result < formula.size() ? 0 : RESERVED)) {
      registers.put(result, free.getFirst());
      begin(free.pop(), result, operation, term);
    } else {
      Operand place = anyPlace(result);
      code.lane(Opcode.LOAD, SUM, 0, place);
      code.lane(operation, SUM, SUM, Operand.register(term));
      code.lane(Opcode.STORE, SUM, 0, place);
      inRing.set(result);
    }
  }

  private void begin(int register, int result, Opcode operation, int term) {
    if (result >= formula.size() || inRing.get(result)) {
      code.lane(Opcode.LOAD, register, 0, anyPlace(result));
      code.lane(operation, register, register, Operand.register(term));
    } else if (operation == Opcode.ADD) {
      code.pair(Opcode.LOAD, register, 0, Operand.register(term));
    } else {
      code.lane(operation, register, ZERO, Operand.register(term));
    }
  }

  /** Before the formula, the ring may wrap. */
  private Operand anyPlace(int result) {
    if (result < formula.size()) {
      return place(result);
    } else if (result >= PINNED) {
      return Operand.memory(RING, ResultAdjoints.argument(0, result - PINNED) * Double.BYTES);
    }
    code.move(RAX, Operand.register(PLACE));
    code.apply(SUBTRACT, RAX, result * Double.BYTES);
    code.apply(AND, RAX, ResultAdjoints.PLACE * Double.BYTES);
    return Operand.indexed(RING, RAX, 0);
  }
}
