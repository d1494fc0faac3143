package org.ampi4j.core;

import java.util.Objects;
import org.ampi4j.transport.Addresses;
import org.jspecify.annotations.Nullable;

/** Where a sweep is on a {@link ScalarTape}. */
final class TapeCursor {
  /** The entry that is reversed next. */
  int id;

  /** The last entry before the page. */
  int earlier;

  /** The address that the header of entry 0 would have, if the page went back so far. */
  long entries;

  /** The address of the last number that was read. */
  long numbers;

  /** The results at the page's {@link Pins}. */
  int @Nullable [] pinned;

  private final Pages pages;
  private int page;

  TapeCursor(ScalarTape tape) {
    tape.flush();
    pages = tape.pages;
    page = pages.size();
    id = tape.last();
    earlier = id;
  }

  /** Goes to the page of {@link #id}. */
  void turn() {
    if (id == earlier) {
      earlier = pages.earlier(--page);
      entries = pages.headers(page) - (earlier + 1L) * Integer.BYTES;
      numbers = pages.numbersEnd(page);
      pinned = pages.pinned(page);
    }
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
