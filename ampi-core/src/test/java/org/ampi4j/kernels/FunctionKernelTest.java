package org.ampi4j.kernels;

import static org.ampi4j.kernels.Twins.assertAgree;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BinaryOperator;
import org.ampi4j.Derivatives;
import org.ampi4j.Kernel;
import org.ampi4j.Real;
import org.ampi4j.RealArray;
import org.ampi4j.VectorFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The rule of each function, and the conventions at kinks and poles, against {@link Real}'s. */
class FunctionKernelTest {
  interface Function extends Serializable {
    double of(double a, double b);
  }

  record Case(String name, Function plain, BinaryOperator<Real> real) {
    @Override
    public String toString() {
      return name;
    }

    /** The input is all the a, then all the b. */
    RealArray inKernel(RealArray x) {
      int n = x.length() / 2;
      RealArray y = RealArray.zeros(n);
      Kernel.forEach(y.indices(), i -> y.put(i, plain.of(x.at(i), x.at(n + i))));
      return y;
    }

    RealArray inReals(RealArray x) {
      Real[] y = new Real[x.length() / 2];
      Arrays.setAll(y, i -> real.apply(x.get(i), x.get(y.length + i)));
      return RealArray.of(y);
    }
  }

  /** For arguments between -1 and 1. */
  static List<Case> functions() {
    return List.of(
        new Case("quotient", (a, b) -> a / (b + 2), (a, b) -> a.divide(b.add(2))),
        new Case(
            "remainders",
            (a, b) -> Math.IEEEremainder(9 * a, b + 2) + (a + 7) % (b + 2),
            (a, b) -> {
              Real whole = a.add(7).divide(b.add(2)).floor();
              return a.multiply(9)
                  .remainder(b.add(2))
                  .add(a.add(7).subtract(whole.multiply(b.add(2))));
            }),
        new Case(
            "steps",
            (a, b) ->
                Math.floor(3 * a) * b + Math.ceil(3 * b) * Math.rint(3 * a) + Math.signum(a) * a,
            (a, b) ->
                a.multiply(3)
                    .floor()
                    .multiply(b)
                    .add(b.multiply(3).ceil().multiply(a.multiply(3).rint()))
                    .add(a.signum().multiply(a))),
        new Case(
            "kinks",
            (a, b) -> Math.abs(a) * Math.min(a, b) + Math.copySign(Math.max(a, b), b),
            (a, b) -> a.abs().multiply(a.min(b)).add(a.max(b).copySign(b))),
        new Case(
            "clamp and fma",
            (a, b) -> Math.fma(Math.clamp(a, -0.5, b + 0.6), b, a),
            (a, b) -> a.max(Real.of(-0.5)).min(b.add(0.6)).multiply(b).add(a)),
        new Case(
            "roots",
            (a, b) -> Math.sqrt(a + 1) * Math.cbrt(b) + Math.hypot(a, b),
            (a, b) -> a.add(1).sqrt().multiply(b.cbrt()).add(a.hypot(b))),
        new Case("pow", (a, b) -> Math.pow(a + 1, 3 * b), (a, b) -> a.add(1).pow(b.multiply(3))),
        new Case(
            "fixed powers",
            (a, b) -> Math.pow(a, 3) * Math.pow(b, 2) + Math.pow(b + 1, 1.7) + Math.pow(2, a),
            (a, b) -> a.pow(3).multiply(b.pow(2)).add(b.add(1).pow(1.7)).add(Real.of(2).pow(a))),
        new Case(
            "exponentials",
            (a, b) -> Math.exp(3 * a) * Math.expm1(b),
            (a, b) -> a.multiply(3).exp().multiply(b.expm1())),
        new Case(
            "logarithms",
            (a, b) -> Math.log(a + 1) * Math.log1p(b) + Math.log10(b + 1),
            (a, b) -> a.add(1).log().multiply(b.log1p()).add(b.add(1).log10())),
        new Case(
            "circular",
            (a, b) -> Math.sin(9 * a) * Math.cos(9 * b) + Math.tan(Math.toRadians(80 * a)),
            (a, b) ->
                a.multiply(9)
                    .sin()
                    .multiply(b.multiply(9).cos())
                    .add(a.multiply(80 * Math.PI / 180).tan())),
        new Case(
            "angles",
            (a, b) -> Math.asin(a) * Math.acos(b) + Math.toDegrees(Math.atan(a)) * Math.atan2(a, b),
            (a, b) ->
                a.asin()
                    .multiply(b.acos())
                    .add(a.atan().multiply(180 / Math.PI).multiply(a.atan2(b)))),
        new Case(
            "hyperbolic",
            (a, b) -> Math.sinh(a) * Math.cosh(b) * Math.tanh(2 * a),
            (a, b) -> a.sinh().multiply(b.cosh()).multiply(a.multiply(2).tanh())));
  }

