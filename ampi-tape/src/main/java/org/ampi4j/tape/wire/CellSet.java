package org.ampi4j.tape.wire;

import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Cells of one memory, as runs that do not touch. Thousands of requests on neighbouring cells are
 * thus one run, and cost no search. All intervals go from {@code from} up to a greater {@code to}.
 */
final class CellSet {
  /** Its bounds change while it is in the tree, but never so far that the order of runs does. */
  private static final class Run {
    long from;
    long to;

    Run(long from, long to) {
      this.from = from;
      this.to = to;
    }
  }

  private final TreeSet<Run> runs = new TreeSet<>((a, b) -> Long.compare(a.from, b.from));

  boolean isEmpty() {
    return runs.isEmpty();
  }

  boolean overlaps(long from, long to) {
    return lastIn(from, to) != null;
  }

  private @Nullable Run lastIn(long from, long to) {
    Run last = runs.lower(new Run(to, to));
    return last != null && last.to > from ? last : null;
  }

  void add(long from, long to) {
    Run run = lastIn(from - 1, to + 1);
    if (run == null) {
      runs.add(new Run(from, to));
      return;
    }
    run.to = Math.max(run.to, to);
    while (run.from > from) {
      Run before = lastIn(from - 1, run.from);
      if (before != null) {
        runs.remove(before);
      }
      run.from = before == null ? from : before.from;
    }
  }

  void remove(long from, long to) {
    for (Run run; (run = lastIn(from, to)) != null; ) {
      long end = run.to;
      if (run.from < from) {
        run.to = from;
        if (end > to) {
          runs.add(new Run(to, end));
        }
      } else if (end > to) {
        run.from = to;
      } else {
        runs.remove(run);
      }
    }
  }
}
