package org.ampi4j;

import java.util.Arrays;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * An immutable box of indices in 1 to 3 dimensions, the slowest axis first. Each axis runs from its
 * first bound up to, but not including, its second. As in a {@code for} loop, it is empty if the
 * second is not greater.
 */
public final class Range {
  private final int[] bounds;

  /** Takes over from and to of each axis in turn. */
  Range(int... bounds) {
    for (int k = 0; k < bounds.length; k += 2) {
      bounds[k + 1] = Math.max(bounds[k], bounds[k + 1]);
    }
    this.bounds = bounds;
  }

  /** A range of one dimension. */
  public static Range of(int iFrom, int iTo) {
    return new Range(iFrom, iTo);
  }

  /** A range of rows j and columns i. */
  public static Range of(int jFrom, int jTo, int iFrom, int iTo) {
    return new Range(jFrom, jTo, iFrom, iTo);
  }

  /** A range of planes k, rows j and columns i. */
  public static Range of(int kFrom, int kTo, int jFrom, int jTo, int iFrom, int iTo) {
    return new Range(kFrom, kTo, jFrom, jTo, iFrom, iTo);
  }

  /** The number of axes. */
  public int dimensions() {
    return bounds.length / 2;
  }

  /** The first index along an axis. */
  public int from(int axis) {
    return bounds[2 * Objects.checkIndex(axis, dimensions())];
  }

  /** One past the last index along an axis; never less than {@link #from}. */
  public int to(int axis) {
    return bounds[2 * Objects.checkIndex(axis, dimensions()) + 1];
  }

  /** This range without {@code width} indices at both ends of every axis. */
  public Range shrink(int width) {
    int[] shrunk = new int[bounds.length];
    Arrays.setAll(shrunk, k -> Math.addExact(bounds[k], k % 2 == 0 ? width : -width));
    return new Range(shrunk);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Range range && Arrays.equals(bounds, range.bounds);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bounds);
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(" x ");
    for (int axis = 0; axis < dimensions(); axis++) {
      text.add("[" + from(axis) + ", " + to(axis) + ")");
    }
    return text.toString();
  }
}
