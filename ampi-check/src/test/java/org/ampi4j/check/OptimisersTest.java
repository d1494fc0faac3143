package org.ampi4j.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.ampi4j.Comm;
import org.ampi4j.CommonsMath;
import org.ampi4j.Inputs;
import org.ampi4j.Lbfgs;
import org.ampi4j.Objective;
import org.ampi4j.Op;
import org.ampi4j.Real;
import org.ampi4j.RealArray;
import org.ampi4j.VectorFunction;
import org.ampi4j.testing.OnBothTransports;
import org.ampi4j.types.AmpiException;
import org.apache.commons.math3.fitting.leastsquares.LeastSquaresBuilder;
import org.apache.commons.math3.fitting.leastsquares.LevenbergMarquardtOptimizer;
import org.apache.commons.math3.optim.InitialGuess;
import org.apache.commons.math3.optim.MaxEval;
import org.apache.commons.math3.optim.SimpleValueChecker;
import org.apache.commons.math3.optim.nonlinear.scalar.GoalType;
import org.apache.commons.math3.optim.nonlinear.scalar.ObjectiveFunction;
import org.apache.commons.math3.optim.nonlinear.scalar.ObjectiveFunctionGradient;
import org.apache.commons.math3.optim.nonlinear.scalar.gradient.NonLinearConjugateGradientOptimizer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@OnBothTransports
class OptimisersTest {
  /** Rosenbrock's chain, whose minimum is 0 where all are 1. Its links cross the ranks. */
  private static Real rosenbrock(Comm comm, RealArray x) {
    boolean last = comm.rank() == comm.size() - 1;
    RealArray chain = RealArray.zeros(x.length() + (last ? 0 : 1));
    chain.slice(0, x.length()).copyFrom(x);
    comm.sendRecv(
        x.slice(0, 1),
        comm.rank() == 0 ? Comm.PROC_NULL : comm.rank() - 1,
        0,
        chain.slice(x.length(), chain.length()),
        last ? Comm.PROC_NULL : comm.rank() + 1,
        0);
    Real sum = Real.ZERO;
    for (int i = 0; i + 1 < chain.length(); i++) {
      Real here = chain.get(i);
      sum =
          sum.add(chain.get(i + 1).subtract(here.pow(2)).pow(2).multiply(100))
              .add(here.subtract(1).pow(2));
    }
    return comm.allReduce(sum, Op.SUM);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void lbfgsFindsTheEndOfRosenbrocksValley(int ranks) {
    Ranks.runOnce(
        ranks,
        comm -> {
          List<Double> values = new ArrayList<>();
          Lbfgs.Result result =
              Lbfgs.of(comm)
                  .tolerance(1e-10)
                  .progress(step -> values.add(step.value()))
                  .minimize(OptimisersTest::rosenbrock, new double[6 / ranks]);
          assertThat(result.status()).isEqualTo(Lbfgs.Status.CONVERGED);
          assertThat(Arrays.stream(result.point()).boxed())
              .allSatisfy(x -> assertThat(x).isCloseTo(1, within(1e-8)));
          assertThat(result.evaluations()).isLessThan(100);
          assertThat(values)
              .hasSize(result.iterations() + 1)
              .isSortedAccordingTo(Comparator.reverseOrder());
        });
  }

  @Test
  void lbfgsStepsBackFromWhereThereIsNoValue() {
    Ranks.runOnce(
        2,
        comm -> {
          Objective f =
              (c, x) ->
                  c.allReduce(
                      x.get(0).multiply(100 * (c.rank() + 1)).subtract(x.get(0).log()), Op.SUM);
          Lbfgs.Result result = Lbfgs.of(comm).tolerance(1e-9).minimize(f, new double[] {0.3});
          assertThat(result.point()[0]).isCloseTo(0.01 / (comm.rank() + 1), within(1e-9));
          assertThatThrownBy(() -> Lbfgs.of(comm).minimize(f, new double[] {-comm.rank()}))
              .isInstanceOf(AmpiException.class)
              .hasMessageContaining("at the start");
        });
  }

  @Test
  void lbfgsSaysWhyItStops() {
    Ranks.runOnce(
        1,
        comm -> {
          assertThat(
                  Lbfgs.of(comm)
                      .maxIterations(3)
                      .minimize(OptimisersTest::rosenbrock, new double[2])
                      .status())
              .isEqualTo(Lbfgs.Status.OUT_OF_ITERATIONS);
          assertThat(Lbfgs.of(comm).minimize((_, x) -> x.get(0).abs(), new double[1]).status())
              .isEqualTo(Lbfgs.Status.STALLED);
          assertThat(Lbfgs.of(comm).minimize((_, x) -> x.get(0).pow(2), new double[1]).iterations())
              .isZero();
        });
  }

  @Test
  void commonsMathMinimisesAnObjective() {
    Ranks.runOnce(
        2,
        comm -> {
          Objective f =
              (c, x) ->
                  c.allReduce(x.get(0).exp().subtract(x.get(0).multiply(2 + c.rank())), Op.SUM);
          CommonsMath whole = CommonsMath.of(comm, new double[1]);
          double[] best =
              new NonLinearConjugateGradientOptimizer(
                      NonLinearConjugateGradientOptimizer.Formula.POLAK_RIBIERE,
                      new SimpleValueChecker(1e-14, 0))
                  .optimize(
                      new MaxEval(2000),
                      new ObjectiveFunction(whole.value(f)),
                      new ObjectiveFunctionGradient(whole.gradient(f)),
                      GoalType.MINIMIZE,
                      new InitialGuess(whole.start()))
                  .getPoint();
          assertThat(whole.part(best)[0]).isCloseTo(Math.log(2 + comm.rank()), within(1e-6));
          assertThatThrownBy(() -> whole.value(f).value(new double[] {comm.rank(), 0}))
              .isInstanceOf(AmpiException.class)
              .hasMessageContaining("different points");
        });
  }

  /** Each rank has a decay curve of its own height, and all share the rate. */
  @Test
  void commonsMathFitsLocalAndSharedParameters() {
    Ranks.runOnce(
        3,
        comm -> {
          Inputs inputs = Inputs.of(comm).local("height", 1).shared("rate", 1);
          VectorFunction curves =
              (_, x) -> {
                Inputs.Variables in = inputs.split(x);
                RealArray y = RealArray.zeros(4);
                for (int t = 0; t < 4; t++) {
                  y.set(t, in.real("rate").multiply(-t).exp().multiply(in.real("height")));
                }
                return y;
              };
          double[] measured = new double[12];
          Arrays.setAll(measured, k -> (2 + Math.floorDiv(k, 4)) * Math.exp(-0.3 * (k % 4)));
          CommonsMath whole = CommonsMath.of(comm, inputs.toArray());
          var problem =
              new LeastSquaresBuilder()
                  .model(whole.model(curves))
                  .target(measured)
                  .start(whole.start())
                  .maxEvaluations(100)
                  .maxIterations(100)
                  .build();
          Inputs fit =
              inputs.with(
                  whole.part(
                      new LevenbergMarquardtOptimizer().optimize(problem).getPoint().toArray()));
          assertThat(fit.get("rate")[0]).isCloseTo(0.3, within(1e-9));
          assertThat(fit.get("height")[0]).isCloseTo(2 + comm.rank(), within(1e-9));
        });
  }
}
