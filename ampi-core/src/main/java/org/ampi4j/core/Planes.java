package org.ampi4j.core;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import org.ampi4j.tape.record.Recorder;
import org.ampi4j.tape.wire.Block;
import org.ampi4j.tape.wire.Pool;
import org.ampi4j.transport.Addresses;

/**
 * A storage's values, tangents or adjoints: one plane of doubles for each lane, in one block. A
 * tape that needs them as they are shares the block, and the next writer then moves to a fresh one.
 */
public sealed class Planes permits Contents {
  final Pool pool;
  private final long planeBytes;
  private final int lanes;
  private Block block;
  private long address;

  /** Whether the block may have another holder. Every hold on it starts in this class. */
  private boolean lent;

  private int pins;
  private boolean released;

  /** Planes of zeros or, unless {@code zeroed}, of arbitrary contents. */
  public Planes(Pool pool, int cells, int lanes, boolean zeroed) {
    this.pool = pool;
    this.lanes = lanes;
    planeBytes = (long) cells * Double.BYTES;
    block = zeroed ? pool.zeros(planeBytes * lanes) : pool.take(planeBytes * lanes);
    address = block.memory().address();
  }

  /** Planes that take over a hold on a block. */
  public Planes(Pool pool, int cells, int lanes, Block block) {
    this.pool = pool;
    this.lanes = lanes;
    this.block = block;
    lent = true;
    address = block.memory().address();
    planeBytes = (long) cells * Double.BYTES;
  }

  private void moveTo(Block other) {
    block = other;
    address = other.memory().address();
  }

  /** Whether the numbers are still in this block. */
  public boolean isIn(Block held) {
    return block.equals(held);
  }

  private Block lend() {
    lent = true;
    return block.retain();
  }

  /** A hold on the numbers as they are now. The next writer moves on, unless they are pinned. */
  public Block hold() {
    if (pins == 0) {
      return lend();
    }
    Block copy = pool.take(planeBytes * lanes);
    copy.memory().copyFrom(block.memory());
    return copy;
  }

  /** Keeps the planes alive, and in a block of their own, until {@link #unpin}. */
  public void pin() {
    var _ = write(0);
    pins++;
  }

  public void unpin() {
    if (--pins == 0 && released) {
      block.release();
    }
  }

  /** Takes over a hold on a block, in place of the present one. */
  public void replace(Block other) {
    if (pins > 0) {
      block.memory().copyFrom(other.memory());
      other.release();
    } else {
      block.release();
      moveTo(other);
      lent = true;
    }
  }

  /** Writes only the numbers in which two blocks differ, and takes over a hold on each. */
  public void merge(Block before, Block after) {
    var _ = write(0);
    for (long at = 0; at < planeBytes * lanes; at += Double.BYTES) {
      long bits = after.memory().get(JAVA_LONG, at);
      if (bits != before.memory().get(JAVA_LONG, at)) {
        block.memory().set(JAVA_LONG, at, bits);
      }
    }
    before.release();
    after.release();
  }

  public int lanes() {
    return lanes;
  }

  /** A plane, to read. */
  public MemorySegment read(int lane) {
    return lanes == 1 ? block.memory() : block.memory().asSlice(lane * planeBytes, planeBytes);
  }

  /** A plane, to change. Planes that were obtained earlier may no longer be current. */
  public MemorySegment write(int lane) {
    thaw();
    return read(lane);
  }

  private void thaw() {
    if (block.isShared()) {
      Block old = moveOut();
      block.memory().copyFrom(old.memory());
    }
    lent = false;
  }

  /** A cell of the first plane, unchecked. */
  public double get(int cell) {
    return Addresses.getCell(address, cell);
  }

  /** Changes a cell of the first plane, unchecked. */
  public void set(int cell, double value) {
    if (lent) {
      thaw();
    }
    Addresses.setCell(address, cell, value);
  }

  /** Whether a tape holds the block. */
  public boolean isFrozen() {
    return block.isShared();
  }

  /** Has {@code tape} hold all planes as they are now, and gives their memory. */
  public MemorySegment freeze(Recorder tape) {
    if (pins > 0) {
      Block copy = tape.keep(hold());
      copy.release();
      return copy.memory();
    }
    // Another holder has paid for a shared block, but may let go of it before the tape does.
    tape.keep(block.isShared() ? 0 : block.memory().byteSize(), lend()::release);
    return block.memory();
  }

  /** Leaves a frozen block to the tape, and returns it; the caller fills the fresh one. */
  public Block moveOut() {
    Block old = block;
    moveTo(pool.take(planeBytes * lanes));
    old.release();
    return old;
  }

  boolean isReleased() {
    return released;
  }

  public void release() {
    released = true;
    if (pins == 0) {
      block.release();
    }
  }
}
