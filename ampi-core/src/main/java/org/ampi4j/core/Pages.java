package org.ampi4j.core;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.ampi4j.tape.wire.Block;
import org.ampi4j.tape.wire.Pool;

/** The finished pages of a {@link ScalarTape}, off the heap. */
final class Pages {
  private static final long FIRST_BLOCK = 1 << 16;
  private static final int DOUBLINGS = 9;

  /** A sweep reads so far before the first header, and ignores what it finds. */
  private static final long MARGIN = (long) Formula.LONGEST * Integer.BYTES;

  /**
   * @param earlier how many entries come before it
   * @param headers the address of its headers, which is also where its numbers end
   */
  record Stored(int earlier, long headers) {}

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

  void add(Page page, int earlier, int headers, int numbers) {
    long numberBytes = (long) numbers * Double.BYTES;
    long length = numberBytes + Math.ceilDiv(headers, 2) * 2L * Integer.BYTES;
    if (blocks.isEmpty() || offset + length > blocks.getLast().memory().byteSize()) {
      blocks.add(
          pool.take(Math.max(MARGIN + length, FIRST_BLOCK << Math.min(blocks.size(), DOUBLINGS))));
      offset = MARGIN;
    }
    MemorySegment block = blocks.getLast().memory();
    MemorySegment.copy(page.numbers, 0, block, JAVA_DOUBLE, offset, numbers);
    MemorySegment.copy(page.headers, 0, block, JAVA_INT, offset + numberBytes, headers);
    pages.add(new Stored(earlier, block.address() + offset + numberBytes));
    offset += length;
    bytes += numberBytes + (long) headers * Integer.BYTES;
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
