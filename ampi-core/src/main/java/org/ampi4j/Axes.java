package org.ampi4j;

import java.util.Objects;
import org.ampi4j.core.Layout;
import org.jspecify.annotations.Nullable;

/**
 * Finds the cell of a {@link RealArray} by its indices. As its base class, with the layout's axes
 * in fields, it reads no other object for that.
 */
abstract class Axes {
  final Layout layout;

  private final int dimensions;
  private final int offset;

  // An axis that the array lacks has the extent 0, so every index is outside it.
  private final int extentK;
  private final int extentJ;
  private final int extentI;
  private final int strideK;
  private final int strideJ;
  private final int strideI;

  /** The first extent if there are two, and else 0. */
  private final int rows;

  private final int @Nullable [] listed;

  Axes(Layout layout) {
    this.layout = layout;
    dimensions = layout.dimensions();
    int last = dimensions - 1;
    offset = layout.offset();
    extentK = last < 2 ? 0 : layout.extent(last - 2);
    extentJ = last < 1 ? 0 : layout.extent(last - 1);
    extentI = layout.extent(last);
    strideK = last < 2 ? 0 : layout.stride(last - 2);
    strideJ = last < 1 ? 0 : layout.stride(last - 1);
    strideI = layout.stride(last);
    rows = dimensions == 2 ? extentJ : 0;
    listed = layout.cells();
  }

  final int cell(int i) {
    if (dimensions != 1) {
      refuse(i);
    }
    Objects.checkIndex(i, extentI);
    return listed == null ? offset + i * strideI : listed[i];
  }

  final int cell(int j, int i) {
    if (isOutside(j, rows) || isOutside(i, extentI)) {
      refuse(j, i);
    }
    return offset + j * strideJ + i * strideI;
  }

  final int cell(int k, int j, int i) {
    if (isOutside(k, extentK) || isOutside(j, extentJ) || isOutside(i, extentI)) {
      refuse(k, j, i);
    }
    return offset + k * strideK + j * strideJ + i * strideI;
  }

  private static boolean isOutside(int index, int extent) {
    return Integer.compareUnsigned(index, extent) >= 0;
  }

  private void refuse(int... indices) {
    layout.requireDimensions(indices.length);
    for (int axis = 0; axis < indices.length; axis++) {
      Objects.checkIndex(indices[axis], layout.extent(axis));
    }
  }
}
