package org.ampi4j;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.ampi4j.core.Planes;
import org.ampi4j.tape.wire.Block;

/**
 * Judges the numbers at which a stretch of a loop arrives when it runs again.
 *
 * <p>Snapshots leave scratch arrays out, so these start with what they held before the loop. A swap
 * brings such left-overs into the state, typically ghost cells, where the first sweep had the
 * numbers of an earlier step. A wrong result can equal a left-over, above all 0, and the adjoints
 * tell the two apart: a left-over has none, or hands it back to a scratch array.
 */
final class Arrival {
  /** Relative to an array's largest number. Code that the JIT compiles may round differently. */
  private static final double TOLERANCE = 1e-8;

  private enum Verdict {
    HARMLESS,
    DOUBTFUL,
    WRONG
  }

  /** Judges a number that differs, at an offset in bytes. */
  private interface Judge {
    Verdict of(long at, double ours, double theirs);
  }

  private final Collection<Capture> scratch;

  /** By the size of their array, the cells that look like left-overs and have adjoints. */
  private final Map<Integer, BitSet> doubts = new HashMap<>();

  private boolean close = true;

  Arrival(Collection<Capture> scratch) {
    this.scratch = scratch;
  }

  /** Whether all numbers were the expected ones, up to rounding and left-overs. */
  boolean isClose() {
    return close;
  }

  /** Whether the left-overs were such. To be asked once the stretch has been reversed. */
  boolean isConfirmed() {
    return doubts.entrySet().stream()
        .allMatch(
            doubt ->
                doubt.getValue().stream().allMatch(cell -> isHandedBack(doubt.getKey(), cell)));
  }

  private boolean isHandedBack(int cells, int cell) {
    return scratch.stream().anyMatch(work -> work.outer.cells() == cells && matters(work, cell));
  }

  void require(boolean same) {
    close &= same;
  }

  void comparePassive(MemorySegment ours, MemorySegment theirs, boolean doubles) {
    if (doubles) {
      compare(ours, theirs, 0, (_, _, _) -> Verdict.WRONG);
    } else {
      require(ours.mismatch(theirs) < 0);
    }
  }

  /**
   * Compares the values or the tangents of an array. Of scratch, only cells with adjoints count.
   */
  void compare(Capture array, boolean tangents, Block ours, Block theirs) {
    int cells = array.outer.cells();
    boolean isScratch = scratch.contains(array);
    compare(
        ours.memory(),
        theirs.memory(),
        cells,
        (at, x, y) -> {
          boolean leftOver =
              isLeftOver(cells, tangents, at, x) || isLeftOver(cells, tangents, at, y);
          if (matters(array, cell(at, cells))) {
            return leftOver ? Verdict.DOUBTFUL : Verdict.WRONG;
          }
          return leftOver || isScratch ? Verdict.HARMLESS : Verdict.WRONG;
        });
  }

  private void compare(MemorySegment a, MemorySegment b, int cells, Judge judge) {
    long end = a.byteSize();
    double largest = 0;
    long scanned = 0;
    for (long at = 0, same;
        close && (same = MemorySegment.mismatch(a, at, end, b, at, end)) >= 0;
        at += Double.BYTES) {
      at += same - same % Double.BYTES;
      double x = a.get(JAVA_DOUBLE, at);
      double y = b.get(JAVA_DOUBLE, at);
      Verdict verdict = Double.compare(x, y) == 0 ? Verdict.HARMLESS : judge.of(at, x, y);
      if (verdict == Verdict.HARMLESS) {
        continue;
      }
      double difference = Math.abs(x - y);
      for (; scanned < end && difference > TOLERANCE * largest; scanned += Double.BYTES) {
        double number = a.get(JAVA_DOUBLE, scanned);
        largest = Double.isFinite(number) ? Math.max(largest, Math.abs(number)) : largest;
      }
      if (!(difference <= TOLERANCE * largest)) {
        require(verdict == Verdict.DOUBTFUL);
        if (close) {
          doubts.computeIfAbsent(cells, _ -> new BitSet()).set(cell(at, cells));
        }
      }
    }
  }

  /** The cell at an offset into any of the planes of an array. */
  private static int cell(long at, int cells) {
    return (int) (at / Double.BYTES % cells);
  }

  private static boolean matters(Capture array, int cell) {
    Planes adjoints = array.outer.adjointsIfAny();
    for (int lane = 0; adjoints != null && lane < adjoints.lanes(); lane++) {
      if (adjoints.read(lane).getAtIndex(JAVA_DOUBLE, cell) != 0) {
        return true;
      }
    }
    return false;
  }

  private boolean isLeftOver(int cells, boolean tangents, long at, double number) {
    for (Capture work : scratch) {
      Block found = tangents ? work.found.tangents() : work.found.values();
      if (work.outer.cells() == cells
          && Double.compare(number, found == null ? 0 : found.memory().get(JAVA_DOUBLE, at)) == 0) {
        return true;
      }
    }
    return false;
  }
}
