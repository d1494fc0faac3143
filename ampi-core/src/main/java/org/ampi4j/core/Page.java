package org.ampi4j.core;

import java.util.Arrays;

/**
 * A stretch of a {@link ScalarTape} while it is written. It is small enough for the cache, and its
 * arrays are whole lines long.
 */
final class Page {
  static final int ENTRIES = Entries.FURTHEST + 1;

  /** The most numbers that an entry has, but at second order. */
  private static final int MOST_NUMBERS = 3;

  /** One for each entry. */
  final int[] headers = new int[ENTRIES];

  /** What the entries hold beyond their headers, in their order. */
  double[] numbers = new double[MOST_NUMBERS * ENTRIES];

  /** Makes room for so many numbers, and for those of a page of ordinary entries. */
  void reserve(int count) {
    if (count + MOST_NUMBERS * ENTRIES > numbers.length) {
      numbers =
          Arrays.copyOf(
              numbers, Math.ceilDiv(2 * count, ENTRIES) * ENTRIES + MOST_NUMBERS * ENTRIES);
    }
  }
}
