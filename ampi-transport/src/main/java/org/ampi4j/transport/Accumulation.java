package org.ampi4j.transport;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import org.ampi4j.types.Primitive;

/**
 * How an {@link Exposure} combines an element with the target's. What MIN and MAX make of NaN and
 * of zeros of different sign is up to the transport.
 */
public enum Accumulation {
  SUM,
  PROD,
  MIN,
  MAX,
  REPLACE,
  /** Leaves the target as it is, which makes an atomic read. */
  NO_OP;

  static void checkType(Primitive type) {
    if (type != Primitive.DOUBLE && type != Primitive.FLOAT && !isWord(type)) {
      throw new IllegalArgumentException(
          "an accumulation takes DOUBLE, FLOAT, LONG or INT, not " + type);
    }
  }

  static void checkWord(Primitive type) {
    if (!isWord(type)) {
      throw new IllegalArgumentException("compareAndSwap takes LONG or INT, not " + type);
    }
  }

  private static boolean isWord(Primitive type) {
    return type == Primitive.LONG || type == Primitive.INT;
  }

  static long word(Primitive type, MemorySegment memory, long offset) {
    return type == Primitive.LONG
        ? memory.get(JAVA_LONG_UNALIGNED, offset)
        : memory.get(JAVA_INT_UNALIGNED, offset);
  }

  static void setWord(Primitive type, MemorySegment memory, long offset, long value) {
    if (type == Primitive.LONG) {
      memory.set(JAVA_LONG_UNALIGNED, offset, value);
    } else {
      memory.set(JAVA_INT_UNALIGNED, offset, (int) value);
    }
  }

  void apply(Primitive type, MemorySegment data, MemorySegment target) {
    long bytes = target.byteSize();
    if (this == REPLACE) {
      target.copyFrom(data);
    } else if (this == NO_OP) {
      return;
    } else if (type == Primitive.DOUBLE) {
      for (long i = 0; i < bytes / Double.BYTES; i++) {
        double old = target.getAtIndex(JAVA_DOUBLE_UNALIGNED, i);
        double operand = data.getAtIndex(JAVA_DOUBLE_UNALIGNED, i);
        target.setAtIndex(JAVA_DOUBLE_UNALIGNED, i, ofReals(old, operand));
      }
    } else if (type == Primitive.FLOAT) {
      for (long at = 0; at < bytes; at += Float.BYTES) {
        float old = target.get(JAVA_FLOAT_UNALIGNED, at);
        float operand = data.get(JAVA_FLOAT_UNALIGNED, at);
        target.set(JAVA_FLOAT_UNALIGNED, at, (float) ofReals(old, operand));
      }
    } else {
      for (long at = 0; at < bytes; at += type.size()) {
        setWord(type, target, at, ofWords(word(type, target, at), word(type, data, at)));
      }
    }
  }

  private double ofReals(double old, double operand) {
    return switch (this) {
      case SUM -> old + operand;
      case PROD -> old * operand;
      case MIN -> Math.min(old, operand);
      case MAX -> Math.max(old, operand);
      case REPLACE -> operand;
      case NO_OP -> old;
    };
  }

  private long ofWords(long old, long operand) {
    return switch (this) {
      case SUM -> old + operand;
      case PROD -> old * operand;
      case MIN -> Math.min(old, operand);
      case MAX -> Math.max(old, operand);
      case REPLACE -> operand;
      case NO_OP -> old;
    };
  }
}
