package org.ampi4j.core;

import java.util.ArrayList;
import java.util.List;

/**
 * The operations on {@code Real}s, as a stream of ints that is read backwards: each entry ends in
 * its header. Entries number their results 1, 2, 3 and so on; 0 stands for a constant.
 *
 * <p>An operation on one number needs no entry, because a {@code Real} carries its slope by the
 * last numbered result. Slopes of 1 and -1 take no room, and near arguments and cells fit in the
 * header.
 */
public final class ScalarTape {
  // The kind of an entry, in the low three bits of its header, and what precedes the header.
  /** The stored slopes. The header has two slope codes and how far back the arguments are. */
  static final int NEAR = 0;

  /** Nothing. The header has the contents' index, and how far the cell is from the last one. */
  static final int NEAR_LOAD = 1;

  /** Nothing, and it has no result. The last result was written, to a cell named as above. */
  static final int NEAR_STORE = 2;

  /** The stored slopes, at second order their tangents, and both arguments. */
  static final int FAR = 3;

  /** The last cell before this one. The header has the contents' index. */
  static final int LOAD = 4;

  /** The slope and number that were written, and then as for a load; it has no result. */
  static final int STORE = 5;

  // Slope codes.
  static final int ABSENT = 0;
  static final int PLUS = 1;
  static final int MINUS = 2;
  static final int STORED = 3;

  static final int KIND_BITS = 3;
  static final int CODES_END = KIND_BITS + 4;
  static final int DISTANCE_BITS = 12;
  static final int CURVED = 1 << CODES_END;
  static final int INDEX_BITS = 11;
  static final int STEP_SHIFT = KIND_BITS + INDEX_BITS;

  private static final int[] NO_PAGE = {};

  final Workshop workshop;
  final Pages pages;

  /** While numbers are checked: the source line of each result. */
  final List<String> sites = new ArrayList<>();

  private final Runnable grown;
  int[] code = NO_PAGE;
  int end;

  /** The cell of the last load or store. */
  int cell;

  private int last;

  /** {@code grown} hears of each full page. */
  ScalarTape(Workshop workshop, Runnable grown) {
    this.workshop = workshop;
    this.grown = grown;
    pages = new Pages(workshop.pool);
  }

  /** A result that depends on nothing on this tape. */
  public int fresh() {
    reserve(1);
    code[end++] = NEAR;
    return ++last;
  }

  /** A result with these slopes by two earlier ones. */
  public int binary(int a, double aSlope, int b, double bSlope) {
    reserve(7);
    int codes = slope(aSlope) << KIND_BITS | slope(bSlope) << (KIND_BITS + 2);
    int result = ++last;
    int toA = result - a;
    int toB = result - b;
    if ((toA | toB) >>> DISTANCE_BITS == 0) {
      code[end++] = NEAR | codes | toA << CODES_END | toB << (CODES_END + DISTANCE_BITS);
    } else {
      far(a, b, codes);
    }
    return result;
  }

  /** As {@link #binary}, at second order, with the tangents of the slopes; {@code b} may be 0. */
  public int curved(int a, double aSlope, double[] aDots, int b, double bSlope, double[] bDots) {
    reserve(7 + 4 * aDots.length);
    int codes = slope(aSlope) << KIND_BITS | (b == 0 ? ABSENT : slope(bSlope)) << (KIND_BITS + 2);
    for (int lane = 0; lane < aDots.length; lane++) {
      put(aDots[lane]);
      put(bDots[lane]);
    }
    far(a, b, codes | CURVED);
    return ++last;
  }

  private void far(int a, int b, int codes) {
    code[end++] = a;
    code[end++] = b;
    code[end++] = FAR | codes;
  }

  /** A result that is a cell of active contents. */
  public int load(Contents contents, int loaded) {
    reserve(2);
    if (!near(NEAR_LOAD, contents.index(), loaded)) {
      anywhere(LOAD, contents.index(), loaded);
    }
    return ++last;
  }

  /** Notes that a cell was overwritten by a number with this slope by the result {@code id}. */
  public void store(Contents contents, int stored, int id, double slope) {
    reserve(5);
    if (id != last || id == 0 || slope != 1 || !near(NEAR_STORE, contents.index(), stored)) {
      put(slope);
      code[end++] = id;
      anywhere(STORE, contents.index(), stored);
    }
  }

  private boolean near(int kind, int index, int next) {
    int step = next - cell;
    if (index >>> INDEX_BITS != 0 || step << STEP_SHIFT >> STEP_SHIFT != step) {
      return false;
    }
    code[end++] = kind | index << KIND_BITS | step << STEP_SHIFT;
    cell = next;
    return true;
  }

  private void anywhere(int kind, int index, int next) {
    code[end++] = cell;
    code[end++] = kind | index << KIND_BITS;
    cell = next;
  }

  private int slope(double slope) {
    if (slope == 1) {
      return PLUS;
    }
    if (slope == -1) {
      return MINUS;
    }
    put(slope);
    return STORED;
  }

  private void put(double value) {
    long bits = Double.doubleToRawLongBits(value);
    code[end++] = (int) bits;
    code[end++] = (int) (bits >>> 32);
  }

  private void reserve(int words) {
    if (end + words > code.length) {
      turnPage(words);
    }
  }

  private void turnPage(int words) {
    if (last > Integer.MAX_VALUE - code.length - Pages.WORDS) {
      throw new IllegalStateException(
          "the tape is full at %d operations on Real; move hot loops into kernels".formatted(last));
    }
    if (end > 0) {
      pages.add(code, end);
      end = 0;
      grown.run();
    }
    if (words > code.length) {
      code = words > Pages.WORDS ? new int[words] : workshop.page();
    }
  }

  /** Names the source line of the results that have none yet. */
  public void label(String site) {
    while (sites.size() <= last) {
      sites.add(site);
    }
  }

  /** Where the next entry goes: the page in the high half, and the word in the low one. */
  public long mark() {
    return (long) pages.count() << 32 | end;
  }

  /** How many results there are. */
  public int results() {
    return last;
  }

  public long bytes() {
    return pages.bytes() + (long) end * Integer.BYTES;
  }

  public void clear() {
    pages.clear();
    sites.clear();
    workshop.giveBack(code);
    code = NO_PAGE;
    end = 0;
    cell = 0;
    last = 0;
  }
}
