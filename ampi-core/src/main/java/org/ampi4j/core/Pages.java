package org.ampi4j.core;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.ampi4j.tape.wire.Block;
import org.ampi4j.tape.wire.Pool;

/** The full pages of a {@link ScalarTape}, off the heap. */
final class Pages {
  private static final long HEADER_BYTES = (long) Page.ENTRIES * Integer.BYTES;
  private static final long FIRST_BLOCK = 1 << 18;
  private static final int DOUBLINGS = 7;

  private record Stored(MemorySegment block, long offset, int numbers) {}

  private final Pool pool;
  private final List<Block> blocks = new ArrayList<>();
  private final List<Stored> pages = new ArrayList<>();
  private long offset;
  private long bytes;

  Pages(Pool pool) {
    this.pool = pool;
  }

  long bytes() {
    return bytes;
  }

  void add(Page page, int numbers) {
    long length = HEADER_BYTES + (long) numbers * Double.BYTES;
    if (blocks.isEmpty() || offset + length > blocks.getLast().memory().byteSize()) {
      blocks.add(pool.take(Math.max(length, FIRST_BLOCK << Math.min(blocks.size(), DOUBLINGS))));
      offset = 0;
    }
    MemorySegment block = blocks.getLast().memory();
    MemorySegment.copy(page.headers, 0, block, JAVA_INT, offset, Page.ENTRIES);
    MemorySegment.copy(page.numbers, 0, block, JAVA_DOUBLE, offset + HEADER_BYTES, numbers);
    pages.add(new Stored(block, offset, numbers));
    offset += length;
    bytes += length;
  }

  /** Copies a page, and says how many numbers it has. */
  int read(int index, Page into) {
    Stored page = pages.get(index);
    into.reserve(page.numbers);
    MemorySegment.copy(page.block, JAVA_INT, page.offset, into.headers, 0, Page.ENTRIES);
    MemorySegment.copy(
        page.block, JAVA_DOUBLE, page.offset + HEADER_BYTES, into.numbers, 0, page.numbers);
    return page.numbers;
  }

  void clear() {
    blocks.forEach(Block::release);
    blocks.clear();
    pages.clear();
    bytes = 0;
  }
}
