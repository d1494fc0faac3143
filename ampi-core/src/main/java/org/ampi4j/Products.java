package org.ampi4j;

import java.util.Arrays;
import java.util.Objects;

/**
 * One rank's part of a function's output, and of the products of its derivative with some vectors.
 */
public final class Products {
  private final double[] values;
  private final double[] lanes;
  private final int count;

  Products(double[] values, double[] lanes, int count) {
    this.values = values;
    this.lanes = lanes;
    this.count = count;
  }

  /** A new array of the output's values, in row-major order. */
  public double[] values() {
    return values.clone();
  }

  /** The number of products. */
  public int count() {
    return count;
  }

  /** A new array of the product with the {@code index}-th direction or seed. */
  public double[] get(int index) {
    int length = lanes.length / count;
    return Arrays.copyOfRange(
        lanes, Objects.checkIndex(index, count) * length, (index + 1) * length);
  }
}
