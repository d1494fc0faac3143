package org.ampi4j.kernel.x86;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Encodes the few instructions of x86-64 that our loops have. Registers go by number. */
public final class Assembler {
  public static final int RAX = 0;
  public static final int RCX = 1;
  public static final int RDX = 2;
  public static final int RBX = 3;
  public static final int RSP = 4;
  public static final int RBP = 5;
  public static final int RSI = 6;
  public static final int RDI = 7;
  public static final int R8 = 8;
  public static final int R9 = 9;
  public static final int R10 = 10;
  public static final int R11 = 11;

  public static final int VECTOR_REGISTERS = 16;

  /** As an index, this register stands for none. */
  public static final int NO_INDEX = RSP;

  /** As a mask of AVX-512, this register stands for all lanes. */
  static final int NO_MASK = 0;

  // Conditions of jumps.
  public static final int EQUAL = 0x4;
  public static final int UNEQUAL = 0x5;
  private static final int UNORDERED = 0xA;
  public static final int LESS = 0xC;
  public static final int AT_LEAST = 0xD;
  public static final int GREATER = 0xF;

  // Operations on integers.
  public static final int ADD = 0;
  public static final int OR = 1;
  public static final int AND = 4;
  public static final int SUBTRACT = 5;
  public static final int COMPARE = 7;

  // The last bits of a VEX prefix.
  private static final int ONE_LANE = 0b011;
  private static final int TWO_LANES = 0b001;
  private static final int FOUR_LANES = 0b101;

  /**
   * What an instruction reads or writes besides its registers: one more, or memory. The index is
   * shifted left by {@code shift} bits, 3 at most.
   */
  public record Operand(boolean inMemory, int base, int index, int shift, int displacement) {
    public static Operand register(int number) {
      return new Operand(false, number, NO_INDEX, 0, 0);
    }

    public static Operand memory(int base, int displacement) {
      return indexed(base, NO_INDEX, displacement);
    }

    public static Operand indexed(int base, int index, int displacement) {
      return new Operand(true, base, index, 0, displacement);
    }

    public static Operand word(int array, int index) {
      return new Operand(true, array, index, 3, 0);
    }
  }

  /** A place in the code, which jumps may name before it is known. */
  public static final class Label {
    private int position;

    public Label() {}
  }

  private record Jump(int end, Label target) {}

  private final List<Jump> jumps = new ArrayList<>();
  private byte[] bytes = new byte[1024];
  private int size;

  public Assembler() {}

  /** An instruction on vectors; {@code first} is 0 for one that has no such operand. */
  public void vector(Opcode opcode, int result, int first, Operand second) {
    encode(opcode, FOUR_LANES, result, first, second);
  }

  /** The same on the first lane alone. */
  public void lane(Opcode opcode, int result, int first, Operand second) {
    encode(opcode, ONE_LANE, result, first, second);
  }

  /** The same on two lanes. */
  public void pair(Opcode opcode, int result, int first, Operand second) {
    encode(opcode, TWO_LANES, result, first, second);
  }

