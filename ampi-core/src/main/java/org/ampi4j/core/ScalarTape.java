package org.ampi4j.core;

import java.util.ArrayList;
import java.util.List;

/**
 * The operations on {@code Real}s. Entries are numbered 1, 2, 3 and so on, and a number names the
 * entry's result; 0 stands for a constant. Each has a header, and some have numbers as well.
 *
 * <p>An operation on one number needs no entry, because a {@code Real} carries its slope by the
 * last numbered result. The usual slopes of a sum or difference take no room, and recent arguments
 * and near cells fit in the header.
 *
 * <p>The methods for those cases are short, so that the JIT inlines all of a formula. A call that
 * is ever made within it has the JIT spill its numbers and repeat its checks. So a store turns the
 * page when that is half full, a load somewhat later, and an operation only when it must.
 */
public final class ScalarTape {
  // The kind of an entry, in the low three bits of its header. The first three have the distances
  // to both arguments in the header.
  public static final int SUM = 0;
  public static final int DIFFERENCE = 1;

  /** Its numbers are the slopes. A second distance of 0 stands for no argument. */
  public static final int WEIGHTED = 2;

  /** The header has the contents' index, and how far the cell is from the last one. */
  static final int NEAR_LOAD = 3;

  /** As above. The result of the entry before was written. */
  static final int NEAR_STORE = 4;

  /** Its number is the last cell before this one. The header has the contents' index. */
  static final int LOAD = 5;

  /** Its numbers are the slope and result that were written, and then as for a load. */
  static final int STORE = 6;

  /** The rest of the header is one of the three below. */
  static final int OTHER = 7;

  static final int KIND_BITS = 3;
  static final int KIND = (1 << KIND_BITS) - 1;

  /** It has no argument. */
  static final int FRESH = OTHER;

  /** Its numbers are the slopes, and both arguments. */
  static final int FAR = OTHER | 1 << KIND_BITS;

  /** As above, with the tangents of the slopes after the slopes. */
  static final int CURVED = OTHER | 2 << KIND_BITS;

  /** The bits of a distance to an argument. */
  static final int BITS = 12;

  static final int FURTHEST = (1 << BITS) - 1;
  static final int A_SHIFT = Integer.SIZE - 2 * BITS;
  static final int B_SHIFT = Integer.SIZE - BITS;
  static final int INDEX_BITS = 11;
  static final int INDEX = (1 << INDEX_BITS) - 1;
  static final int STEP_SHIFT = KIND_BITS + INDEX_BITS;

  private static final int TURN_AT_STORE = Page.ENTRIES / 2;
  private static final int TURN_AT_LOAD = Page.ENTRIES * 3 / 4;

  final Workshop workshop;
  final Pages pages;
  final Page page;

  /** While numbers are checked: the source line of each result. */
  final List<String> sites = new ArrayList<>();

  /** The cell of the last load or store. */
  int cell;

  private final Runnable grown;

  // The page's arrays, and how much of them is in use.
  private final int[] headers;
  private double[] numbers;
  private int headerCount;
  private int numberCount;

  /** How many entries the pages before it have. */
  private int earlier;

  /** {@code grown} hears of each full page. */
  ScalarTape(Workshop workshop, Runnable grown) {
    this.workshop = workshop;
    this.grown = grown;
    pages = new Pages(workshop.pool);
    page = workshop.page();
    headers = page.headers;
    numbers = page.numbers;
  }

  /** A result that depends on nothing on this tape. */
  public int fresh() {
    open();
    return close(FRESH);
  }

  /**
   * A result with these slopes by two earlier ones.
   *
   * @param kind {@link #WEIGHTED}, or else the {@link #SUM} or {@link #DIFFERENCE} that they make
   */
  public int binary(int kind, int a, double aSlope, int b, double bSlope) {
    int id = earlier + headerCount + 1;
    if (((id - a) | (id - b) | headerCount) > FURTHEST) {
      return far(a, aSlope, b, bSlope);
    }
    if (kind == WEIGHTED) {
      put(aSlope, bSlope);
    }
    headers[headerCount++] = kind | (id - a) << A_SHIFT | (id - b) << B_SHIFT;
    return id;
  }

