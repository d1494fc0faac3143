package org.ampi4j.core;

import static org.ampi4j.tape.wire.Pool.CACHE_LINE;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.ampi4j.tape.wire.Block;
import org.jspecify.annotations.Nullable;

/** The finished pages of a {@link ScalarTape}, off the heap. */
final class Pages {
  private static final long FIRST_BLOCK = 1 << 16;
  private static final int DOUBLINGS = 9;

  /** A sweep reads so far before the first header, and ignores what it finds. */
  private static final long MARGIN = (long) Formula.LONGEST * Integer.BYTES;

  /** A tape that is longer will have left the cache when it is read. */
  private static final long CACHED = 1 << 23;

  /**
   * @param earlier how many entries come before it
   * @param headers the address of its headers
   * @param numbers the address at which its numbers end
   * @param pinned the results at its {@link Pins}
   */
  @SuppressWarnings("ArrayRecordComponent") // pages are never compared
  record Stored(int earlier, long headers, long numbers, int @Nullable [] pinned) {}

  private final Workshop workshop;
  private final List<Block> blocks = new ArrayList<>();
  private final List<Stored> pages = new ArrayList<>();
  private long offset;
  private long bytes;

  Pages(Workshop workshop) {
    this.workshop = workshop;
  }

  long bytes() {
    return bytes;
  }

  void add(Page page, int earlier, int headers, int numbers, int @Nullable [] pinned) {
    long numberBytes = (long) numbers * Double.BYTES;
    long headerBytes = (long) headers * Integer.BYTES;
    long length = inLines(numberBytes) + inLines(headerBytes);
    if (blocks.isEmpty() || offset + length > blocks.getLast().memory().byteSize()) {
      long usual = FIRST_BLOCK << Math.min(blocks.size(), DOUBLINGS);
      blocks.add(workshop.pool.take(Math.max(inLines(MARGIN) + length, usual)));
      offset = inLines(MARGIN);
    }
    long numbersEnd = append(MemorySegment.ofArray(page.numbers), numberBytes) + numberBytes;
    long firstHeader = append(MemorySegment.ofArray(page.headers), headerBytes);
    pages.add(new Stored(earlier, firstHeader, numbersEnd, pinned));
    bytes += numberBytes + headerBytes;
  }

  /** Stores the start of an array in whole lines, and gives their address. */
  private long append(MemorySegment array, long length) {
    MemorySegment from = array.asSlice(0, inLines(length));
    MemorySegment to = blocks.getLast().memory().asSlice(offset, from.byteSize());
    if (bytes > CACHED && workshop.hasMachineCode()) {
      Streaming.copy(from, to);
    } else {
      to.copyFrom(from);
    }
    offset += to.byteSize();
    return to.address();
  }

  private static long inLines(long bytes) {
    return (bytes + CACHE_LINE - 1) & -CACHE_LINE;
  }

  int size() {
    return pages.size();
  }

  Stored get(int index) {
    return pages.get(index);
  }

  void clear() {
    blocks.forEach(Block::release);
    blocks.clear();
    pages.clear();
    bytes = 0;
  }
}
