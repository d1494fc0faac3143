package org.ampi4j.core;

/**
 * What an adjoint gives to the arguments of its entry, which may be results or distances, with 0
 * for a constant. A zero adjoint gives nothing, even through an infinite slope. So does a zero
 * slope of an entry that depends on one result, as a tangent of 0 would from there on; two slopes
 * by one result are summed first.
 */
public final class Slopes {
  private Slopes() {}

  static double toFirst(double bar, int a, double aSlope, int b, double bSlope) {
    return a == b ? alone(bar, aSlope + bSlope) : b == 0 ? alone(bar, aSlope) : times(bar, aSlope);
  }

  static double toSecond(double bar, int a, int b, double bSlope) {
    return a == b ? 0 : a == 0 ? alone(bar, bSlope) : times(bar, bSlope);
  }

  /** An adjoint or a tangent through a slope. */
  public static double times(double bar, double slope) {
    return bar == 0 ? 0 : bar * slope;
  }

  static double alone(double bar, double slope) {
    return slope == 0 ? 0 : times(bar, slope);
  }
}