  private int far(int a, double aSlope, int b, double bSlope) {
    open();
    put(aSlope, bSlope);
    put(arguments(a, b));
    return close(FAR);
  }

  /** Both in the room of one number, which is never a NaN whose bits might change on the way. */
  private static double arguments(int a, int b) {
    return Double.longBitsToDouble((long) a << 31 | b);
  }

  /** As {@link #binary}, at second order, with the tangents of the slopes; {@code b} may be 0. */
  public int curved(int a, double aSlope, double[] aDots, int b, double bSlope, double[] bDots) {
    open();
    page.reserve(numberCount + 2 * aDots.length);
    numbers = page.numbers;
    put(aSlope, bSlope);
    for (int lane = 0; lane < aDots.length; lane++) {
      put(aDots[lane], bDots[lane]);
    }
    put(arguments(a, b));
    return close(CURVED);
  }

  /** A result that is a cell of active contents. */
  public int load(int index, int loaded) {
    if (headerCount >= TURN_AT_LOAD) {
      turn();
    }
    int step = loaded - cell;
    int header = isNear(index, step) ? NEAR_LOAD | step << STEP_SHIFT : anywhere(LOAD);
    cell = loaded;
    return close(header | index << KIND_BITS);
  }

  /** Notes that a cell was overwritten by a number with this slope by the result {@code id}. */
  public void store(int index, int stored, int id, double slope) {
    if (headerCount >= TURN_AT_STORE) {
      turn();
    }
    int step = stored - cell;
    int header = NEAR_STORE | step << STEP_SHIFT;
    int distance = results() + 1 - id;
    if (!isNear(index, step) || id == 0 || distance > FURTHEST) {
      put(slope, id);
      header = anywhere(STORE);
    } else if (distance != 1 || slope != 1) {
      put(slope, 0);
      var _ = close(WEIGHTED | distance << A_SHIFT);
    }
    cell = stored;
    var _ = close(header | index << KIND_BITS);
  }

  private static boolean isNear(int index, int step) {
    return step << STEP_SHIFT >> STEP_SHIFT == step && index < 1 << INDEX_BITS;
  }

  private int anywhere(int kind) {
    numbers[numberCount++] = cell;
    return kind;
  }

  private void put(double number) {
    numbers[numberCount++] = number;
  }

  private void put(double first, double second) {
    numbers[numberCount] = first;
    numbers[numberCount + 1] = second;
    numberCount += 2;
  }

  private void open() {
    if (headerCount == Page.ENTRIES) {
      turn();
    }
  }

  private int close(int header) {
    headers[headerCount] = header;
    return earlier + ++headerCount;
  }

  private void turn() {
    if (results() > Integer.MAX_VALUE - 2 * Page.ENTRIES) {
      throw new IllegalStateException(
          "the tape is full at %d operations on Real; move hot loops into kernels"
              .formatted(results()));
    }
    grown.run();
    flush();
  }

  /** Moves the entries of the page to {@link #pages}. */
  void flush() {
    if (headerCount > 0) {
      pages.add(page, earlier, headerCount, numberCount);
      earlier += headerCount;
      headerCount = 0;
      numberCount = 0;
    }
  }

  /** Names the source line of the results that have none yet. */
  public void label(String site) {
    while (sites.size() <= results()) {
      sites.add(site);
    }
  }

  /** How many entries there are. */
  public int results() {
    return earlier + headerCount;
  }

  public long bytes() {
    return pages.bytes() + (long) headerCount * Integer.BYTES + (long) numberCount * Double.BYTES;
  }

  public void clear() {
    pages.clear();
    sites.clear();
    headerCount = 0;
    numberCount = 0;
    earlier = 0;
    cell = 0;
  }
}
