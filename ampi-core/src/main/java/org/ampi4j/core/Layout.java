package org.ampi4j.core;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Which cells of a storage an array shows: a strided box, or a list. A position counts the array's
 * own entries in row-major order; a cell is an index into the storage.
 */
public final class Layout {
  /**
   * Takes {@code length} entries from {@code position} on, whose cells are {@code stride} apart.
   */
  @FunctionalInterface
  public interface RunVisitor {
    void visit(int cell, int stride, int length, int position);
  }

  private final int offset;
  private final int[] extents;
  private final int[] strides;
  private final int @Nullable [] cells;
  private final int length;
  private final boolean contiguous;
  private @Nullable Boolean distinct;
  private @Nullable Strip strip;

  private Layout(int offset, int[] extents, int[] strides, int @Nullable [] cells) {
    this.offset = offset;
    this.extents = extents;
    this.strides = strides;
    this.cells = cells;
    int size = 1;
    boolean packed = cells == null;
    for (int axis = extents.length - 1; axis >= 0; axis--) {
      packed &= extents[axis] == 1 || strides[axis] == size;
      size *= extents[axis];
    }
    length = size;
    contiguous = packed || size == 0;
  }

  /** A whole row-major array. */
  public static Layout of(int... extents) {
    return packed(0, extents.clone());
  }

  private static Layout packed(int offset, int[] extents) {
    if (extents.length < 1 || extents.length > 3) {
      throw new IllegalArgumentException("an array has 1 to 3 dimensions, not " + extents.length);
    }
    int[] strides = new int[extents.length];
    long size = 1;
    for (int axis = extents.length - 1; axis >= 0; axis--) {
      strides[axis] = (int) size;
      size *= extents[axis];
      if (extents[axis] < 0 || size > Integer.MAX_VALUE) {
        throw new IllegalArgumentException(
            "cannot make an array of shape %s: it must have 0 to %d cells"
                .formatted(Arrays.toString(extents), Integer.MAX_VALUE));
      }
    }
    return new Layout(offset, extents, strides, null);
  }

  public int dimensions() {
    return extents.length;
  }

  public int extent(int axis) {
    return extents[Objects.checkIndex(axis, extents.length)];
  }

  public int[] shape() {
    return extents.clone();
  }

  public int length() {
    return length;
  }

  /** The first cell of a box. */
  public int offset() {
    return offset;
  }

  /** The distance in cells between neighbours of a box along an axis. */
  public int stride(int axis) {
    return strides[axis];
  }

  /** The cell of each position, not to be changed, if this is a list; null if it is a box. */
  public int @Nullable [] cells() {
    return cells;
  }

  /** The {@link Strip#of strip of} it, which calls that repeat can share. */
  public Strip strip() {
    if (strip == null) {
      strip = Strip.of(this);
    }
    return strip;
  }

  /** Whether position p is cell {@code offset() + p}. */
  public boolean isContiguous() {
    return contiguous;
  }

  /** The cell of a position. */
  public int cellAt(int position) {
    Objects.checkIndex(position, length);
    if (cells != null) {
      return cells[position];
    }
    int cell = offset;
    for (int axis = extents.length - 1, rest = position; axis >= 0; rest /= extents[axis--]) {
      cell += rest % extents[axis] * strides[axis];
    }
    return cell;
  }

  public void requireDimensions(int dimensions) {
    if (dimensions != extents.length) {
      throw otherDimensions(dimensions);
    }
  }

  private IllegalArgumentException otherDimensions(int dimensions) {
    return new IllegalArgumentException(
        "an array of shape %s takes %d indices, not %d"
            .formatted(this, extents.length, dimensions));
  }

  /** The part from {@code from} up to {@code to} along an axis. */
  public Layout narrow(int axis, int from, int to) {
    Objects.checkFromToIndex(from, to, extents[axis]);
    if (cells != null) {
      return list(Arrays.copyOfRange(cells, from, to));
    }
    int[] narrowed = extents.clone();
    narrowed[axis] = to - from;
    return new Layout(from == to ? offset : offset + from * strides[axis], narrowed, strides, null);
  }

  /** The part with one index fixed, which has one dimension less. */
  public Layout fix(int axis, int index) {
    if (extents.length == 1) {
      throw new IllegalArgumentException("an array of one dimension has no rows or columns");
    }
    return new Layout(
        offset + Objects.checkIndex(index, extents[axis]) * strides[axis],
        without(extents, axis),
        without(strides, axis),
        null);
  }

  private static int[] without(int[] values, int axis) {
    int[] rest = Arrays.copyOf(values, values.length - 1);
    System.arraycopy(values, axis + 1, rest, axis, rest.length - axis);
    return rest;
  }

  public Layout select(int[] positions) {
    return list(Arrays.stream(positions).map(this::cellAt).toArray());
  }

  private static Layout list(int[] cells) {
    return new Layout(0, new int[] {cells.length}, new int[] {1}, cells);
  }

  public Layout reshape(int[] shape) {
    Layout shaped = packed(offset, shape.clone());
    if (shaped.length != length || !contiguous) {
      throw new IllegalArgumentException(
          "cannot reshape an array of shape %s to %s: %s"
              .formatted(
                  this, shaped, contiguous ? "the lengths differ" : "it has gaps; copy it first"));
    }
    return shaped;
  }

  /** Whether {@code count} positions from {@code first} are all different cells. */
  public boolean isDistinct(int first, int count) {
    if (cells == null) {
      return true;
    }
    if (distinct == null) {
      distinct = allDiffer(cells.clone());
    }
    return distinct || allDiffer(Arrays.copyOfRange(cells, first, first + count));
  }

  private static boolean allDiffer(int[] cells) {
    Arrays.sort(cells);
    for (int i = 1; i < cells.length; i++) {
      if (cells[i] == cells[i - 1]) {
        return false;
      }
    }
    return true;
  }

  /** Visits {@code count} positions from {@code first}, in order; positions count from there. */
  public void forEachRun(int first, int count, RunVisitor visitor) {
    if (contiguous && count > 0) {
      visitor.visit(offset + first, 1, count, 0);
      return;
    }
    int axis = extents.length - 1;
    while (axis > 0 && extents[axis] == 1) {
      axis--;
    }
    for (int done = 0, run; done < count; done += run) {
      int at = first + done;
      if (cells == null) {
        run = Math.min(count - done, extents[axis] - at % extents[axis]);
      } else {
        run = 1;
        while (done + run < count && cells[at + run] == cells[at] + run) {
          run++;
        }
      }
      visitor.visit(cellAt(at), strides[axis], run, done);
    }
  }

  @Override
  public String toString() {
    return Arrays.toString(extents);
  }
}
