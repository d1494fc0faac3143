package org.ampi4j;

/**
 * A function on plain arrays with hand-written derivatives, such as a call into another library.
 * One application is one record, which keeps a copy of its input and output.
 *
 * <p>Nothing that the methods do is recorded, and they must not change their arguments. They may
 * send passive messages: each is called on every rank that applies the rule, once for each lane,
 * even with zeros. Ranks that communicate in it must apply it as they would make a collective call.
 *
 * <p>All that the output depends on must be in the input, or it has no derivative. So must all that
 * changes, such as the time of a step: {@link #adjoint} runs later, and would see another value.
 */
public interface CustomRule {
  /** This rank's part of the output. */
  double[] value(double[] x);

  /** The Jacobian at x, where the value is y, times {@code xDot}; as long as y. */
  double[] tangent(double[] x, double[] y, double[] xDot);

  /** The transposed Jacobian at x, where the value is y, times {@code yBar}; as long as x. */
  double[] adjoint(double[] x, double[] y, double[] yBar);

  /**
   * For second order: the derivative of {@link #adjoint} as x moves along {@code xDot}, with {@code
   * yBar} fixed.
   *
   * @throws UnsupportedOperationException unless it is overridden
   */
  default double[] curvature(double[] x, double[] y, double[] xDot, double[] yBar) {
    throw new UnsupportedOperationException(
        "second order needs %s to override curvature".formatted(getClass().getName()));
  }

  /**
   * A new array of one dimension with the output for the cells of x, in row-major order.
   *
   * @throws IllegalArgumentException if a method returns an array of the wrong length
   */
  default RealArray apply(RealArray x) {
    return RuleCall.apply(this, x);
  }
}
