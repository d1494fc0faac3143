package org.ampi4j;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.lang.foreign.MemorySegment;
import java.util.Collection;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.ampi4j.core.Planes;
import org.ampi4j.tape.wire.Block;

/**
 * Compares one array at the end of a stretch of a loop that has run again with what the next
 * stretch started from.
 *
 * <p>Snapshots leave scratch arrays out, so after a restore these hold what they held before the
 * loop. Such left-overs differ from the true numbers, and a swap brings them into the state,
 * typically as ghost cells. A wrong result can equal one, above all 0, so only a cell without an
 * adjoint is excused.
 */
final class Arrival {
  /** Relative to an array's largest number. Code that the JIT compiles may round differently. */
  private static final double TOLERANCE = 1e-8;

  private final MemorySegment ours;
  private final MemorySegment theirs;

  /** The largest finite number in the first bytes of ours, which grow only as far as needed. */
  private double largest;

  private long scanned;

  Arrival(Block ours, Block theirs) {
    this.ours = ours.memory();
    this.theirs = theirs.memory();
  }

  boolean isExact() {
    return ours.mismatch(theirs) < 0;
  }

  boolean isClose() {
    return isCloseExcept(_ -> false);
  }

  /** For the values or the tangents of an array whose adjoints are those of this moment. */
  boolean isClose(Capture array, boolean tangents, Collection<Capture> scratch) {
    Planes adjoints = array.outer.adjointsIfAny();
    if (scratch.contains(array)) {
      return adjoints == null
          || IntStream.range(0, adjoints.lanes()).allMatch(k -> isCloseWhere(adjoints.read(k)));
    }
    int cells = array.outer.cells();
    return isCloseExcept(
        at ->
            (adjoints == null || isZero(adjoints, at / Double.BYTES % cells))
                && scratch.stream()
                    .anyMatch(
                        work -> work.outer.cells() == cells && isLeftOver(work, tangents, at)));
  }

  private static boolean isZero(Planes adjoints, long cell) {
    return IntStream.range(0, adjoints.lanes())
        .allMatch(lane -> adjoints.read(lane).getAtIndex(JAVA_DOUBLE, cell) == 0);
  }

  private boolean isLeftOver(Capture work, boolean tangents, long at) {
    Block block = tangents ? work.found.tangents() : work.found.values();
    double found = block == null ? 0 : block.memory().get(JAVA_DOUBLE, at);
    return Double.compare(found, ours.get(JAVA_DOUBLE, at)) == 0
        || Double.compare(found, theirs.get(JAVA_DOUBLE, at)) == 0;
  }

  private boolean isCloseWhere(MemorySegment adjoints) {
    long size = adjoints.byteSize();
    int cells = (int) (size / Double.BYTES);
    for (long plane = 0; plane < ours.byteSize(); plane += size) {
      for (int cell = 0; cell < cells; cell++) {
        if (adjoints.getAtIndex(JAVA_DOUBLE, cell) != 0
            && !isCloseAt(plane + (long) cell * Double.BYTES)) {
          return false;
        }
      }
    }
    return true;
  }

  private boolean isCloseExcept(LongPredicate excused) {
    long end = ours.byteSize();
    for (long at = 0, same;
        (same = MemorySegment.mismatch(ours, at, end, theirs, at, end)) >= 0;
        at += Double.BYTES) {
      at += same - same % Double.BYTES;
      if (!excused.test(at) && !isCloseAt(at)) {
        return false;
      }
    }
    return true;
  }

  private boolean isCloseAt(long at) {
    double x = ours.get(JAVA_DOUBLE, at);
    double y = theirs.get(JAVA_DOUBLE, at);
    double difference = Double.compare(x, y) == 0 ? 0 : Math.abs(x - y);
    for (; scanned < ours.byteSize() && difference > TOLERANCE * largest; scanned += Double.BYTES) {
      double number = ours.get(JAVA_DOUBLE, scanned);
      largest = Double.isFinite(number) ? Math.max(largest, Math.abs(number)) : largest;
    }
    return difference <= TOLERANCE * largest;
  }
}
