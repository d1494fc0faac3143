package org.ampi4j.core;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.ampi4j.tape.wire.Block;
import org.ampi4j.tape.wire.Pool;

/** Memory off the heap that is filled from start to end, in blocks that get larger. */
final class Stream {
  private static final long FIRST_BLOCK = 1 << 17;
  private static final int DOUBLINGS = 8;

  private final Pool pool;
  private final long margin;
  private final List<Block> blocks = new ArrayList<>();
  private long offset;

  /** The first {@code margin} bytes of each block are left out. */
  Stream(Pool pool, long margin) {
    this.pool = pool;
    this.margin = margin;
  }

  /** The rest of the last block, which is a new one if fewer than so many bytes were left. */
  MemorySegment room(long bytes) {
    if (blocks.isEmpty() || offset + bytes > blocks.getLast().memory().byteSize()) {
      long usual = FIRST_BLOCK << Math.min(blocks.size(), DOUBLINGS);
      blocks.add(pool.take(Math.max(margin + bytes, usual)));
      offset = margin;
    }
    return blocks.getLast().memory().asSlice(offset);
  }

  /** Says how much of the {@link #room} was used. */
  void advance(long bytes) {
    offset += bytes;
  }

  void clear() {
    blocks.forEach(Block::release);
    blocks.clear();
  }
}
