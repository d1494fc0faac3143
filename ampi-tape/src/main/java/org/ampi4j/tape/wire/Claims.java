package org.ampi4j.tape.wire;

import java.util.IdentityHashMap;
import java.util.List;
import org.ampi4j.tape.Buffer;
import org.jspecify.annotations.Nullable;

/** The cells that open requests will write. */
public final class Claims {
  /** Cells of one memory, and those that the same call claimed before them. */
  private record Interval(Object memory, long from, long to, @Nullable Interval earlier) {}

  /** The cells of one call. */
  public final class Claim implements Buffer.Footprint {
    private @Nullable Interval last;

    private Claim() {}

    @Override
    public void covers(Object memory, long from, long to) {
      if (from < to) {
        last = new Interval(memory, from, to, last);
        claimed.computeIfAbsent(memory, _ -> new CellSet()).add(from, to);
      }
    }

    public void release() {
      for (; last != null; last = last.earlier) {
        CellSet cells = claimed.get(last.memory);
        if (cells != null) {
          cells.remove(last.from, last.to);
          if (cells.isEmpty()) {
            claimed.remove(last.memory);
          }
        }
      }
    }
  }

  private final IdentityHashMap<Object, CellSet> claimed = new IdentityHashMap<>();

  public boolean isEmpty() {
    return claimed.isEmpty();
  }

  /** Whether any cell of {@code memory} is claimed. */
  public boolean touches(Object memory) {
    return !isEmpty() && claimed.containsKey(memory);
  }

  /** Whether a cell of {@code buffer} is claimed. */
  public boolean overlaps(Buffer buffer) {
    if (isEmpty()) {
      return false;
    }
    boolean[] found = {false};
    buffer.footprint(
        (memory, from, to) -> {
          CellSet cells = claimed.get(memory);
          found[0] |= from < to && cells != null && cells.overlaps(from, to);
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
