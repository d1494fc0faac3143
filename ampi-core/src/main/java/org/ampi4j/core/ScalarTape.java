package org.ampi4j.core;

import static org.ampi4j.core.Page.BITS;
import static org.ampi4j.core.Page.PLACE;

import java.util.ArrayList;
import java.util.List;

/**
 * The operations on {@code Real}s. Entries are numbered 1, 2, 3 and so on, and a number names the
 * entry's result; 0 stands for a constant. Each has a header, and some have numbers as well.
 *
 * <p>An operation on one number needs no entry, because a {@code Real} carries its slope by the
 * last numbered result. The usual slopes of a sum or difference take no room, and arguments on the
 * same page and near cells fit in the header. The methods for those cases are short, so that the
 * JIT inlines all of a formula.
 */
public final class ScalarTape {
  // The kind of an entry, in the low three bits of its header.
  /** The header has the flags below, and the places of both arguments on this page. */
  static final int NEAR = 0;

  /** The header has the contents' index, and how far the cell is from the last one. */
  static final int NEAR_LOAD = 1;

  /** As above. The result of the entry before was written. */
  static final int NEAR_STORE = 2;

  /** Its numbers are the slopes, at second order their tangents, and both arguments. */
  static final int FAR = 3;

  /** Its number is the last cell before this one. The header has the contents' index. */
  static final int LOAD = 4;

  /** Its numbers are the slope and result that were written, and then as for a load. */
  static final int STORE = 5;

  /** It has no argument. */
  static final int FRESH = 6;

  static final int KIND_BITS = 3;
  static final int A_STORED = 1 << KIND_BITS;
  static final int B_STORED = 2 << KIND_BITS;
  static final int B_NEGATIVE = 4 << KIND_BITS;
  static final int CURVED = 8 << KIND_BITS;
  static final int A_SHIFT = Integer.SIZE - 2 * BITS;
  static final int B_SHIFT = Integer.SIZE - BITS;
  static final int INDEX_BITS = 11;
  static final int STEP_SHIFT = KIND_BITS + INDEX_BITS;

  final Workshop workshop;
  final Pages pages;

  /** While numbers are checked: the source line of each result. */
  final List<String> sites = new ArrayList<>();

  /** The last page, and how many numbers it has. */
  Page page;

  int numbers;

  /** The cell of the last load or store. */
  int cell;

  private final Runnable grown;
  private int last;

  /** {@code grown} hears of each full page. */
  ScalarTape(Workshop workshop, Runnable grown) {
    this.workshop = workshop;
    this.grown = grown;
    pages = new Pages(workshop.pool);
    page = workshop.page();
  }

  /** A result that depends on nothing on this tape. */
  public int fresh() {
    open();
    return close(FRESH);
  }

  /** A result with these slopes by two earlier ones. */
  public int binary(int a, double aSlope, int b, double bSlope) {
    int id = last + 1;
    if (((id ^ a) | (id ^ b)) > PLACE) {
      return far(a, aSlope, b, bSlope);
    }
    int header = (a & PLACE) << A_SHIFT | b << B_SHIFT;
    if (aSlope != 1) {
      header |= keep(aSlope, A_STORED);
    }
    if (bSlope != 1) {
      header |= bSlope == -1 ? B_NEGATIVE : keep(bSlope, B_STORED);
    }
    page.headers[id & PLACE] = header;
    last = id;
    return id;
  }

  private int keep(double slope, int flag) {
    page.numbers[numbers++] = slope;
    return flag;
  }

  private int far(int a, double aSlope, int b, double bSlope) {
    open();
    int flags = slopes(aSlope, bSlope);
    put(a);
    put(b);
    return close(FAR | flags);
  }

  /** As {@link #binary}, at second order, with the tangents of the slopes; {@code b} may be 0. */
  public int curved(int a, double aSlope, double[] aDots, int b, double bSlope, double[] bDots) {
    open();
    page.reserve(numbers + 2 * aDots.length);
    int flags = slopes(aSlope, b == 0 ? 1 : bSlope);
    for (int lane = 0; lane < aDots.length; lane++) {
      put(aDots[lane]);
      put(bDots[lane]);
    }
    put(a);
    put(b);
    return close(FAR | CURVED | flags);
  }

  private int slopes(double aSlope, double bSlope) {
    if (aSlope != 1) {
      put(aSlope);
    }
    if (bSlope != 1) {
      put(bSlope);
    }
    return (aSlope != 1 ? A_STORED : 0) | (bSlope != 1 ? B_STORED : 0);
  }

  /** A result that is a cell of active contents. */
  public int load(int index, int loaded) {
    if (!near(NEAR_LOAD, index, loaded)) {
      open();
      anywhere(LOAD, index, loaded);
    }
    return last;
  }

  /** Notes that a cell was overwritten by a number with this slope by the result {@code id}. */
  public void store(int index, int stored, int id, double slope) {
    if (id != last || id == 0 || slope != 1 || !near(NEAR_STORE, index, stored)) {
      open();
      put(slope);
      put(id);
      anywhere(STORE, index, stored);
    }
  }

  private boolean near(int kind, int index, int next) {
    int place = (last + 1) & PLACE;
    int step = next - cell;
    if (place == 0 || index >= 1 << INDEX_BITS || step << STEP_SHIFT >> STEP_SHIFT != step) {
      return false;
    }
    page.headers[place] = kind | index << KIND_BITS | step << STEP_SHIFT;
    cell = next;
    last++;
    return true;
  }

  private void anywhere(int kind, int index, int next) {
    put(cell);
    cell = next;
    var _ = close(kind | index << KIND_BITS);
  }

  private void put(double number) {
    page.numbers[numbers++] = number;
  }

  /** Turns the page if the next entry starts one. */
  private void open() {
    if ((last & PLACE) == PLACE) {
      if (last == Integer.MAX_VALUE) {
        throw new IllegalStateException(
            "the tape is full at %d operations on Real; move hot loops into kernels"
                .formatted(last));
      }
      grown.run();
      pages.add(page, numbers);
      numbers = 0;
    }
  }

  private int close(int header) {
    page.headers[++last & PLACE] = header;
    return last;
  }

  /** Names the source line of the results that have none yet. */
  public void label(String site) {
    while (sites.size() <= last) {
      sites.add(site);
    }
  }

  /** How many entries there are. */
  public int results() {
    return last;
  }

  public long bytes() {
    return pages.bytes() + (long) (last & PLACE) * Integer.BYTES + (long) numbers * Double.BYTES;
  }

  public void clear() {
    pages.clear();
    sites.clear();
    numbers = 0;
    cell = 0;
    last = 0;
  }
}
