package org.ampi4j.reverse;

import org.ampi4j.tape.schedule.Schedule.Slot;
import org.ampi4j.tape.wire.Block;
import org.ampi4j.tape.wire.Sums;
import org.jspecify.annotations.Nullable;

/** The adjoints of a schedule's slots. Equal ones share a block, and zero ones have none. */
final class SlotAdjoints {
  private final @Nullable Block[] blocks;
  private final Reverse sweep;

  SlotAdjoints(int slots, Reverse sweep) {
    blocks = new Block[slots];
    this.sweep = sweep;
  }

  /** A block of the right size, with arbitrary contents. */
  Block room(Slot slot) {
    return sweep.owner.pool().take(sweep.bytes(slot.actives()));
  }

  /** Hands over a slot's adjoint, which is complete. */
  Block remove(Slot slot) {
    Block block = blocks[slot.index()];
    blocks[slot.index()] = null;
    return block != null ? block : sweep.owner.pool().zeros(sweep.bytes(slot.actives()));
  }

  /** Adds {@code more} to a slot's adjoint, and takes over the caller's hold on it. */
  void add(Slot slot, Block more) {
    Block before = blocks[slot.index()];
    if (before == null) {
      blocks[slot.index()] = more;
      return;
    }
    Block sum =
        !more.isShared() ? more.retain() : !before.isShared() ? before.retain() : room(slot);
    Sums.add(before.memory(), more.memory(), sum.memory());
    before.release();
    more.release();
    blocks[slot.index()] = sum;
  }
}
