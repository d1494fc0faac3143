package org.ampi4j.core;

import static org.ampi4j.core.Entries.A_SHIFT;
import static org.ampi4j.core.Entries.B_SHIFT;
import static org.ampi4j.core.Entries.CURVED;
import static org.ampi4j.core.Entries.FAR;
import static org.ampi4j.core.Entries.FAR_CELL;
import static org.ampi4j.core.Entries.FURTHEST;
import static org.ampi4j.core.Entries.KIND_BITS;
import static org.ampi4j.core.Entries.LOAD;
import static org.ampi4j.core.Entries.SCALED;
import static org.ampi4j.core.Entries.STORE;
import static org.ampi4j.core.Entries.SUM;
import static org.ampi4j.core.Entries.WEIGHTED;

import java.util.ArrayList;
import java.util.List;
import org.ampi4j.transport.Addresses;

/**
 * The operations on {@code Real}s. Entries are numbered upwards from {@link #START}, and a number
 * names the entry's result; 0 stands for a constant. {@link Entries} has the encoding.
 *
 * <p>The methods for operations and cells are short, so that the JIT inlines all of a formula and
 * works out most of its headers beforehand. A call that is ever made within it has the JIT spill
 * its numbers and repeat its checks. So a store turns the page when that is half full, a product
 * later, a load later still, and any other entry only when it must.
 */
public final class ScalarTape {
  /** The number before the first entry's. No entry is near a constant's. */
  static final int START = FURTHEST;

  private static final int TURN_AT_STORE = Pages.ENTRIES / 2;
  private static final int TURN_AT_PRODUCT = Pages.ENTRIES * 3 / 4;
  private static final int TURN_AT_LOAD = Pages.ENTRIES * 7 / 8;

  final Workshop workshop;
  final Pages pages;
  final CellNumbers cells = new CellNumbers();

  /** While numbers are checked: the source line of each result. */
  final List<String> sites = new ArrayList<>();

  private final Runnable grown;
  private final Pins pins = new Pins();

  /** Those of the open page. */
  private final int[] headers;

  /** The address of the next number. The page has room for all that its entries can have. */
  private long numbers;

  /** The number of the page's first entry. */
  private int first = START + 1;

  /** The number of the next entry. */
  private int next = first;

  /** {@code grown} hears of each full page. */
  ScalarTape(Workshop workshop, Runnable grown) {
    this.workshop = workshop;
    this.grown = grown;
    pages = new Pages(workshop);
    headers = workshop.page();
    numbers = pages.open(0);
  }

  /** A result that depends on nothing on this tape. */
  public int fresh() {
    requireHeader();
    return append(SUM);
  }

  /** A result of this kind from two earlier ones; a sum or difference needs no more. */
  public int binary(int kind, int a, int b) {
    int toA = next - a;
    int toB = next - b;
    return append(
        (toA | toB) >= Pins.FIRST ? distant(kind, a, b) : kind | toA << A_SHIFT | toB << B_SHIFT);
  }

  /** A result with these slopes by two earlier ones. */
  public int weighted(int a, double aSlope, int b, double bSlope) {
    if (next - first >= TURN_AT_PRODUCT) {
      turn();
    }
    int id = binary(WEIGHTED, a, b);
    put(aSlope, bSlope);
    return id;
  }

  /** A result with this slope by an earlier one. */
  public int scaled(int a, double slope) {
    int toA = next - a;
    int id = append(toA >= Pins.FIRST ? distant(SCALED, a, 0) : SCALED | toA << A_SHIFT);
    put(slope);
    return id;
  }

  /** The header of the next entry, which has a far argument or a constant one. */
  private int distant(int kind, int a, int b) {
    requireHeader();
    int toA = distance(a);
    int toB = distance(b);
    if ((toA | toB) <= FURTHEST) {
      return kind | toA << A_SHIFT | toB << B_SHIFT;
    }
    put(Entries.pair(a, b));
    return FAR | kind << KIND_BITS;
  }

