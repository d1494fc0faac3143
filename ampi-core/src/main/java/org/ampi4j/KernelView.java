package org.ampi4j;

import java.lang.foreign.MemorySegment;
import org.ampi4j.core.Layout;
import org.ampi4j.core.Planes;
import org.ampi4j.kernel.Cells;

/** Where a loop finds an array in each lane of one block, which must outlive the view's use. */
final class KernelView {
  private final long address;
  private final long laneBytes;
  private final long[] strides;

  KernelView(long address, long laneBytes, long[] strides) {
    this.address = address;
    this.laneBytes = laneBytes;
    this.strides = strides;
  }

  /** A view of the block that the planes have now. */
  static KernelView of(Planes planes, Layout layout) {
    MemorySegment first = planes.read(0);
    return new KernelView(
        first.address() + (long) layout.offset() * Double.BYTES,
        first.byteSize(),
        KernelVocabulary.strides(layout));
  }

  Cells lane(int lane) {
    return new Cells(address + lane * laneBytes, strides);
  }
}
