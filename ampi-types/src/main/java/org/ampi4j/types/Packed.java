package org.ampi4j.types;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_CHAR_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.function.LongBinaryOperator;

/** Reads and writes the primitives of a message, for the predefined ops. */
final class Packed {
  private Packed() {}

  /** The passive primitive of operands that an op has accepted as uniform. */
  static Primitive primitive(Operands at) {
    return Objects.requireNonNull(at.type().uniform()).passive();
  }

  static long bytes(Operands at) {
    return at.count() * at.type().size();
  }

  static boolean isInteger(Primitive primitive) {
    return switch (primitive) {
      case BYTE, CHAR, SHORT, INT, LONG -> true;
      default -> false;
    };
  }

  static boolean isReal(Primitive primitive) {
    return primitive.passive() == Primitive.FLOAT || primitive.passive() == Primitive.DOUBLE;
  }

  static boolean isNumeric(Datatype type) {
    Primitive primitive = type.uniform();
    return primitive != null && primitive != Primitive.BOOLEAN;
  }

  static long integer(Primitive primitive, MemorySegment from, long offset) {
    return switch (primitive) {
      case CHAR -> from.get(JAVA_CHAR_UNALIGNED, offset);
      case SHORT -> from.get(JAVA_SHORT_UNALIGNED, offset);
      case INT -> from.get(JAVA_INT_UNALIGNED, offset);
      case LONG -> from.get(JAVA_LONG_UNALIGNED, offset);
      default -> from.get(JAVA_BYTE, offset);
    };
  }

  /** Combines integers or booleans one by one; results wrap around. */
  static void combineIntegers(Operands at, LongBinaryOperator op, MemorySegment to) {
    Primitive primitive = primitive(at);
    for (long i = 0, end = bytes(at); i < end; i += primitive.size()) {
      long value =
          op.applyAsLong(integer(primitive, at.left(), i), integer(primitive, at.right(), i));
      setInteger(primitive, to, i, value);
    }
  }

  static void setInteger(Primitive primitive, MemorySegment to, long offset, long value) {
    switch (primitive) {
      case CHAR, SHORT -> to.set(JAVA_SHORT_UNALIGNED, offset, (short) value);
      case INT -> to.set(JAVA_INT_UNALIGNED, offset, (int) value);
      case LONG -> to.set(JAVA_LONG_UNALIGNED, offset, value);
      default -> to.set(JAVA_BYTE, offset, (byte) value);
    }
  }

  /** The float or double at a byte offset. */
  static double real(Primitive primitive, MemorySegment from, long offset) {
    return primitive.size() == Float.BYTES
        ? from.get(JAVA_FLOAT_UNALIGNED, offset)
        : from.get(JAVA_DOUBLE_UNALIGNED, offset);
  }

  static void setReal(Primitive primitive, MemorySegment to, long offset, double value) {
    if (primitive.size() == Float.BYTES) {
      to.set(JAVA_FLOAT_UNALIGNED, offset, (float) value);
    } else {
      to.set(JAVA_DOUBLE_UNALIGNED, offset, value);
    }
  }

  /** The double at an index. */
  static double get(MemorySegment from, long index) {
    return from.getAtIndex(JAVA_DOUBLE_UNALIGNED, index);
  }

  static void set(MemorySegment to, long index, double value) {
    to.setAtIndex(JAVA_DOUBLE_UNALIGNED, index, value);
  }
}
