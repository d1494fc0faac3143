package org.ampi4j.transport;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;

/**
 * Reads and writes single numbers in native memory with no check: the caller keeps it alive, and
 * knows its bounds. The checks of a segment cost more than an operation on the tape.
 */
public final class Addresses {
  @SuppressWarnings("restricted")
  private static final MemorySegment MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

  /** Changes no address, but shows the JIT that it lies in {@link #MEMORY}. */
  private static final long MASK = (1L << 62) - 1;

  private static final long ALIGNED = MASK & -Double.BYTES;
  private static final long UNSIGNED = 0xffffffffL;

  private Addresses() {}

  public static double getDouble(long start, int index) {
    return MEMORY.get(JAVA_DOUBLE_UNALIGNED, (start + (long) index * Double.BYTES) & MASK);
  }

  public static void setDouble(long start, int index, double value) {
    MEMORY.set(JAVA_DOUBLE_UNALIGNED, (start + (long) index * Double.BYTES) & MASK, value);
  }

  /**
   * As {@link #getDouble}, for a true and aligned address and an index that is not negative. The
   * JIT then masks the address once for all cells, and has less to inline.
   */
  public static double getCell(long address, int index) {
    return MEMORY.get(JAVA_DOUBLE, (address & ALIGNED) + (index & UNSIGNED) * Double.BYTES);
  }

  public static void setCell(long address, int index, double value) {
    MEMORY.set(JAVA_DOUBLE, (address & ALIGNED) + (index & UNSIGNED) * Double.BYTES, value);
  }

  public static long getLong(long start, int index) {
    return MEMORY.get(JAVA_LONG_UNALIGNED, (start + (long) index * Long.BYTES) & MASK);
  }

  public static void setLong(long start, int index, long value) {
    MEMORY.set(JAVA_LONG_UNALIGNED, (start + (long) index * Long.BYTES) & MASK, value);
  }

  public static void setInt(long start, int index, int value) {
    MEMORY.set(JAVA_INT_UNALIGNED, (start + (long) index * Integer.BYTES) & MASK, value);
  }

  public static int getInt(long start, int index) {
    return MEMORY.get(JAVA_INT_UNALIGNED, (start + (long) index * Integer.BYTES) & MASK);
  }
}
