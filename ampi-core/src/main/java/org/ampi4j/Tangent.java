package org.ampi4j;

/** An objective's value, and its derivative along one direction. Both are the same on all ranks. */
public final class Tangent {
  private final double value;
  private final double derivative;

  Tangent(double value, double derivative) {
    this.value = value;
    this.derivative = derivative;
  }

  /** The objective's value. */
  public double value() {
    return value;
  }

  /** The derivative along the direction. */
  public double derivative() {
    return derivative;
  }
}
