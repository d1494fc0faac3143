package org.ampi4j.tape.wire;

import java.lang.foreign.MemorySegment;

/** Memory from a {@link Pool}, which gets it back when its last holder releases it. */
public final class Block {
  private final Pool pool;
  private final Slab slab;
  private final int piece;
  private final MemorySegment memory;
  private int holders = 1;

  Block(Pool pool, Slab slab, long bytes) {
    this.pool = pool;
    this.slab = slab;
    piece = slab.take();
    memory = slab.part(piece, bytes);
  }

  public MemorySegment memory() {
    return memory;
  }

  /** Adds a holder. */
  public Block retain() {
    holders++;
    return this;
  }

  /** Whether it has another holder, and so must not be changed. */
  public boolean isShared() {
    return holders > 1;
  }

  public void release() {
    if (holders == 0) {
      throw new IllegalStateException("a block was released twice");
    }
    if (--holders == 0) {
      pool.giveBack(slab, piece);
    }
  }
}
