package org.ampi4j.kernels;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import java.util.function.ToDoubleFunction;
import org.ampi4j.Kernel;
import org.ampi4j.RealArray;
import org.ampi4j.kernels.FunctionKernelTest.Function;
import org.apache.commons.math3.dfp.Dfp;
import org.apache.commons.math3.dfp.DfpField;
import org.apache.commons.math3.dfp.DfpMath;
import org.junit.jupiter.api.Test;

/** The kernels' own exp, log, pow, sin and cos keep the contract of {@link Math}'s. */
class ElementaryKernelTest {
  private static final DfpField WIDE = new DfpField(48);
  private static final int SAMPLES = Integer.getInteger("samples", 20_000);

  /** How many of the samples are checked against 48 digits too. */
  private static final int EXACT = Integer.getInteger("exact", 60);

  private static final double[] SIZES = {
    0,
    Double.MIN_VALUE,
    3e-310,
    Double.MIN_NORMAL,
    1e-200,
    1e-17,
    0.5,
    Math.nextDown(1.0),
    1,
    Math.nextUp(1.0),
    1.5,
    Math.PI / 2,
    2,
    3,
    Math.PI,
    4,
    708.5,
    709.7,
    709.8,
    745.1,
    745.2,
    1075,
    0x1p28 - 1,
    0x1p28,
    0x1p52 - 0.5,
    0x1p52 + 1,
    0x1p53,
    1e22,
    Double.MAX_VALUE,
    Double.POSITIVE_INFINITY,
    Double.NaN
  };

  private interface Exact {
    Dfp of(Dfp a, Dfp b);
  }

  private static double[] inKernel(Function function, double[] a, double[] b) {
    RealArray x = RealArray.of(a);
    RealArray y = RealArray.of(b);
    Kernel.forEach(x.indices(), i -> y.put(i, function.of(x.at(i), y.at(i))));
    return y.toArray();
  }

  /** Two results that both err by less than a unit are equal, or neighbours. */
  private static double[] assertNeighbours(
      Function function, DoubleBinaryOperator strict, double[] a, double[] b) {
    double[] y = inKernel(function, a, b);
    for (int i = 0; i < y.length; i++) {
      double other = strict.applyAsDouble(a[i], b[i]);
      boolean special = !Double.isFinite(other) || other == 0;
      if (special
          ? Double.compare(y[i], other) != 0
          : !(Math.abs(y[i] - other) <= Math.ulp(other))) {
        assertThat(y[i]).as("at %s and %s", a[i], b[i]).isEqualTo(Double.valueOf(other));
      }
    }
    return y;
  }

  private static Dfp wide(double value) {
    return WIDE.newDfp(new BigDecimal(value).round(new MathContext(48)).toString());
  }

  private static void check(
      Function function,
      DoubleBinaryOperator strict,
      Exact exact,
      List<ToDoubleFunction<Random>> first,
      ToDoubleFunction<Random> second) {
    Twins.onEveryTier(
        _ -> {
          int n = 2 * SIZES.length;
          double[] a = new double[n * n];
          double[] b = new double[n * n];
          Arrays.setAll(a, i -> SIZES[i % n / 2] * (i % 2 == 0 ? 1 : -1));
          Arrays.setAll(b, i -> a[i / n]);
          var _ = assertNeighbours(function, strict, a, b);

          Random random = new Random(1);
          double[] c = new double[SAMPLES];
          double[] d = new double[SAMPLES];
          Arrays.setAll(c, i -> first.get(i % first.size()).applyAsDouble(random));
          Arrays.setAll(d, _ -> second.applyAsDouble(random));
          double[] y = assertNeighbours(function, strict, c, d);
          for (int i = 0; i < EXACT; i++) {
            if (Double.isFinite(y[i]) && y[i] != 0) {
              Dfp error = exact.of(wide(c[i]), wide(d[i])).subtract(wide(y[i]));
              assertThat(error.divide(wide(Math.ulp(y[i]))).toDouble())
                  .as("units of error at %s and %s", c[i], d[i])
                  .isStrictlyBetween(-1.0, 1.0);
            }
          }
        });
  }

  private static ToDoubleFunction<Random> between(double low, double high) {
    return random -> random.nextDouble(low, high);
  }

  private static double anySize(Random random) {
    return Math.scalb(random.nextDouble(1, 2), random.nextInt(-1070, 1023));
  }

  @Test
  void exp() {
    check(
        (a, _) -> Math.exp(a),
        (a, _) -> StrictMath.exp(a),
        (a, _) -> DfpMath.exp(a),
        List.of(between(-2, 2), between(-740, 709)),
        _ -> 0);
  }

  @Test
  void log() {
    check(
        (a, _) -> Math.log(a),
        (a, _) -> StrictMath.log(a),
        (a, _) -> DfpMath.log(a),
        List.of(between(0.5, 2), between(0.999, 1.001), ElementaryKernelTest::anySize),
        _ -> 0);
  }

  @Test
  void pow() {
    Exact exact = (a, b) -> DfpMath.exp(DfpMath.log(a).multiply(b));
    check(Math::pow, StrictMath::pow, exact, List.of(between(0.7, 1.5)), between(-1700, 1700));
    check(
        Math::pow,
        StrictMath::pow,
        exact,
        List.of(between(0, 9), ElementaryKernelTest::anySize),
        between(-0.9, 0.9));
  }

  @Test
  void powersOfIntegersAreExact() {
    double[] a = new double[21 * 15];
    double[] b = new double[a.length];
    double[] powers = new double[a.length];
    Arrays.setAll(a, i -> i % 21 - 10);
    Arrays.setAll(b, i -> Math.floorDiv(i, 21));
    Arrays.setAll(powers, i -> (double) Math.powExact((long) a[i], (int) b[i]));
    Twins.onEveryTier(_ -> assertThat(inKernel(Math::pow, a, b)).isEqualTo(powers));
  }

  @Test
  void sinAndCos() {
    List<ToDoubleFunction<Random>> angles =
        List.of(
            between(-7, 7), between(-4e8, 4e8), random -> random.nextInt(1 << 27) * Math.PI / 2);
    check(
        (a, _) -> Math.sin(a),
        (a, _) -> StrictMath.sin(a),
        (a, _) -> DfpMath.sin(a),
        angles,
        _ -> 0);
    check(
        (a, _) -> Math.cos(a),
        (a, _) -> StrictMath.cos(a),
        (a, _) -> DfpMath.cos(a),
        angles,
        _ -> 0);
  }
}
