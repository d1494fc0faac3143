package org.ampi4j.tape.wire;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.ampi4j.tape.Buffer;

/** The cells that open requests will write. */
public final class Claims {
  private final IdentityHashMap<Object, TreeMap<Long, Long>> intervals = new IdentityHashMap<>();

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
          TreeMap<Long, Long> claimed = intervals.get(memory);
          Map.Entry<Long, Long> before = claimed == null ? null : claimed.lowerEntry(to);
          found[0] |= from < to && before != null && before.getValue() > from;
        });
    return found[0];
  }

  /** Claims cells that are not claimed yet, until the result is run. */
  public Runnable claim(Buffer buffer) {
    List<Runnable> undo = new ArrayList<>();
    buffer.footprint(
        (memory, from, to) -> {
          if (from < to) {
            TreeMap<Long, Long> claimed = intervals.computeIfAbsent(memory, _ -> new TreeMap<>());
            claimed.put(from, to);
            undo.add(
                () -> {
                  if (claimed.remove(from) != null && claimed.isEmpty()) {
                    intervals.remove(memory);
                  }
                });
          }
        });
    return () -> undo.forEach(Runnable::run);
  }
}
