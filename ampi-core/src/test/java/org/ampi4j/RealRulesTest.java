package org.ampi4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.apache.commons.math3.RealFieldElement;
import org.apache.commons.math3.analysis.differentiation.DerivativeStructure;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Every rule of {@link Real}, in every mode, against Commons Math's {@link DerivativeStructure}.
 */
@Timeout(60)
class RealRulesTest {
  private static final double[][] POINTS = {{0.37, 1.9}, {-0.61, 0.23}, {2.7, -0.8}, {-3.4, -2.2}};

  private static <T extends RealFieldElement<T>>
      List<Map.Entry<String, BinaryOperator<T>>> table() {
    return List.of(
        rule("add", (a, b) -> a.add(b).add(3.0)),
        rule("subtract", (a, b) -> a.subtract(b).subtract(3.0)),
        rule("negate", (a, _) -> a.negate()),
        rule("multiply", (a, b) -> a.multiply(b).multiply(1.5).multiply(3)),
        rule("divide", (a, b) -> a.divide(b).divide(1.5)),
        rule("remainder", (a, b) -> a.remainder(b).add(b.remainder(0.7))),
        rule("abs", (a, _) -> a.abs()),
        rule("ceil", (a, b) -> a.ceil().multiply(b)),
        rule("floor", (a, b) -> a.floor().multiply(b)),
        rule("rint", (a, b) -> a.rint().multiply(b)),
        rule("signum", (a, b) -> a.signum().multiply(b)),
        rule("copySign", (a, b) -> a.copySign(b).add(b.copySign(-1.0))),
        rule("scalb", (a, _) -> a.scalb(3)),
        rule("hypot", (a, b) -> a.hypot(b)),
        rule("atan2", (a, b) -> a.atan2(b)),
        rule("rootN", (a, b) -> a.rootN(2).add(a.rootN(5)).add(b.rootN(3))),
        rule("pow", (a, b) -> a.pow(b)),
        rule(
            "pow",
            (a, b) -> a.abs().pow(1.7).add(b.pow(3)).add(b.pow(-2)).add(b.pow(0)).add(a.pow(1))),
        rule("reciprocal", (a, _) -> a.reciprocal()),
        rule("sqrt", (a, _) -> a.sqrt()),
        rule("cbrt", (a, _) -> a.cbrt()),
        rule("exp", (a, _) -> a.exp()),
        rule("expm1", (a, _) -> a.expm1()),
        rule("log", (a, _) -> a.log()),
        rule("log1p", (a, _) -> a.log1p()),
        rule("sin", (a, _) -> a.sin()),
        rule("cos", (a, _) -> a.cos()),
        rule("tan", (a, _) -> a.tan()),
        rule("asin", (a, _) -> a.asin()),
        rule("acos", (a, _) -> a.acos()),
        rule("atan", (a, _) -> a.atan()),
        rule("sinh", (a, _) -> a.sinh()),
        rule("cosh", (a, _) -> a.cosh()),
        rule("tanh", (a, _) -> a.tanh()),
        rule("asinh", (a, _) -> a.asinh()),
        rule("acosh", (a, _) -> a.acosh()),
        rule("atanh", (a, _) -> a.atanh()),
        rule(
            "linearCombination",
            (a, b) -> a.linearCombination(a, b, b, b).add(a.linearCombination(2, a, 3, b))),
        rule(
            "linearCombination",
            (a, b) ->
                a.linearCombination(a, b, b, b, a, a).add(a.linearCombination(2, a, 3, b, 4, a))),
        rule(
            "linearCombination",
            (a, b) ->
                a.linearCombination(a, b, b, b, a, a, b, a)
                    .add(a.linearCombination(2, a, 3, b, 4, a, 5, b))));
  }

  private static <T> Map.Entry<String, BinaryOperator<T>> rule(String name, BinaryOperator<T> f) {
    return Map.entry(name, f);
  }

  record Twins(String name, BinaryOperator<Real> ours, BinaryOperator<DerivativeStructure> theirs) {
    @Override
    public String toString() {
      return name;
    }
  }

