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

import java.util.Objects;
import org.ampi4j.transport.Addresses;
import org.jspecify.annotations.Nullable;

/**
 * Writes entries in the open page of a {@link ScalarTape}; a pen that has no tape is idle. {@link
 * Entries} has the encoding.
 *
 * <p>The methods for operations and cells are short, so that the JIT inlines all of a formula and
 * works out most of its headers beforehand. A call that is ever made within it has the JIT spill
 * its numbers and repeat its checks. So a store turns the page when that is three quarters full, a
 * product later, a load later still, and any other entry only when it must.
 */
public abstract class Pen {
  private static final int TURN_AT_STORE = Pages.ENTRIES * 6 / 8;
  private static final int TURN_AT_PRODUCT = Pages.ENTRIES * 7 / 8;
  private static final int TURN_AT_LOAD = Pages.ENTRIES * 15 / 16;
  private static final int[] NO_PAGE = {};

  @Nullable ScalarTape tape;

  /** Those of the open page. */
  int[] headers = NO_PAGE;

  /** The address of the next number. The page has room for all that its entries can have. */
  long numbers;

  int first;

  /** The number of the next entry. */
  int next;

  /**
   * The entries that a page takes, or 0 if there is no tape. Callers test it themselves: the JIT
   * would count the wrong guesses at a shared test for each use, and soon stop guessing.
   */
  public final int capacity() {
    return headers.length;
  }

  /**
   * The number of the next entry, which an operation reads before it tests anything, and passes as
   * {@code id}. Only then does the JIT see that both ways through a branch have left the same one.
   */
  public final int next() {
    return next;
  }

  /** A result that depends on nothing on this tape. */
  public final int fresh() {
    requireHeader();
    return append(next, SUM);
  }

  /** A result of this kind from two earlier ones; a sum or difference needs no more. */
  public final int binary(int id, int kind, int a, int b) {
    int toA = id - a;
    int toB = id - b;
    return append(
        id,
        (toA | toB) >= Pins.FIRST ? distant(kind, a, b) : kind | toA << A_SHIFT | toB << B_SHIFT);
  }

  /** A result with these slopes by two earlier ones. */
  public final int weighted(int id, int a, double aSlope, int b, double bSlope) {
    var _ = binary(id, WEIGHTED, a, b);
    put(aSlope, bSlope);
    if (next - first >= TURN_AT_PRODUCT) {
      turn();
    }
    return id;
  }

  /** A result with this slope by an earlier one. */
  public final int scaled(int id, int a, double slope) {
    int toA = id - a;
    var _ = append(id, toA >= Pins.FIRST ? distant(SCALED, a, 0) : SCALED | toA << A_SHIFT);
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
        : result < first ? tape().pins.pin(result) : Pins.NONE;
  }

  /** As {@link #weighted}, at second order, with the tangents of the slopes. */
  public final int curved(
      int a, double aSlope, double[] aDots, int b, double bSlope, double[] bDots) {
    requireHeader();
    if (!tape().pages.fits(numbers, 2 * aDots.length)) {
      turn();
      numbers = tape().pages.open(2 * aDots.length);
    }
    put(aSlope, bSlope);
    for (int lane = 0; lane < aDots.length; lane++) {
      put(aDots[lane], bDots[lane]);
    }
    put(Entries.pair(a, b));
    return append(next, CURVED);
  }

  /** A result that is a cell of contents that are {@link Contents#isPlainlyOn} this pen. */
  public final int loadNumbered(Contents from, int cell) {
    if (next - first >= TURN_AT_LOAD) {
      turn();
    }
    return append(next, from.firstLoad + (cell << KIND_BITS));
  }

  /** Notes that such a cell was overwritten by the number with the result {@code id}. */
  public final void storeNumbered(Contents to, int cell, int id) {
    makeLast(id);
    var _ = append(next, to.firstLoad + (cell << KIND_BITS) + STORE - LOAD);
    if (next - first >= TURN_AT_STORE) {
      turn();
    }
  }

  /** A result that is a cell of any active contents. */
  public final int load(Contents from, int cell) {
    return from.firstLoad == 0 ? farCell(LOAD, from, cell) : loadNumbered(from, cell);
  }

  public final void store(Contents to, int cell, int id) {
    if (to.firstLoad == 0) {
      makeLast(id);
      var _ = farCell(STORE, to, cell);
    } else {
      storeNumbered(to, cell, id);
    }
  }

  private void makeLast(int id) {
    if (id != next - 1) {
      var _ = binary(next, SUM, id, 0);
    }
  }

  private int farCell(int kind, Contents contents, int cell) {
    requireHeader();
    put(Entries.pair(contents.index(), cell));
    return append(next, FAR_CELL | kind << KIND_BITS);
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
  private int append(int id, int header) {
    try {
      headers[id - first] = header;
    } catch (ArrayIndexOutOfBoundsException _) {
      turnFor(header);
    }
    next = id + 1;
    return id;
  }

  private void turnFor(int header) {
    turn();
    headers[0] = header;
  }

  private void turn() {
    tape().turn();
  }

  private ScalarTape tape() {
    return Objects.requireNonNull(tape);
  }
}
