package org.ampi4j.tape.wire;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.TreeSet;
import org.ampi4j.tape.Buffer;
import org.jspecify.annotations.Nullable;

/** The cells that open requests will write. */
public final class Claims {
  /** Cells of one memory, and those that the same call claimed before them. */
  private record Interval(Object memory, long from, long to, @Nullable Interval earlier)
      implements Comparable<Interval> {
    @Override
    public int compareTo(Interval other) {
      return Long.compare(from, other.from);
    }
  }

  /** The cells of one call. */
  public final class Claim implements Buffer.Footprint {
    private @Nullable Interval last;

    private Claim() {}

    @Override
    public void covers(Object memory, long from, long to) {
      if (from < to) {
        last = new Interval(memory, from, to, last);
        intervals.computeIfAbsent(memory, _ -> new TreeSet<>()).add(last);
      }
    }

    public void release() {
      for (; last != null; last = last.earlier) {
        TreeSet<Interval> claimed = intervals.get(last.memory);
        if (claimed != null && claimed.remove(last) && claimed.isEmpty()) {
          intervals.remove(last.memory);
        }
      }
    }
  }

  private final IdentityHashMap<Object, TreeSet<Interval>> intervals = new IdentityHashMap<>();

  public boolean isEmpty() {
    return intervals.isEmpty();
  }

  /** Whether any cell of {@code memory} is claimed. */
  public boolean touches(Object memory) {
    return !isEmpty() && intervals.containsKey(memory);
  }

  /** Whether a cell of {@code buffer} is claimed. */
  public boolean overlaps(Buffer buffer) {
    if (isEmpty()) {
      return false;
    }
    boolean[] found = {false};
    buffer.footprint(
        (memory, from, to) -> {
          TreeSet<Interval> claimed = intervals.get(memory);
          Interval before =
              claimed == null ? null : claimed.lower(new Interval(memory, to, to, null));
          found[0] |= from < to && before != null && before.to > from;
        });
    return found[0];
  }

  /** Claims cells that are not claimed yet. */
  public Claim claim(List<Buffer> buffers) {
    Claim claim = new Claim();
    for (Buffer buffer : buffers) {
      buffer.footprint(claim);
    }
    return claim;
  }
}
