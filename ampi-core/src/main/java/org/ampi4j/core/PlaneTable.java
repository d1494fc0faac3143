package org.ampi4j.core;

import java.util.Arrays;

/** Where a sweep has found the adjoints of the slots of {@link CellNumbers}. */
final class PlaneTable {
  /** The place of a word after the slots, which machine code passes its state in. */
  static final int SPARE = CellNumbers.SLOTS;

  /** For each slot, the address that the adjoint of cell number 0 would have; or 0 if unknown. */
  final long[] origins = new long[SPARE + 1];

  private int[] known = new int[16];
  private int count;

  void put(int slot, long origin) {
    if (count == known.length) {
      known = Arrays.copyOf(known, 2 * count);
    }
    known[count++] = slot;
    origins[slot] = origin;
  }

  void clear() {
    while (count > 0) {
      origins[known[--count]] = 0;
    }
  }
}