  private int distance(int result) {
    if (result == 0) {
      return 0;
    }
    return next - result < Pins.FIRST
        ? next - result
        : result < first ? pins.pin(result) : Pins.NONE;
  }

  /** As {@link #weighted}, at second order, with the tangents of the slopes. */
  public int curved(int a, double aSlope, double[] aDots, int b, double bSlope, double[] bDots) {
    requireHeader();
    if (!pages.fits(numbers, 2 * aDots.length)) {
      turn();
      numbers = pages.open(2 * aDots.length);
    }
    put(aSlope, bSlope);
    for (int lane = 0; lane < aDots.length; lane++) {
      put(aDots[lane], bDots[lane]);
    }
    put(Entries.pair(a, b));
    return append(CURVED);
  }

  /** A result that is a cell of contents that are {@link Contents#isPlainlyOn} this tape. */
  public int loadNumbered(Contents from, int cell) {
    if (next - first >= TURN_AT_LOAD) {
      turn();
    }
    return append(from.firstLoad + (cell << KIND_BITS));
  }

  /** Notes that such a cell was overwritten by the number with the result {@code id}. */
  public void storeNumbered(Contents to, int cell, int id) {
    makeLast(id);
    var _ = append(to.firstLoad + (cell << KIND_BITS) + STORE - LOAD);
    if (next - first >= TURN_AT_STORE) {
      turn();
    }
  }

  /** A result that is a cell of any active contents. */
  public int load(Contents from, int cell) {
    return from.firstLoad == 0 ? farCell(LOAD, from, cell) : loadNumbered(from, cell);
  }

  public void store(Contents to, int cell, int id) {
    if (to.firstLoad == 0) {
      makeLast(id);
      var _ = farCell(STORE, to, cell);
    } else {
      storeNumbered(to, cell, id);
    }
  }

  private void makeLast(int id) {
    if (id != next - 1) {
      var _ = binary(SUM, id, 0);
    }
  }

  private int farCell(int kind, Contents contents, int cell) {
    requireHeader();
    put(Entries.pair(contents.index(), cell));
    return append(FAR_CELL | kind << KIND_BITS);
  }

  private void put(double number) {
    long at = numbers;
    Addresses.setCell(at, 0, number);
    numbers = at + Double.BYTES;
  }

  private void put(double one, double two) {
    long at = numbers;
    Addresses.setCell(at, 0, one);
    Addresses.setCell(at, 1, two);
    numbers = at + 2 * Double.BYTES;
  }

  /** For an entry that adds to the page before its header, which must be on the same one. */
  private void requireHeader() {
    if (next - first == headers.length) {
      turn();
    }
  }

  /**
   * The JIT makes one check of the array's bounds for many entries, but a test of ours for each.
   */
  private int append(int header) {
    try {
      headers[next - first] = header;
    } catch (ArrayIndexOutOfBoundsException _) {
      turnFor(header);
    }
    return next++;
  }

  private void turnFor(int header) {
    turn();
    headers[0] = header;
  }

  private void turn() {
    if (next > Integer.MAX_VALUE - 2 * Pages.ENTRIES) {
      throw new IllegalStateException(
          "the tape is full at %d operations on Real; move hot loops into kernels"
              .formatted(entries()));
    }
    grown.run();
    flush();
  }

  /** Moves the entries of the page to {@link #pages}. */
  void flush() {
    if (next > first) {
      numbers = pages.add(headers, first - 1, next - first, numbers, pins);
      first = next;
    }
  }

  /** Names the source line of the results that have none yet. */
  public void label(String site) {
    while (sites.size() < entries()) {
      sites.add(site);
    }
  }

  /** The number of the last entry. */
  public int last() {
    return next - 1;
  }

  int entries() {
    return last() - START;
  }

  public long bytes() {
    return pages.bytes(numbers) + (long) (next - first) * Integer.BYTES;
  }

  public void clear() {
    pages.clear();
    sites.clear();
    first = START + 1;
    next = first;
    numbers = pages.open(0);
    cells.clear();
    var _ = pins.take();
  }

  void close() {
    pages.clear();
    workshop.giveBack(headers);
  }
}
