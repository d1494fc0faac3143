package org.ampi4j.core;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import org.ampi4j.tape.wire.Sums;

/**
 * Moves numbers between a plane of a storage and a packed list. It covers {@code count} positions
 * of a layout from {@code first}; in the list they are entry {@code part} of every {@code parts}.
 *
 * @param start the first cell, if all lie side by side; a sweep then need not fetch the layout
 */
public record Strip(Layout layout, int first, int count, int part, int parts, int start) {
  private static final int SCATTERED = -1;

  public Strip(Layout layout, int first, int count, int part, int parts) {
    this(
        layout,
        first,
        count,
        part,
        parts,
        layout.isContiguous() && count > 0 ? layout.offset() + first : SCATTERED);
  }

  /** All of a layout, and all of the list. */
  public static Strip of(Layout layout) {
    return new Strip(layout, 0, layout.length(), 0, 1);
  }

  private void forEachRun(Layout.RunVisitor visitor) {
    if (start == SCATTERED) {
      layout.forEachRun(first, count, visitor);
    } else {
      visitor.visit(start, 1, count, 0);
    }
  }

  private long entry(int position) {
    return (long) position * parts + part;
  }

  public void read(MemorySegment plane, MemorySegment list) {
    forEachRun(
        (cell, stride, length, position) ->
            copy(plane, cell, stride, list, entry(position), parts, length));
  }

  public void write(MemorySegment list, MemorySegment plane) {
    forEachRun(
        (cell, stride, length, position) ->
            copy(list, entry(position), parts, plane, cell, stride, length));
  }

  private static void copy(
      MemorySegment from,
      long a,
      long aStride,
      MemorySegment to,
      long b,
      long bStride,
      int length) {
    if (aStride == 1 && bStride == 1 && length > 1) {
      MemorySegment.copy(
          from, a * Double.BYTES, to, b * Double.BYTES, (long) length * Double.BYTES);
      return;
    }
    for (int i = 0; i < length; i++) {
      double value = from.getAtIndex(JAVA_DOUBLE_UNALIGNED, a + i * aStride);
      to.setAtIndex(JAVA_DOUBLE_UNALIGNED, b + i * bStride, value);
    }
  }

  void add(MemorySegment list, MemorySegment plane, Workshop workshop) {
    forEachRun(
        (cell, stride, length, position) -> {
          boolean contiguous = stride == 1 && parts == 1;
          if (contiguous && length >= VectorSums.FEWEST && workshop.hasMachineCode()) {
            VectorSums.add(list, position, plane, cell, length);
          } else if (contiguous) {
            Sums.add(plane, cell, list, position, plane, length);
          } else {
            for (int i = 0; i < length; i++) {
              add(list, entry(position + i), plane, cell + (long) i * stride);
            }
          }
        });
  }

  private static void add(MemorySegment from, long a, MemorySegment to, long b) {
    double sum = to.getAtIndex(JAVA_DOUBLE, b) + from.getAtIndex(JAVA_DOUBLE_UNALIGNED, a);
    to.setAtIndex(JAVA_DOUBLE, b, sum);
  }

  /** Adds the cells to the list, and leaves zeros in them. */
  public void drain(MemorySegment plane, MemorySegment list) {
    forEachRun(
        (cell, stride, length, position) -> {
          if (stride == 1 && parts == 1 && length > 1) {
            Sums.add(list, position, plane, cell, list, length);
            plane.asSlice((long) cell * Double.BYTES, (long) length * Double.BYTES).fill((byte) 0);
          } else {
            for (int i = 0; i < length; i++) {
              add(plane, cell + (long) i * stride, list, entry(position + i));
              plane.setAtIndex(JAVA_DOUBLE, cell + (long) i * stride, 0);
            }
          }
        });
  }

  public void fill(MemorySegment plane, double value) {
    forEachRun(
        (cell, stride, length, _) -> {
          if (stride == 1 && length > 1 && Double.doubleToRawLongBits(value) == 0) {
            plane.asSlice((long) cell * Double.BYTES, (long) length * Double.BYTES).fill((byte) 0);
          } else {
            for (int i = 0; i < length; i++) {
              plane.setAtIndex(JAVA_DOUBLE, cell + (long) i * stride, value);
            }
          }
        });
  }

  public void readFloats(MemorySegment plane, MemorySegment list) {
    forEachCell(
        (cell, position) ->
            list.setAtIndex(
                JAVA_FLOAT_UNALIGNED,
                entry(position),
                (float) plane.getAtIndex(JAVA_DOUBLE, cell)));
  }

  public void writeFloats(MemorySegment list, MemorySegment plane) {
    forEachCell(
        (cell, position) ->
            plane.setAtIndex(
                JAVA_DOUBLE, cell, list.getAtIndex(JAVA_FLOAT_UNALIGNED, entry(position))));
  }

  /** Takes a cell and its position in the strip. */
  @FunctionalInterface
  public interface CellVisitor {
    void visit(int cell, int position);
  }

  public void forEachCell(CellVisitor visitor) {
    forEachRun(
        (cell, stride, length, position) -> {
          for (int i = 0; i < length; i++) {
            visitor.visit(cell + i * stride, position + i);
          }
        });
  }

  /** Takes the cells {@code from} up to {@code to}. */
  @FunctionalInterface
  public interface IntervalVisitor {
    void visit(int from, int to);
  }

  public void forEachInterval(IntervalVisitor visitor) {
    forEachRun(
        (cell, stride, length, _) -> {
          int run = stride == 1 ? length : 1;
          for (int i = 0; i < length; i += run) {
            visitor.visit(cell + i * stride, cell + i * stride + run);
          }
        });
  }
}
