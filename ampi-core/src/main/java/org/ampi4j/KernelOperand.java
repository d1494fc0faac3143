package org.ampi4j;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.ampi4j.core.Contents;
import org.ampi4j.core.Layout;
import org.ampi4j.core.Planes;
import org.ampi4j.core.Recording;
import org.ampi4j.core.Strip;
import org.ampi4j.kernel.Box;
import org.ampi4j.kernel.Plane;
import org.ampi4j.tape.wire.Block;
import org.jspecify.annotations.Nullable;

/** One array of one call of a kernel: its planes, and how they are kept for the reverse sweep. */
final class KernelOperand {
  /** A footprint is copied if the storage, which the next write would copy, is this much larger. */
  private static final int SMALL_FOOTPRINT = 4;

  final RealArray array;
  final Contents contents;
  final Layout layout;

  /** A plane that has moved to a fresh block, with the part that the kernel fills there. */
  private record Move(MemorySegment old, MemorySegment fresh, Layout written) {
    void copyGaps() {
      int last = written.dimensions() - 1;
      int axes = written.stride(last) == 1 ? last : last + 1;
      int run = axes == last ? written.extent(last) : 1;
      int rows = axes == 0 ? 1 : written.extent(axes - 1);
      int stride = axes == 0 ? 0 : written.stride(axes - 1);
      long done = 0;
      for (int position = 0; position < written.length(); position += rows * run) {
        long start = written.cellAt(position);
        for (int row = 0; row < rows; row++, start += stride) {
          copy(done, start);
          done = start + run;
        }
      }
      copy(done, old.byteSize() / Double.BYTES);
    }

    void copy(long from, long to) {
      MemorySegment.copy(
          old, from * Double.BYTES, fresh, from * Double.BYTES, (to - from) * Double.BYTES);
    }
  }

  private final List<Move> moves = new ArrayList<>(0);

  KernelOperand(RealArray array) {
    this.array = array;
    this.contents = array.storage.contents();
    this.layout = KernelVocabulary.addressed(array);
  }

  Planes planes(Plane plane) {
    return plane == Plane.VALUE ? contents.values() : contents.tangents();
  }

  KernelView view(Plane plane) {
    return KernelView.of(planes(plane), layout);
  }

  /** The part of the array with the indices in a box. */
  Layout part(Box box) {
    return part(layout, box);
  }

  static Layout part(Layout whole, Box box) {
    Layout part = whole;
    for (int axis = 0; axis < box.from().length; axis++) {
      part = part.narrow(axis, box.from()[axis], Math.max(box.from()[axis], box.to()[axis]));
    }
    return part;
  }

  /** Tells the windows on the array of the kernel's reads or writes. */
  void touch(List<Box> boxes, boolean write) {
    boxes.forEach(box -> contents.touch(Strip.of(part(box)), write));
  }

  /** Has the tape hold a footprint of the values or tangents as they are now. */
  KernelView keep(Plane plane, Box footprint, Recording tape) {
    Planes planes = planes(plane);
    Layout part = part(footprint);
    boolean small = (long) part.length() * SMALL_FOOTPRINT < contents.cells();
    if (!KernelVocabulary.isPinned(array.storage) && (planes.isFrozen() || !small)) {
      var _ = planes.freeze(tape);
      return view(plane);
    }
    long bytes = (long) part.length() * Double.BYTES;
    Block copy = array.storage.owner.rank.pool().take(bytes * planes.lanes());
    tape.keep(copy).release();
    for (int lane = 0; lane < planes.lanes(); lane++) {
      Strip.of(part).read(planes.read(lane), copy.memory().asSlice(lane * bytes, bytes));
    }
    long[] strides = KernelVocabulary.strides(Layout.of(part.shape()));
    long origin = copy.memory().address();
    for (int axis = 0; axis < footprint.from().length; axis++) {
      origin -= footprint.from()[axis] * strides[axis] * Double.BYTES;
    }
    return new KernelView(origin, bytes, strides);
  }

  /**
   * Leaves a frozen block to its tape, so that the planes can be written; the loop reads the old
   * block. Given the only box that the kernel writes in the storage, and writes in full, nothing is
   * copied until {@link #complete}.
   */
  void thaw(Plane plane, @Nullable Box overwritten) {
    Planes planes = planes(plane);
    MemorySegment block = planes.moveOut().memory();
    for (int lane = 0; lane < planes.lanes(); lane++) {
      MemorySegment fresh = planes.read(lane);
      MemorySegment old = block.asSlice(lane * fresh.byteSize(), fresh.byteSize());
      if (overwritten == null) {
        fresh.copyFrom(old);
      } else {
        moves.add(new Move(old, fresh, part(overwritten)));
      }
    }
  }

  /** Copies the cells that the kernel has not written, while their neighbours are in the cache. */
  void complete() {
    moves.forEach(Move::copyGaps);
  }

  /** After a kernel has failed, leaves no cell without a number. */
  void recover() {
    moves.forEach(move -> move.copy(0, contents.cells()));
  }
}
