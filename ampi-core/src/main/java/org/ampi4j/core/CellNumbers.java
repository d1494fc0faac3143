package org.ampi4j.core;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Numbers the cells of a recording's active contents in one series, so that a header can name a
 * cell. Contents take whole slots of it, and those that find no room have no numbers.
 */
final class CellNumbers {
  /** The upper half of a header is the slot of its cell. */
  static final int SLOTS = 1 << Short.SIZE;

  static final int SLOT_CELLS = 1 << (Short.SIZE - Entries.KIND_BITS);
  static final int NONE = -1;

  private final List<Contents> numbered = new ArrayList<>();
  private int[] firsts = new int[4];
  private int slots;

  /** The number of their first cell, or {@link #NONE}. */
  int add(Contents contents) {
    int wanted = Math.ceilDiv(contents.cells(), SLOT_CELLS);
    if (wanted == 0 || wanted > SLOTS - slots) {
      return NONE;
    }
    if (numbered.size() == firsts.length) {
      firsts = Arrays.copyOf(firsts, 2 * firsts.length);
    }
    int first = slots * SLOT_CELLS;
    firsts[numbered.size()] = first;
    numbered.add(contents);
    slots += wanted;
    return first;
  }

  /** Which of the numbered contents has this cell. */
  int find(int number) {
    int found = Arrays.binarySearch(firsts, 0, numbered.size(), number);
    return found >= 0 ? found : -found - 2;
  }

  Contents contents(int which) {
    return numbered.get(which);
  }

  int first(int which) {
    return firsts[which];
  }

  void clear() {
    numbered.clear();
    slots = 0;
  }
}
