package org.ampi4j.check.program;

import java.util.List;
import java.util.stream.IntStream;
import org.ampi4j.types.Datatype;

/**
 * Some of a rank's active cells, in the order of a message.
 *
 * @param width how many cells make one element of a reduction
 */
public record Cells(List<Integer> indices, int width) implements Data {
  /** The cells as MPI would give them: a count of a type, from an offset. */
  public record Typed(int offset, int count, Datatype type) {}

  public int size() {
    return indices.size();
  }

  /** So many elements from the {@code first}. */
  public Cells slice(int first, int count) {
    return new Cells(indices.subList(first * width, (first + count) * width), width);
  }

  public int[] toArray() {
    return indices.stream().mapToInt(Integer::intValue).toArray();
  }

  /** The distance between the cells if they rise evenly, or else 0. */
  public int stride() {
    int stride = size() < 2 ? 1 : indices.get(1) - indices.getFirst();
    return stride > 0
            && IntStream.range(1, size())
                .allMatch(k -> indices.get(k) - indices.get(k - 1) == stride)
        ? stride
        : 0;
  }

  /** Evenly spaced cells are elements of their own; any others are one indexed element. */
  public Typed typed() {
    Datatype number = Datatype.ACTIVE_DOUBLE;
    int stride = stride();
    if (stride == 0) {
      int[] ones = IntStream.range(0, size()).map(_ -> 1).toArray();
      return new Typed(0, 1, Datatype.indexed(ones, toArray(), number));
    }
    Datatype element =
        width * stride == 1
            ? number
            : Datatype.resized(
                Datatype.vector(width, 1, stride, number), 0, number.extent() * width * stride);
    return new Typed(indices.isEmpty() ? 0 : indices.getFirst(), size() / width, element);
  }

  @Override
  public String toString() {
    return "cells" + indices;
  }
}
