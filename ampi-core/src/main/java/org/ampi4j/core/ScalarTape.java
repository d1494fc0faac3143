package org.ampi4j.core;

import java.util.ArrayList;
import java.util.List;

/**
 * The operations on {@code Real}s, which a {@link Pen} writes. Entries are numbered upwards from
 * {@link #START}, and a number names the entry's result; 0 stands for a constant.
 */
public final class ScalarTape {
  /** The number before the first entry's. No entry is near a constant's. */
  static final int START = Entries.FURTHEST;

  final Workshop workshop;
  final Pen pen;
  final Pages pages;
  final CellNumbers cells = new CellNumbers();
  final Pins pins = new Pins();

  /** While numbers are checked: the source line of each result. */
  final List<String> sites = new ArrayList<>();

  private final Runnable grown;

  /** {@code grown} hears of each full page. */
  ScalarTape(Workshop workshop, Pen pen, Runnable grown) {
    this.workshop = workshop;
    this.pen = pen;
    this.grown = grown;
    pages = new Pages(workshop);
    pen.tape = this;
    pen.headers = workshop.page();
    rewind();
  }

  private void rewind() {
    pen.first = START + 1;
    pen.next = pen.first;
    pen.numbers = pages.open(0);
  }

  /** Gives the pen an empty page. */
  void turn() {
    if (pen.next > Integer.MAX_VALUE - 2 * Pages.ENTRIES) {
      throw new IllegalStateException(
          "the tape is full at %d operations on Real; move hot loops into kernels"
              .formatted(entries()));
    }
    grown.run();
    flush();
  }

  /** Moves the entries of the page to {@link #pages}. */
  void flush() {
    if (pen.next > pen.first) {
      pen.numbers = pages.add(pen.headers, pen.first - 1, pen.next - pen.first, pen.numbers, pins);
      pen.first = pen.next;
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
    return pen.next - 1;
  }

  int entries() {
    return last() - START;
  }

  public long bytes() {
    return pages.bytes(pen.numbers) + (long) (pen.next - pen.first) * Integer.BYTES;
  }

  public void clear() {
    pages.clear();
    sites.clear();
    rewind();
    cells.clear();
    var _ = pins.take();
  }

  void close() {
    pages.clear();
    workshop.giveBack(pen.headers);
  }
}
