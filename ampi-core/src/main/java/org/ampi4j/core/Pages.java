package org.ampi4j.core;

import static org.ampi4j.tape.wire.Pool.CACHE_LINE;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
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

  // The words of a page in the directory.
  private static final int EARLIER = 0;
  private static final int HEADERS = 1;
  private static final int NUMBERS = 2;
  private static final int WORDS = 3;

  private final Workshop workshop;
  private final Stream headers;
  private final Stream numbers;
  private final List<int @Nullable []> pinned = new ArrayList<>();

  /** An object for each page would be copied by every collection, and miss the cache in a sweep. */
  private long[] directory = new long[WORDS];

  private long bytes;

  // The room for the numbers of the open page.
  private long start;
  private long end;

  Pages(Workshop workshop) {
    this.workshop = workshop;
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

  /** Finishes the open page, and {@link #open}s the next. If memory is refused, it stays open. */
  long add(int[] page, int earlier, int count, long numbersEnd, Pins pins) {
    long headerBytes = (long) count * Integer.BYTES;
    MemorySegment from = MemorySegment.ofArray(page).asSlice(0, inLines(headerBytes));
    MemorySegment to = headers.room(from.byteSize()).asSlice(0, from.byteSize());
    numbers.advance(numbersEnd - start);
    bytes = bytes(numbersEnd);
    start = numbersEnd;
    long next = open(0);
    if (bytes > CACHED && workshop.hasMachineCode()) {
      Streaming.copy(from, to);
    } else {
      to.copyFrom(from);
    }
    headers.advance(to.byteSize());
    int place = WORDS * size();
    if (place == directory.length) {
      directory = Arrays.copyOf(directory, 2 * place);
    }
    directory[place + EARLIER] = earlier;
    directory[place + HEADERS] = to.address();
    directory[place + NUMBERS] = numbersEnd;
    pinned.add(pins.take());
    bytes += headerBytes;
    return next;
  }

  private static long inLines(long bytes) {
    return (bytes + CACHE_LINE - 1) & -CACHE_LINE;
  }

  int size() {
    return pinned.size();
  }

  /** The last entry before a page. */
  int earlier(int page) {
    return (int) directory[WORDS * page + EARLIER];
  }

  /** The address of its headers. */
  long headers(int page) {
    return directory[WORDS * page + HEADERS];
  }

  /** The address at which its numbers end. */
  long numbersEnd(int page) {
    return directory[WORDS * page + NUMBERS];
  }

  /** The results at its {@link Pins}. */
  int @Nullable [] pinned(int page) {
    return pinned.get(page);
  }

  void clear() {
    headers.clear();
    numbers.clear();
    pinned.clear();
    bytes = 0;
  }
}
