package org.ampi4j.core;

import static org.ampi4j.core.Entries.DIFFERENCE;
import static org.ampi4j.core.Entries.KIND;
import static org.ampi4j.core.Entries.LOAD;
import static org.ampi4j.core.Entries.SCALED;
import static org.ampi4j.core.Entries.STORE;
import static org.ampi4j.core.Entries.WEIGHTED;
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
  /**
   * Where a loop has its adjoints in memory. To find them, it may emit code that takes RAX and RDX.
   */
  interface Places {
    /** That of a result, counted back from the formula's last. */
    Operand place(int result, Assembler code);

    /** That of the cell of a load or store. */
    Operand cell(int result, Assembler code);
  }

  // What a loop holds in registers: the ring of ResultAdjoints, and the end of the numbers.
  static final int RING = Assembler.RSI;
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
  private static final int PINNED = Pins.FIRST + Cycles.LONGEST;

  private static final int PREFETCH_BYTES = 1024;

  private final int size;
  private final Places places;
  private final Assembler code;
  private final Map<Integer, Integer> registers = new HashMap<>();
  private final Deque<Integer> free = new ArrayDeque<>();

  /** The results whose places may hold something. */
  private final BitSet inMemory;

  private final List<Runnable> repairs = new ArrayList<>();
  private int numberBytes;

  /** The result whose entry is being reversed. */
  private int current;

  /** For a formula of so many entries. Only the places of {@code shared} results hold anything. */
  FormulaAdjoint(int size, BitSet shared, Places places, Assembler code) {
    this.size = size;
    this.places = places;
    this.code = code;
    inMemory = (BitSet) shared.clone();
    for (int register = SUM + 1; register < Assembler.VECTOR_REGISTERS; register++) {
      free.add(register);
    }
  }

  /** Reverses the next entry, from the last to the first. */
  void reverse(int header) {
    Integer held = registers.get(current);
    reverse(header, take(current));
    if (held != null) {
      free.push(held);
    }
    current++;
  }

  /** Leaves zero as the adjoint of a result, and gives a register with what it was. */
  int take(int result) {
    Integer held = registers.remove(result);
    if (!inMemory.get(result)) {
      return held != null ? held : ZERO;
    }
    Operand place = place(result);
    if (held == null) {
      code.lane(Opcode.LOAD, OWN, 0, place);
    }
    code.lane(Opcode.STORE, ZERO, 0, place);
    return held != null ? held : OWN;
  }

  /** Puts the adjoints of earlier results in their places, and goes to the earlier numbers. */
  void finish() {
    registers.forEach((earlier, sum) -> code.lane(Opcode.STORE, sum, 0, place(earlier)));
    retreat(NUMBERS, numberBytes);
  }

  /** Moves the address in a register back, and asks for the memory before it. */
  void retreat(int stream, int bytes) {
    code.apply(SUBTRACT, stream, bytes);
    for (int line = 0; line < bytes; line += CACHE_LINE) {
      code.prefetch(Operand.memory(stream, line - PREFETCH_BYTES));
    }
  }

  /** Emits the code for rare cases, at a point that nothing runs into. */
  void emitRepairs() {
    repairs.forEach(Runnable::run);
  }

  private void reverse(int header, int adjoint) {
    int a = argument(Entries.toFirst(header));
    int b = argument(Entries.toSecond(header));
    switch (header & KIND) {
      case LOAD -> {
        Operand cell = places.cell(current, code);
        code.lane(Opcode.ADD, TERM, adjoint, cell);
        code.lane(Opcode.STORE, TERM, 0, cell);
      }
      case STORE -> {
        Operand cell = places.cell(current, code);
        code.lane(Opcode.LOAD, TERM, 0, cell);
        code.lane(Opcode.STORE, ZERO, 0, cell);
        code.prefetch(Operand.indexed(cell.base(), cell.index(), -4 * CACHE_LINE));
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
    } else if (free.size() > (result < size ? 0 : RESERVED)) {
      registers.put(result, free.getFirst());
      begin(free.pop(), result, operation, term);
    } else {
      Operand place = place(result);
      code.lane(Opcode.LOAD, SUM, 0, place);
      code.lane(operation, SUM, SUM, Operand.register(term));
      code.lane(Opcode.STORE, SUM, 0, place);
      inMemory.set(result);
    }
  }

  private void begin(int register, int result, Opcode operation, int term) {
    if (result >= PINNED || inMemory.get(result)) {
      code.lane(Opcode.LOAD, register, 0, place(result));
      code.lane(operation, register, register, Operand.register(term));
    } else if (operation == Opcode.ADD) {
      code.pair(Opcode.LOAD, register, 0, Operand.register(term));
    } else {
      code.lane(operation, register, ZERO, Operand.register(term));
    }
  }

  private Operand place(int result) {
    return result >= PINNED
        ? Operand.memory(RING, ResultAdjoints.argument(0, result - PINNED) * Double.BYTES)
        : places.place(result, code);
  }
}
