package org.ampi4j.kernel;

/** The indices from {@code from}, inclusive, to {@code to}, exclusive, along each axis. */
@SuppressWarnings("ArrayRecordComponent") // Made for every call, and never compared.
public record Box(int[] from, int[] to) {
  /** The largest magnitude of a loop index, which leaves room to add a stencil's offsets. */
  public static final int LIMIT = Integer.MAX_VALUE - 1024;

  /** The number of indices along one axis. */
  public long extent(int axis) {
    return Math.max(0, (long) to[axis] - from[axis]);
  }

  /** The number of cells. */
  public long size() {
    long size = 1;
    for (int axis = 0; axis < from.length; axis++) {
      size = Math.multiplyExact(size, extent(axis));
    }
    return size;
  }

  /** This box with other bounds along one axis. */
  Box with(int axis, int first, int end) {
    Box box = new Box(from.clone(), to.clone());
    box.from[axis] = first;
    box.to[axis] = end;
    return box;
  }
}
