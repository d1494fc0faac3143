package org.ampi4j.core;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.ampi4j.tape.wire.Block;
import org.ampi4j.tape.wire.Pool;

/**
 * The full pages of a {@link ScalarTape}, off the heap. A page is written and read in an array that
 * stays in the cache, and moves here in one copy.
 */
final class Pages {
  static final int WORDS = 1 << 12;

  private static final long FIRST_BLOCK = 1 << 18;
  private static final int DOUBLINGS = 7;

  private record Page(MemorySegment block, int offset, int words) {}

  private final Pool pool;
  private final List<Block> blocks = new ArrayList<>();
  private final List<Page> pages = new ArrayList<>();
  private int offset;
  private long bytes;

  Pages(Pool pool) {
    this.pool = pool;
  }

  int count() {
    return pages.size();
  }

  long bytes() {
    return bytes;
  }

  void add(int[] page, int words) {
    int length = words * Integer.BYTES;
    if (blocks.isEmpty() || offset + (long) length > blocks.getLast().memory().byteSize()) {
      blocks.add(pool.take(FIRST_BLOCK << Math.min(blocks.size(), DOUBLINGS)));
      offset = 0;
    }
    MemorySegment block = blocks.getLast().memory();
    MemorySegment.copy(page, 0, block, JAVA_INT, offset, words);
    pages.add(new Page(block, offset, words));
    offset += length;
    bytes += length;
  }

  /** Copies a page, and gives its number of words. */
  int read(int index, int[] into) {
    Page page = pages.get(index);
    MemorySegment.copy(page.block, JAVA_INT, page.offset, into, 0, page.words);
    return page.words;
  }

  void clear() {
    blocks.forEach(Block::release);
    blocks.clear();
    pages.clear();
    bytes = 0;
  }
}
