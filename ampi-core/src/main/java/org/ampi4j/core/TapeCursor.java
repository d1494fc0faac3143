package org.ampi4j.core;

import java.util.Objects;
import org.ampi4j.transport.Addresses;
import org.jspecify.annotations.Nullable;

/** Where a sweep is on a {@link ScalarTape}. */
final class TapeCursor {
  /** The entry that is reversed next. */
  int id;

  /** The last entry before the stretch. */
  int start;

  /** The entries in a round of the stretch, or 0 if it is no cycle. */
  int period;

  /** The last entry before those whose headers are at hand. */
  int earlier;

  /** The address that the header of entry 0 would have, if those went back so far. */
  long entries;

  /** The address of the last number that was read. */
  long numbers;

  /** The results at the stretch's {@link Pins}. */
  int @Nullable [] pinned;

  /** The address of the headers that the stretch keeps. */
  long kept;

  private final Pages pages;
  private int stretch;

  TapeCursor(ScalarTape tape) {
    tape.flush();
    pages = tape.pages;
    stretch = pages.stretches.size();
    id = tape.last();
    start = id;
    earlier = id;
  }

  /** Goes to the stretch of {@link #id}. If that is a cycle, no header is at hand yet. */
  void turn() {
    if (id == start) {
      Stretches all = pages.stretches;
      start = all.earlier(--stretch);
      period = all.period(stretch);
      kept = all.headers(stretch);
      numbers = all.numbersEnd(stretch) != 0 ? all.numbersEnd(stretch) : numbers;
      pinned = all.pinned(stretch);
      earlier = period == 0 ? start : id;
      entries = kept - (start + 1L) * Integer.BYTES;
    }
  }

  /** In a cycle, the header at a place in a round; both count from 0. */
  int header(int round, int place) {
    return Addresses.getInt(kept, place) + round * growth(place);
  }

  /** By how much that header grows in each round. */
  int growth(int place) {
    return Addresses.getInt(kept, period + place) - Addresses.getInt(kept, place);
  }

  /**
   * Writes out the headers of a cycle's present round, and those of whole rounds before it that
   * have at most so many entries, up to a page's.
   */
  void unfold(int more) {
    int last = (id - start - 1) / period;
    int first = Math.max(0, last - more / period);
    earlier = start + first * period;
    long to = pages.spare();
    for (int place = 0; place < period; place++) {
      int header = header(first, place);
      int growth = growth(place);
      for (int at = place; at < id - earlier; at += period, header += growth) {
        Addresses.setInt(to, at, header);
      }
    }
    entries = to - (earlier + 1L) * Integer.BYTES;
  }

  int header() {
    return Addresses.getInt(entries, id);
  }

  /** Reads the number before the last. */
  double number() {
    numbers -= Double.BYTES;
    return Addresses.getDouble(numbers, 0);
  }

  /** The result that a distance in the header stands for. */
  int argument(int distance) {
    if (distance >= Pins.FIRST) {
      return Objects.requireNonNull(pinned)[distance - Pins.FIRST];
    }
    return distance == 0 ? 0 : id - distance;
  }
}