  private void encode(Opcode opcode, int lanes, int result, int first, Operand second) {
    int inverted = ~extensions(result, second) & 0b111;
    int last = (~first & 0xF) << 3 | lanes;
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

  void vector(Width width, Opcode opcode, int result, int first, Operand second) {
    vector(width, opcode, result, first, second, NO_MASK);
  }

  /** With narrow vectors, only a blend takes a mask. */
  void vector(Width width, Opcode opcode, int result, int first, Operand second, int mask) {
    switch (opcode) {
      case LOAD_MASK, STORE_MASK -> pair(opcode, result, first, second);
      case BOTH, SECOND_ONLY, EITHER -> vector(opcode, result, first, second);
      case BLEND -> {
        vector(opcode, result, first, second);
        put(mask << 4);
      }
      default -> {
        if (width == Width.WIDE) {
          encodeWide(opcode, result, first, second, mask);
        } else {
          vector(opcode, result, first, second);
        }
      }
    }
  }

  /** With an EVEX prefix, under which a short displacement counts in what the access spans. */
  private void encodeWide(Opcode opcode, int result, int first, Operand second, int mask) {
    int further = second.inMemory ? second.index >> 3 : second.base >> 4;
    int high = (result >> 3 & 1) << 3 | further << 2 | (second.base >> 3 & 1) << 1 | result >> 4;
    put(0x62, (~high & 0xF) << 4 | opcode.map, (~first & 0xF) << 3 | 0x85);
    put(0x40 | (~first >> 4 & 1) << 3 | mask, opcode.code);
    operands(result, second, opcode == Opcode.BROADCAST ? Double.BYTES : Width.WIDE.bytes);
    if (opcode.immediate >= 0) {
      put(opcode.immediate);
    }
  }

  public void move(int to, Operand from) {
    scalar(0x8B, to, from);
  }

  /** Asks for memory to be brought to the first cache. No address faults. */
  public void prefetch(Operand memory) {
    put(0x40 | extensions(0, memory), 0x0F, 0x18);
    operands(1, memory);
  }

  /** Reads 32 bits without a sign. */
  public void moveInt(int to, Operand from) {
    put(0x40 | extensions(to, from), 0x8B);
    operands(to, from);
  }

  /** Reads 16 bits without a sign. */
  public void moveShort(int to, Operand from) {
    put(0x40 | extensions(to, from), 0x0F, 0xB7);
    operands(to, from);
  }

  public void store(Operand to, int from) {
    scalar(0x89, from, to);
  }

  /** One of the operations on integers, with another register. */
  public void combine(int operation, int register, int other) {
    combine(operation, register, Operand.register(other));
  }

  public void combine(int operation, int register, Operand other) {
    scalar(operation << 3 | 3, register, other);
  }

  /** One of the operations on integers, with a number. */
  public void apply(int operation, int register, int number) {
    apply(operation, Operand.register(register), number);
  }

  public void apply(int operation, Operand operand, int number) {
    if (number == (byte) number) {
      scalar(0x83, operation, operand);
      put(number);
    } else {
      scalar(0x81, operation, operand);
      putInt(number);
    }
  }

  public void multiply(int to, int register, int number) {
    scalar(0x69, to, Operand.register(register));
    putInt(number);
  }

  /** Compares the lower 32 bits. */
  public void compareInt(int register, int number) {
    Operand operand = Operand.register(register);
    put(0x40 | extensions(0, operand), 0x81);
    operands(COMPARE, operand);
    putInt(number);
  }

  void push(int register) {
    put(0x40 | register >> 3, 0x50 | (register & 7));
  }

  void pop(int register) {
    put(0x40 | register >> 3, 0x58 | (register & 7));
  }

  public void jumpIf(int condition, Label target) {
    put(0x0F, 0x80 | condition);
    aim(target);
  }

  /** By the first lane of a vector. */
  public void jumpIfNaN(int register, Label target) {
    pair(Opcode.COMPARE_FIRST, register, 0, Operand.register(register));
    jumpIf(UNORDERED, target);
  }

  public void jump(Label target) {
    put(0xE9);
    aim(target);
  }

  public void bind(Label label) {
    label.position = size;
  }

  /** Must follow the use of vectors, or the caller's SSE code would be slow. */
  public void clearUpperHalves() {
    put(0xC5, 0xF8, 0x77);
  }

  /** Puts the stores past the cache before all later ones. */
  public void finishStreams() {
    put(0x0F, 0xAE, 0xF8);
  }

  public void leave() {
    put(0xC3);
  }

  /** Leaves a page of the processor's features in RAX, RBX, RCX and RDX. */
  void identify(int page) {
    put(0xB8, page, 0, 0, 0, 0x31, 0xC9, 0x0F, 0xA2);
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

  private void operands(int register, Operand operand) {
    operands(register, operand, 1);
  }

  /** Memory always gets an index byte and a displacement, with which any base is allowed. */
  private void operands(int register, Operand operand, int unit) {
    int middle = (register & 7) << 3;
    int place = operand.shift << 6 | (operand.index & 7) << 3 | (operand.base & 7);
    if (!operand.inMemory) {
      put(0xC0 | middle | (operand.base & 7));
    } else if (operand.displacement == (byte) (operand.displacement / unit) * unit) {
      put(0x44 | middle, place, operand.displacement / unit);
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
