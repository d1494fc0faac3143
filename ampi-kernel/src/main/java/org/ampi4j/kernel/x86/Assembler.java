package org.ampi4j.kernel.x86;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Encodes the few instructions of x86-64 that a {@link Routine} has. Registers go by number. */
final class Assembler {
  static final int RAX = 0;
  static final int RCX = 1;
  static final int RDX = 2;
  static final int RBX = 3;
  static final int RSP = 4;
  static final int RBP = 5;
  static final int RSI = 6;
  static final int RDI = 7;
  static final int R8 = 8;
  static final int R9 = 9;

  /** As an index, this register stands for none. */
  static final int NO_INDEX = RSP;

  // Conditions of jumps.
  static final int NOT_ZERO = 0x5;
  static final int LESS = 0xC;
  static final int AT_LEAST = 0xD;
  static final int GREATER = 0xF;

  // Operations with a number.
  static final int ADD = 0;
  static final int AND = 4;
  static final int SUBTRACT = 5;
  static final int COMPARE = 7;

  /** What an instruction reads or writes besides its registers: one more, or memory. */
  record Operand(boolean inMemory, int base, int index, int displacement) {
    static Operand register(int number) {
      return new Operand(false, number, NO_INDEX, 0);
    }

    static Operand memory(int base, int displacement) {
      return new Operand(true, base, NO_INDEX, displacement);
    }
  }

  /** A place in the code, which jumps may name before it is known. */
  static final class Label {
    private int position;
  }

  private record Jump(int end, Label target) {}

  private final List<Jump> jumps = new ArrayList<>();
  private byte[] bytes = new byte[1024];
  private int size;

  /** An instruction on vectors; {@code first} is 0 for one that has no such operand. */
  void vector(Opcode opcode, int result, int first, Operand second) {
    int inverted = ~extensions(result, second) & 0b111;
    int last = (~first & 0xF) << 3 | 0b101;
    if (opcode.map == 1 && (inverted & 0b11) == 0b11) {
      put(0xC5, inverted >> 2 << 7 | last, opcode.code);
    } else {
      put(0xC4, inverted << 5 | opcode.map, (opcode.wide ? 0x80 : 0) | last, opcode.code);
    }
    operands(result, second);
    if (opcode.immediate >= 0) {
      put(opcode.immediate);
    }
  }

  void blend(int result, int ifClear, Operand ifSet, int mask) {
    vector(Opcode.BLEND, result, ifClear, ifSet);
    put(mask << 4);
  }

  void move(int to, Operand from) {
    scalar(0x8B, to, from);
  }

  /** Asks for memory to be brought to the first cache. No address faults. */
  void prefetch(Operand memory) {
    put(0x40 | extensions(0, memory), 0x0F, 0x18);
    operands(1, memory);
  }

  void compare(int register, int with) {
    scalar(0x3B, register, Operand.register(with));
  }

  /** One of the operations with a number. */
  void apply(int operation, int register, int number) {
    scalar(0x81, operation, Operand.register(register));
    putInt(number);
  }

  void push(int register) {
    put(0x40 | register >> 3, 0x50 | (register & 7));
  }

  void pop(int register) {
    put(0x40 | register >> 3, 0x58 | (register & 7));
  }

  void jumpIf(int condition, Label target) {
    put(0x0F, 0x80 | condition);
    aim(target);
  }

  void jump(Label target) {
    put(0xE9);
    aim(target);
  }

  void bind(Label label) {
    label.position = size;
  }

  /** Clears the upper halves of the vectors first, or the caller's SSE code would be slow. */
  void leave() {
    put(0xC5, 0xF8, 0x77, 0xC3);
  }

  /** Leaves the processor's features in ECX, and changes RAX, RBX and RDX. */
  void identify() {
    put(0xB8, 1, 0, 0, 0, 0x0F, 0xA2);
  }

  byte[] toBytes() {
    byte[] all = Arrays.copyOf(bytes, size);
    ByteBuffer code = ByteBuffer.wrap(all).order(ByteOrder.LITTLE_ENDIAN);
    for (Jump jump : jumps) {
      code.putInt(jump.end - Integer.BYTES, jump.target.position - jump.end);
    }
    return all;
  }

  private void aim(Label target) {
    putInt(0);
    jumps.add(new Jump(size, target));
  }

  private void scalar(int code, int register, Operand operand) {
    put(0x48 | extensions(register, operand), code);
    operands(register, operand);
  }

  /** The fourth bits of the register, the index and the base, which a prefix holds. */
  private static int extensions(int register, Operand operand) {
    return register >> 3 << 2 | operand.index >> 3 << 1 | operand.base >> 3;
  }

  /** Memory always gets an index byte and a displacement, with which any base is allowed. */
  private void operands(int register, Operand operand) {
    int middle = (register & 7) << 3;
    int place = (operand.index & 7) << 3 | (operand.base & 7);
    if (!operand.inMemory) {
      put(0xC0 | middle | (operand.base & 7));
    } else if (operand.displacement == (byte) operand.displacement) {
      put(0x44 | middle, place, operand.displacement);
    } else {
      put(0x84 | middle, place);
      putInt(operand.displacement);
    }
  }

  private void putInt(int number) {
    put(number, number >> 8, number >> 16, number >> 24);
  }

  private void put(int... more) {
    if (size + more.length > bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * size);
    }
    for (int next : more) {
      bytes[size++] = (byte) next;
    }
  }
}
