package org.ampi4j.core;

import static org.ampi4j.core.Entries.KIND;
import static org.ampi4j.core.Entries.SCALED;
import static org.ampi4j.core.Entries.STORE;

import org.jspecify.annotations.Nullable;

/**
 * Divides the pages of a tape into {@link Stretches}, and leaves out the headers that its cycles
 * imply. A cycle is what a regular loop records: rounds of equally many entries, in which each
 * header grows by a constant from round to round. It may span pages, and end within a round.
 */
final class Cycles {
  /** The most entries in a round. */
  static final int LONGEST = 256;

  /** A cycle with fewer entries costs more than it saves. */
  private static final int FEWEST = 512;

  /** At the end of a page, so many promise more. */
  private static final int PROMISING = 128;

  /** So many places are tried with the last period, and at least so far apart. */
  private static final int TRIES = 8;

  private static final int SPACING = 16;

  /** The most pages in a row that are not searched, after some that had no cycle. */
  private static final int LONGEST_PAUSE = 16;

  private final Workshop workshop;
  private final Stretches stretches;

  /** The last two rounds of an open cycle, and room for two more. */
  private int[] seam = {};

  /** Whether the last page ended within a cycle. */
  private boolean open;

  /** That of the last cycle, or 0. */
  private int period;

  private int pause;
  private int paused;

  // The cycle that was found last, in its page.
  private int start;
  private int end;

  Cycles(Workshop workshop, Stretches stretches) {
    this.workshop = workshop;
    this.stretches = stretches;
  }

  /**
   * Adds the stretches of a page, moves the headers that they need to its front, and counts them.
   *
   * @param joined whether it goes on from the last page, with the next numbers and the same pins
   * @param address where the headers will be kept
   */
  int pack(
      int[] page, int earlier, int count, boolean joined, long address, int @Nullable [] pinned) {
    boolean adjacent = open && joined;
    int done = adjacent ? extend(page, earlier, count) : 0;
    open = done == count;
    boolean any = done > 0;
    int kept = 0;
    while (done < count) {
      boolean found = paused == 0 && count - done >= PROMISING && find(page, done, count, adjacent);
      int plain = (found ? start : count) - done;
      if (plain > 0) {
        stretches.add(earlier + done, 0, address + (long) kept * Integer.BYTES, pinned);
        System.arraycopy(page, done, page, kept, plain);
        kept += plain;
        done += plain;
      }
      if (found) {
        stretches.add(earlier + start, period, address + (long) kept * Integer.BYTES, pinned);
        open = end == count;
        if (open) {
          remember(page, count);
        }
        System.arraycopy(page, start, page, kept, 2 * period);
        kept += 2 * period;
        done = open ? end : end - (end - start) % period;
        any = true;
        adjacent = true;
      }
    }
    if (paused > 0) {
      paused--;
    } else {
      pause = any ? 0 : Math.min(pause + 1, LONGEST_PAUSE);
      paused = pause / 2;
    }
    return kept;
  }

  /** How many entries of a page the open cycle takes: all, or up to the end of a round. */
  private int extend(int[] page, int earlier, int count) {
    int two = 2 * period;
    int joint = Math.min(count, two);
    System.arraycopy(page, 0, seam, two, joint);
    int taken = progress(seam, two, two + joint) - two;
    if (taken == two) {
      taken = progress(page, two, count);
    }
    if (taken < count) {
      int length = earlier + taken - stretches.earlier(stretches.size() - 1);
      return Math.max(0, taken - length % period);
    }
    remember(count < two ? seam : page, count < two ? two + count : count);
    return count;
  }

  private int progress(int[] headers, int from, int to) {
    return Progression.end(headers, from, to, period, workshop.hasMachineCode());
  }

  private void remember(int[] headers, int to) {
    if (seam.length < 4 * period) {
      seam = new int[4 * period];
    }
    System.arraycopy(headers, to - 2 * period, seam, 0, 2 * period);
  }

  /**
   * Looks for a cycle with the last period soon after {@code from}, and then for any at the end.
   */
  private boolean find(int[] page, int from, int count, boolean adjacent) {
    int at = from;
    for (int k = 0; k < TRIES && period > 0 && at + 3 * period <= count; k++) {
      end = progress(page, at + 2 * period, count);
      if (isWorthwhile(end - at, period, end == count)) {
        start = adjacent && at == from ? at : at + phase(page, at);
        return true;
      }
      at = Math.max(at + SPACING, end + 1 - 2 * period);
    }
    for (int entries = 1; entries <= LONGEST && from + 3 * entries <= count; entries++) {
      at = Progression.start(page, from, count, entries);
      if (isWorthwhile(count - at, entries, true)) {
        period = entries;
        start = at + phase(page, at);
        end = count;
        return true;
      }
    }
    return false;
  }

  private static boolean isWorthwhile(int length, int period, boolean open) {
    return length >= Math.max(3 * period, open ? PROMISING : FEWEST);
  }

  /**
   * Where in the period from {@code at} on rounds should begin, to take the fewest older results.
   */
  private int phase(int[] page, int at) {
    int[] changes = new int[period + 1];
    for (int k = 0; k < period; k++) {
      int header = page[at + k];
      if ((header & KIND) == STORE) {
        cross(changes, k, 1);
      } else if ((header & KIND) <= SCALED) {
        cross(changes, k, Entries.toFirst(header));
        cross(changes, k, Entries.toSecond(header));
      }
    }
    int best = 0;
    for (int k = 1; k < period; k++) {
      changes[k] += changes[k - 1];
      best = changes[k] < changes[best] ? k : best;
    }
    return best;
  }

  /** Counts an argument against the beginnings that would part it from its entry. */
  private void cross(int[] changes, int entry, int distance) {
    if (distance > 0 && distance < period) {
      changes[Math.floorMod(entry + 1 - distance, period)]++;
      changes[entry + 1]--;
    }
  }

  void clear() {
    open = false;
    period = 0;
    pause = 0;
    paused = 0;
  }
}