  static Stream<Twins> rules() {
    var ours = RealRulesTest.<Real>table();
    var theirs = RealRulesTest.<DerivativeStructure>table();
    return Stream.concat(
        Stream.iterate(0, k -> k < ours.size(), k -> k + 1)
            .map(
                k ->
                    new Twins(
                        ours.get(k).getKey(), ours.get(k).getValue(), theirs.get(k).getValue())),
        Stream.of(
            new Twins("log10", (a, _) -> a.log10(), (a, _) -> a.log10()),
            new Twins("min", Real::min, (a, b) -> a.getValue() <= b.getValue() ? a : b),
            new Twins("max", Real::max, (a, b) -> a.getValue() >= b.getValue() ? a : b)));
  }

  /** The arguments as they are, as multiples of one number, and with one of them constant. */
  private static <T extends RealFieldElement<T>> T inContext(
      int form, BinaryOperator<T> f, T a, T b) {
    T zero = a.getField().getZero();
    T y =
        switch (form) {
          case 0 -> f.apply(a, b);
          case 1 -> f.apply(a.multiply(0.9), a.multiply(1.3));
          case 2 -> f.apply(zero.add(0.6), b);
          default -> f.apply(a, zero.add(1.25));
        };
    return y.multiply(a.add(b));
  }

  private static void check(Twins rule) {
    Ampi.run(
        1,
        comm -> {
          int checked = 0;
          for (int trial = 0; trial < 4 * POINTS.length; trial++) {
            int form = trial % 4;
            double[] x = POINTS[trial / 4];
            DerivativeStructure y =
                inContext(
                    form,
                    rule.theirs,
                    new DerivativeStructure(2, 2, 0, x[0]),
                    new DerivativeStructure(2, 2, 1, x[1]));
            if (Arrays.stream(y.getAllDerivatives()).allMatch(Double::isFinite)) {
              assertAllModes(comm, (_, v) -> inContext(form, rule.ours, v.get(0), v.get(1)), x, y);
              checked++;
            }
          }
          assertThat(checked).isGreaterThan(2);
        });
  }

  private static void assertAllModes(Comm comm, Objective f, double[] x, DerivativeStructure y) {
    var close = within(1e-12 * (1 + Arrays.stream(y.getAllDerivatives()).map(Math::abs).sum()));
    double[] slopes = {y.getPartialDerivative(1, 0), y.getPartialDerivative(0, 1)};
    double[][] units = {{1, 0}, {0, 1}};
    VectorFunction vector = (c, v) -> RealArray.of(f.evaluate(c, v));
    assertThat(Derivatives.value(comm, f, x)).isCloseTo(y.getValue(), close);
    assertThat(Derivatives.gradient(comm, f, x).toArray()).containsExactly(slopes, close);
    assertThat(Derivatives.pullback(comm, vector, x, new double[] {2}, new double[] {1}).get(1))
        .containsExactly(slopes, close);
    Products tangents = Derivatives.pushforward(comm, vector, x, units);
    Products hessian = Derivatives.hessianTimes(comm, f, x, units);
    assertThat(hessian.values()).containsExactly(slopes, close);
    for (int k = 0; k < 2; k++) {
      double[] column = {y.getPartialDerivative(2 - k, k), y.getPartialDerivative(1 - k, 1 + k)};
      assertThat(Derivatives.tangent(comm, f, x, units[k]).derivative())
          .isCloseTo(slopes[k], close);
      assertThat(tangents.get(k)[0]).isCloseTo(slopes[k], close);
      assertThat(hessian.get(k)).containsExactly(column, close);
      assertThat(Derivatives.hessianTimes(comm, f, x, units[k]).get(0))
          .containsExactly(column, close);
    }
  }

  @ParameterizedTest
  @MethodSource("rules")
  void agreesWithCommonsMath(Twins rule) {
    check(rule);
  }

  @Test
  void theTableHasEveryOperation() {
    assertThat(rules().map(Twins::name))
        .containsAll(
            Stream.of(Real.class.getMethods())
                .filter(
                    method ->
                        method.getReturnType() == Real.class
                            && !Modifier.isStatic(method.getModifiers()))
                .map(Method::getName)
                .toList());
  }

