package org.ampi4j.core;

import static org.ampi4j.tape.wire.Pool.CACHE_LINE;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.ampi4j.tape.wire.Block;
import org.jspecify.annotations.Nullable;

/**
 * The pages of a {@link ScalarTape}, off the heap. Numbers are written in place, and headers when
 * their page is finished.
 */
final class Pages {
  static final int ENTRIES = Entries.FURTHEST + 1;

  /** The most numbers that an entry has, but at second order. */
  private static final int MOST_NUMBERS = 3;

  private static final long USUAL_ROOM = (long) MOST_NUMBERS * ENTRIES * Double.BYTES;

  /** A sweep reads so far before the first header, and ignores what it finds. */
  private static final long MARGIN = (long) Formula.LONGEST * Integer.BYTES;

  /** A tape that is longer will have left the cache when it is read. */
  private static final long CACHED = 1 << 23;

  /** Fewer headers are not worth a call of machine code. */
  private static final long STREAMED = 1 << 11;

  final Stretches stretches = new Stretches();

  private final Workshop workshop;
  private final Stream headers;
  private final Stream numbers;
  private final Cycles cycles;
  private @Nullable Block spare;

  private long bytes;

  // The room for the numbers of the open page.
  private long start;
  private long end;

  Pages(Workshop workshop) {
    this.workshop = workshop;
    cycles = new Cycles(workshop, stretches);
    headers = new Stream(workshop.pool, inLines(MARGIN));
    numbers = new Stream(workshop.pool, 0);
  }

  /** Their memory, if the numbers of the open page end at this address. */
  long bytes(long numbersEnd) {
    return bytes + numbersEnd - start;
  }

  /**
   * Opens a page, and gives the address for its numbers. There is room for those of ordinary
   * entries, and for so many more.
   */
  long open(int more) {
    MemorySegment room = numbers.room(USUAL_ROOM + (long) more * Double.BYTES);
    start = room.address();
    end = start + room.byteSize();
    return start;
  }

  /** Whether so many numbers fit at an address in the open page, with those of ordinary entries. */
  boolean fits(long address, int more) {
    return address + USUAL_ROOM + (long) more * Double.BYTES <= end;
  }

  /**
   * Finishes the open page, whose headers it rearranges, and {@link #open}s the next. If memory is
   * refused, it stays open.
   */
  long add(int[] page, int earlier, int count, long numbersEnd, Pins pins) {
    MemorySegment room = headers.room(inLines((long) count * Integer.BYTES));
    int last = stretches.size() - 1;
    boolean adjacent = last >= 0 && stretches.numbersEnd(last) == start;
    numbers.advance(numbersEnd - start);
    bytes = bytes(numbersEnd);
    start = numbersEnd;
    long next = open(0);
    int[] pinned = pins.take();
    if (adjacent) {
      stretches.endNumbers(0);
    }
    boolean joined = adjacent && Arrays.equals(pinned, stretches.pinned(last));
    long headerBytes =
        (long) cycles.pack(page, earlier, count, joined, room.address(), pinned) * Integer.BYTES;
    stretches.endNumbers(numbersEnd);
    if (headerBytes > 0) {
      keep(MemorySegment.ofArray(page).asSlice(0, inLines(headerBytes)), room);
      bytes += headerBytes;
    }
    return next;
  }

  private void keep(MemorySegment from, MemorySegment room) {
    if (bytes > CACHED && from.byteSize() >= STREAMED && workshop.hasMachineCode()) {
      Streaming.copy(from, room);
    } else {
      room.copyFrom(from);
    }
    headers.advance(from.byteSize());
  }

  private static long inLines(long bytes) {
    return (bytes + CACHE_LINE - 1) & -CACHE_LINE;
  }

  /** The address of room for the headers of a page and a round, which the sweep may use. */
  long spare() {
    if (spare == null) {
      spare = workshop.pool.take(MARGIN + (long) (ENTRIES + Cycles.LONGEST) * Integer.BYTES);
    }
    return spare.memory().address() + MARGIN;
  }

  void clear() {
    headers.clear();
    numbers.clear();
    stretches.clear();
    cycles.clear();
    if (spare != null) {
      spare.release();
      spare = null;
    }
    bytes = 0;
  }
}
