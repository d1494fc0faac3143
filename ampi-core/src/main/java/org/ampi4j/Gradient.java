package org.ampi4j;

/** An objective's value, and its derivatives by one rank's part of the input. */
public final class Gradient {
  private final double value;
  private final double[] derivatives;
  private final TapeStatistics statistics;

  Gradient(double value, double[] derivatives, TapeStatistics statistics) {
    this.value = value;
    this.derivatives = derivatives;
    this.statistics = statistics;
  }

  /** The objective's value. */
  public double value() {
    return value;
  }

  /** A new array of the derivatives by this rank's inputs. */
  public double[] toArray() {
    return derivatives.clone();
  }

  /** The size that this rank's tape had. */
  public TapeStatistics statistics() {
    return statistics;
  }
}
