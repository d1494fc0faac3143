package org.ampi4j.tape.wire;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

import java.lang.foreign.MemorySegment;

/** Adds lists of doubles, in a loop of its own that the JIT frees of checks. */
public final class Sums {
  private Sums() {}

  /** Sets all of {@code to}, which may be one of the terms, to a + b. */
  public static void add(MemorySegment a, MemorySegment b, MemorySegment to) {
    for (long i = 0, count = to.byteSize() / Double.BYTES; i < count; i++) {
      double sum = a.getAtIndex(JAVA_DOUBLE_UNALIGNED, i) + b.getAtIndex(JAVA_DOUBLE_UNALIGNED, i);
      to.setAtIndex(JAVA_DOUBLE_UNALIGNED, i, sum);
    }
  }
}
