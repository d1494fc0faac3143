package org.ampi4j;

import static java.lang.Math.sqrt;

import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import org.apache.commons.math3.util.FastMath;

/**
 * A function of one number x, with its first and second derivative in terms of x and the value y.
 */
record Rule(DoubleUnaryOperator value, DoubleBinaryOperator slope, DoubleBinaryOperator curvature) {
  private static final double LN_10 = Math.log(10);

  static final Rule RECIPROCAL = new Rule(x -> 1 / x, (x, y) -> -y * y, (x, y) -> 2 * y * y * y);
  static final Rule SQRT = new Rule(Math::sqrt, (x, y) -> 0.5 / y, (x, y) -> -0.25 / (x * y));
  static final Rule CBRT =
      new Rule(Math::cbrt, (x, y) -> 1 / (3 * y * y), (x, y) -> -2 / (9 * x * y * y));
  static final Rule EXP = new Rule(Math::exp, (x, y) -> y, (x, y) -> y);
  static final Rule EXPM1 = new Rule(Math::expm1, (x, y) -> Math.exp(x), (x, y) -> Math.exp(x));
  static final Rule LOG = new Rule(Math::log, (x, y) -> 1 / x, (x, y) -> -1 / (x * x));
  static final Rule LOG10 =
      new Rule(Math::log10, (x, y) -> 1 / (x * LN_10), (x, y) -> -1 / (x * x * LN_10));
  static final Rule LOG1P =
      new Rule(Math::log1p, (x, y) -> 1 / (1 + x), (x, y) -> -1 / square(1 + x));
  static final Rule SIN = new Rule(Math::sin, (x, y) -> Math.cos(x), (x, y) -> -y);
  static final Rule COS = new Rule(Math::cos, (x, y) -> -Math.sin(x), (x, y) -> -y);
  static final Rule TAN = new Rule(Math::tan, (x, y) -> 1 + y * y, (x, y) -> 2 * y * (1 + y * y));
  static final Rule ASIN =
      new Rule(Math::asin, (x, y) -> 1 / sqrt(rest(x)), (x, y) -> x / threeHalves(rest(x)));
  static final Rule ACOS =
      new Rule(Math::acos, (x, y) -> -1 / sqrt(rest(x)), (x, y) -> -x / threeHalves(rest(x)));
  static final Rule ATAN =
      new Rule(Math::atan, (x, y) -> 1 / (1 + x * x), (x, y) -> -2 * x / square(1 + x * x));
  static final Rule SINH = new Rule(Math::sinh, (x, y) -> Math.cosh(x), (x, y) -> y);
  static final Rule COSH = new Rule(Math::cosh, (x, y) -> Math.sinh(x), (x, y) -> y);
  static final Rule TANH =
      new Rule(
          Math::tanh, (x, y) -> 1 / square(Math.cosh(x)), (x, y) -> -2 * y / square(Math.cosh(x)));
  static final Rule ASINH =
      new Rule(
          FastMath::asinh, (x, y) -> 1 / Math.hypot(1, x), (x, y) -> -x / threeHalves(1 + x * x));
  static final Rule ACOSH =
      new Rule(FastMath::acosh, (x, y) -> 1 / sqrt(-rest(x)), (x, y) -> -x / threeHalves(-rest(x)));
  static final Rule ATANH =
      new Rule(FastMath::atanh, (x, y) -> 1 / rest(x), (x, y) -> 2 * x / square(rest(x)));

  private static double square(double x) {
    return x * x;
  }

  /** 1 - x^2, without cancellation near 1. */
  private static double rest(double x) {
    return (1 - x) * (1 + x);
  }

  private static double threeHalves(double x) {
    return x * sqrt(x);
  }
}