  @Test
  void aRuleWithTheRightValueAndAWrongSlopeFails() {
    Twins wrong =
        new Twins("wrong", (a, b) -> a.multiply(b.getReal()), DerivativeStructure::multiply);
    assertThatThrownBy(() -> check(wrong)).isInstanceOf(AssertionError.class);
  }

  private static void assertSlopes(BinaryOperator<Real> f, double a, double b, double... slopes) {
    Ampi.run(
        1,
        comm -> {
          Objective objective = (_, v) -> f.apply(v.get(0), v.get(1));
          double[] x = {a, b};
          var exactly = within(1e-15);
          assertThat(Derivatives.gradient(comm, objective, x).toArray())
              .containsExactly(slopes, exactly);
          assertThat(Derivatives.hessianTimes(comm, objective, x, x).values())
              .containsExactly(slopes, exactly);
          assertThat(Derivatives.tangent(comm, objective, x, new double[] {1, 2}).derivative())
              .isCloseTo(slopes[0] + 2 * slopes[1], exactly);
        });
  }

  @Test
  void kinksAndEdgesAreAsDocumented() {
    assertSlopes((a, _) -> a.abs(), 0, 1, 1, 0);
    assertSlopes(Real::min, 2, 2, 1, 0);
    assertSlopes(Real::max, 2, 2, 1, 0);
    assertSlopes(Real::hypot, 0, 0, 0, 0);
    assertSlopes(Real::pow, 0, 2, 0, 0);
    assertSlopes((a, b) -> a.pow(0).add(b.pow(1)), 0, 0, 0, 1);
    assertSlopes((a, _) -> a.pow(Real.of(3)), -2, 0, 12, 0);
    assertSlopes((a, _) -> a.rootN(5), -1, 0, 0.2, 0);
    assertSlopes((a, b) -> a.max(Real.ZERO).sqrt().add(b), -2, 3, 0, 1);
  }

  @Test
  void aZeroTangentOrAdjointStaysZeroThroughAnInfiniteSlope() {
    Ampi.run(
        1,
        comm -> {
          double[] x = {0, 4};
          VectorFunction roots = (_, v) -> RealArray.of(v.get(0).sqrt(), v.get(1).sqrt());
          assertThat(Derivatives.pullback(comm, roots, x, new double[] {0, 1}).get(0))
              .containsExactly(0, 0.25);
          assertThat(Derivatives.pushforward(comm, roots, x, new double[] {0, 1}).get(0))
              .containsExactly(0, 0.25);
          Objective second = (c, v) -> roots.evaluate(c, v).get(1);
          assertThat(Derivatives.hessianTimes(comm, second, x, new double[] {1, 32}).get(0))
              .containsExactly(0, -1);
          Objective ofSameNumber =
              (_, v) -> {
                Real r = v.get(0);
                return r.multiply(r).pow(0.75).add(r.subtract(r).sqrt());
              };
          assertThat(Derivatives.gradient(comm, ofSameNumber, x).toArray()).containsExactly(0, 0);
        });
  }

  @Test
  void numbersAreEqualByTheirValuesAndDerivatives() {
    double[] x = {2, 2};
    Objective apart =
        (_, v) -> {
          Real a = v.get(0);
          assertThat(a).isNotEqualTo(v.get(1)).isNotEqualTo(Real.of(2));
          assertThat(a.subtract(a)).isNotEqualTo(Real.ZERO);
          return a;
        };
    Objective alike =
        (_, v) -> {
          Real a = v.get(0);
          Real nan = a.multiply(Double.NaN);
          assertThat(Real.ZERO.subtract(nan)).isEqualTo(nan).hasSameHashCodeAs(nan);
          assertThat(a.negate().multiply(0.0)).isEqualTo(a.subtract(a));
          return a;
        };
    Ampi.run(
        1,
        comm -> {
          double[] direction = {1, 3};
          var _ = Derivatives.gradient(comm, apart, x);
          var _ = Derivatives.tangent(comm, apart, x, direction);
          var _ = Derivatives.hessianTimes(comm, apart, x, direction);
          var _ = Derivatives.tangent(comm, alike, x, direction);
        });
  }
}
