package org.ampi4j.core;

import static org.ampi4j.core.Entries.KIND;
import static org.ampi4j.core.Entries.KIND_BITS;
import static org.ampi4j.core.Entries.LOAD;
import static org.ampi4j.core.Entries.SCALED;
import static org.ampi4j.core.Entries.STORE;

import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** What all rounds of one of the {@link Cycles} do. Results are counted back from the last one. */
final class Round {
  /** No argument of a round that is compiled is so far back from its last result. */
  static final int REACH = 2 * Cycles.LONGEST;

  /** A load or store has the step between its cells in place of a cell. */
  private final int[] headers;

  private Round(int[] headers) {
    this.headers = headers;
  }

  /** That of a cursor's cycle, if its headers say all, and only their cells change. */
  static @Nullable Round of(TapeCursor at) {
    int[] headers = new int[at.period];
    for (int place = 0; place < headers.length; place++) {
      int header = at.header(0, place);
      int growth = at.growth(place);
      int kind = header & KIND;
      if (kind > STORE || (kind <= SCALED ? growth : growth & KIND) != 0) {
        return null;
      }
      headers[headers.length - 1 - place] = kind <= SCALED ? header : growth | kind;
    }
    return new Round(headers);
  }

  int size() {
    return headers.length;
  }

  int header(int result) {
    return headers[result];
  }

  int kind(int result) {
    return headers[result] & KIND;
  }

  /** For a load or store, how many cells further it is in the next round. */
  int step(int result) {
    return headers[result] >> KIND_BITS;
  }

  /**
   * The results up to a round's last that later rounds take, or null if they are too many or too
   * far: each costs every round a load and a store. From {@link #size} on, they are those of
   * earlier rounds.
   */
  @Nullable BitSet carried() {
    BitSet carried = new BitSet();
    for (int result = 0; result < size(); result++) {
      if (kind(result) == STORE) {
        carry(carried, result, 1);
      } else if (kind(result) != LOAD) {
        carry(carried, result, Entries.toFirst(headers[result]));
        carry(carried, result, Entries.toSecond(headers[result]));
      }
    }
    return carried.length() + size() > REACH || 2 * carried.cardinality() > size() ? null : carried;
  }

  private void carry(BitSet carried, int result, int distance) {
    for (int back = result + distance - size();
        distance < Pins.FIRST && back >= 0;
        back -= size()) {
      carried.set(back);
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Round round && Arrays.equals(headers, round.headers);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(headers);
  }
}
