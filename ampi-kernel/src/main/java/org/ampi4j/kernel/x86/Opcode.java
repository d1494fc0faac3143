package org.ampi4j.kernel.x86;

/** Instructions on vectors and masks, with their encodings. All have the prefix 66. */
public enum Opcode {
  LOAD(1, 0x10),
  STORE(1, 0x11),
  /** A store past the cache, to an aligned address. */
  STREAM(1, 0x2B),
  ADD(1, 0x58),
  SUBTRACT(1, 0x5C),
  MULTIPLY(1, 0x59),
  DIVIDE(1, 0x5E),
  SQRT(1, 0x51),
  /** The first input if it is less, and else the second, even if either is NaN. */
  LESSER(1, 0x5D),
  /** As above, if the first is greater. */
  GREATER(1, 0x5F),
  AND(1, 0x54),
  /** Not the first input, and the second. */
  AND_NOT(1, 0x55),
  OR(1, 0x56),
  XOR(1, 0x57),
  EQUAL(1, 0xC2, false, 0),
  LESS(1, 0xC2, false, 1),
  AT_MOST(1, 0xC2, false, 2),
  /** Whether either input is NaN. */
  UNORDERED(1, 0xC2, false, 3),
  UNEQUAL(1, 0xC2, false, 4),
  /** The second input where the third is set, and elsewhere the first. */
  BLEND(3, 0x4B),
  /** The first input times the second, plus the third. The result replaces the first. */
  FMA(2, 0xA8, true, -1),
  /** On lanes of 32 bits. */
  ADD_INTS(1, 0xFE),
  SUBTRACT_INTS(1, 0xFA),
  SHIFT_RIGHT(2, 0x45, true, -1),
  SHIFT_LEFT(2, 0x47, true, -1),
  /** Lanes 2 and 3 of the first input, and lanes 0 and 1 of the second. */
  INNER_HALVES(3, 0x06, false, 0x21),
  /** In each half: the first input's upper lane, and the second's lower lane. */
  INNER_LANES(1, 0xC6, false, 0b0101),
  BROADCAST(2, 0x19),
  /** Sets the flags by the first lanes; it has only the form on two lanes. */
  COMPARE_FIRST(1, 0x2E),
  /** Clears the zero flag if a bit is set in both inputs. */
  TEST_BITS(2, 0x17),
  /** Clears the zero flag if a lane is set in both masks. */
  TEST(2, 0x0F),

  // These need AVX-512.

  /** As {@link #BLEND}, by a register for masks. */
  PICK(2, 0x65),
  /** The last lane of the second input, and all but the last of the first. */
  STRADDLE(3, 0x03, true, 7),
  LOAD_MASK(1, 0x90),
  STORE_MASK(1, 0x91),
  BOTH(1, 0x41),
  SECOND_ONLY(1, 0x42),
  EITHER(1, 0x45);

  /** The table of opcodes: 1 is 0F, 2 is 0F 38, and 3 is 0F 3A. */
  final int map;

  final int code;
  final boolean wide;

  /** The byte that ends the instruction, or -1. */
  final int immediate;

  Opcode(int map, int code) {
    this(map, code, false, -1);
  }

  Opcode(int map, int code, boolean wide, int immediate) {
    this.map = map;
    this.code = code;
    this.wide = wide;
    this.immediate = immediate;
  }

  boolean givesMask() {
    return switch (this) {
      case EQUAL, LESS, AT_MOST, UNORDERED, UNEQUAL, LOAD_MASK, BOTH, SECOND_ONLY, EITHER -> true;
      default -> false;
    };
  }

  /** Whether the first two inputs may change places. */
  boolean commutes() {
    return switch (this) {
      case ADD, MULTIPLY, AND, OR, XOR, EQUAL, UNORDERED, UNEQUAL -> true;
      default -> false;
    };
  }
}