  @ParameterizedTest
  @MethodSource("functions")
  void agreesWithReal(Case function) {
    assertAgree(Twins.random(new Random(1), 2 * 19), function::inKernel, function::inReals);
  }

  /** The slopes by a and by b in both modes, which must be the same and {@link Real}'s too. */
  private static void assertSlopes(Case function, double a, double b, double... slopes) {
    double[] x = {a, b};
    Twins.onEveryTier(
        world -> {
          for (VectorFunction f :
              List.<VectorFunction>of(
                  (_, in) -> function.inKernel(in), (_, in) -> function.inReals(in))) {
            double[] adjoints = Derivatives.pullback(world, f, x, new double[] {1}).get(0);
            var tangents =
                Derivatives.pushforward(world, f, x, new double[] {1, 0}, new double[] {0, 1});
            for (int k = 0; k < 2; k++) {
              assertThat(adjoints[k] + 0.0).as("%s, adjoint %d", function, k).isEqualTo(slopes[k]);
              assertThat(tangents.get(k)[0] + 0.0)
                  .as("%s, tangent %d", function, k)
                  .isEqualTo(slopes[k]);
            }
          }
        });
  }

  @Test
  void kinksTakeTheFirstArgumentOrTheRightHandSide() {
    assertSlopes(new Case("abs", (a, _) -> Math.abs(a), (a, _) -> a.abs()), 0, 0, 1, 0);
    assertSlopes(new Case("min", Math::min, Real::min), 2, 2, 1, 0);
    assertSlopes(new Case("max", Math::max, Real::max), 2, 2, 1, 0);
    assertSlopes(new Case("hypot", Math::hypot, Real::hypot), 0, 0, 0, 0);
  }

  @Test
  void theSignOfAZeroChangesTheSlopeOfCopySignOnlyIfItChangesTheValue() {
    var copySign = new Case("copySign", Math::copySign, Real::copySign);
    var limiter =
        new Case(
            "limiter",
            (a, b) -> Math.copySign(Math.min(Math.abs(a), b), a),
            (a, b) -> a.abs().min(b).copySign(a));
    for (double zero : new double[] {0.0, -0.0}) {
      assertSlopes(limiter, zero, 3, 1, 0);
      assertSlopes(copySign, zero, zero, 1, 0);
      assertSlopes(copySign, zero, 2, 1, 0);
      assertSlopes(copySign, zero, -2, -1, 0);
    }
    assertSlopes(copySign, 2, -0.0, -1, 0);
    assertSlopes(copySign, -2, -0.0, 1, 0);
  }

  @Test
  void zeroTimesAnInfiniteSlopeIsZero() {
    assertSlopes(
        new Case("sqrt", (a, b) -> Math.sqrt(a) + b, (a, b) -> a.sqrt().add(b)),
        0,
        1,
        Double.POSITIVE_INFINITY,
        1);
    assertSlopes(new Case("pow", Math::pow, Real::pow), 0, 2, 0, 0);
    Twins.onEveryTier(
        world -> {
          Case root = new Case("root", (a, b) -> Math.sqrt(a) * b, (a, _) -> a);
          double[] x = {0, 4, 1, 1};
          assertThat(
                  Derivatives.pullback(world, (_, in) -> root.inKernel(in), x, new double[] {0, 1})
                      .get(0))
              .containsExactly(0, 0.25, 0, 2);
        });
  }
}
