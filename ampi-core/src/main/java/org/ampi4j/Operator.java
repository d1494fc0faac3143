package org.ampi4j;

/**
 * A map between distributed vectors, for {@link LinearSolve} and {@link FixedPoint}. It may
 * communicate, and may read any array or {@link Real}, whose derivatives then reach the solution.
 *
 * <p>It must be the same function on every call. It may use older arrays as work space, whose cells
 * are unspecified after the solve. The arrays and {@code Real}s that it makes end with the call.
 */
@FunctionalInterface
public interface Operator {
  /**
   * Computes the map, on all ranks together.
   *
   * @param x this rank's part of the argument, in the shape of the solution; it may be overwritten
   * @param y zeros of the same shape, for the result
   */
  void apply(RealArray x, RealArray y);
}
