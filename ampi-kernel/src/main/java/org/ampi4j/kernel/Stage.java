package org.ampi4j.kernel;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.List;

/** A loop over a piece of a row. Each generated one is a hidden class of its own. */
abstract class Stage {
  /**
   * All of native memory. As a constant, it lets the JIT drop its checks; the bounds of the arrays
   * are checked by {@link Reach} and by the generated code.
   */
  @SuppressWarnings("restricted")
  static final MemorySegment MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

  List<Fault> faults = List.of();

  /** Runs {@code length} iterations. A stage that is not vectorial needs a {@link Frame}. */
  abstract void run(Piece piece, int length);

  final RuntimeException fault(int number) {
    return faults.get(number).exception();
  }

  static RuntimeException outside(String site, int index, int length) {
    return new IndexOutOfBoundsException(
        "A kernel uses index %d of an array of length %d, at %s".formatted(index, length, site));
  }

  static double get(long address) {
    return MEMORY.get(JAVA_DOUBLE_UNALIGNED, address);
  }

  static void set(long address, double value) {
    MEMORY.set(JAVA_DOUBLE_UNALIGNED, address, value);
  }
}
