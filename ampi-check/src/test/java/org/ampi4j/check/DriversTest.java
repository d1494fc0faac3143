package org.ampi4j.check;

import static org.ampi4j.check.Example.inputs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import org.ampi4j.Derivatives;
import org.ampi4j.Inputs;
import org.ampi4j.Objective;
import org.ampi4j.Op;
import org.ampi4j.Products;
import org.ampi4j.Real;
import org.ampi4j.RealArray;
import org.ampi4j.VectorFunction;
import org.ampi4j.testing.OnBothTransports;
import org.ampi4j.types.AmpiException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@OnBothTransports
class DriversTest {
  /** J = rate^2 (1 + 2 + 3) + shift, where rank r has u = r + 1. */
  @Test
  void aSharedInputCountsOnceAndItsDerivativesAreSummed() {
    Ranks.run(
        3,
        comm -> {
          Inputs inputs =
              Inputs.of(comm)
                  .shared("rate", 5)
                  .local("unused", new double[comm.rank()])
                  .local("u", comm.rank() + 1)
                  .shared("shift", 0, 7);
          Objective f =
              inputs.objective(
                  (c, in) ->
                      c.allReduce(in.real("u").multiply(in.real("rate").pow(2)), Op.SUM)
                          .add(in.array("shift").get(1)));
          double[] x = inputs.toArray();
          assertThat(Derivatives.value(comm, f, x)).isEqualTo(157);
          Inputs gradient = inputs.with(Derivatives.gradient(comm, f, x).toArray());
          assertThat(gradient.get("rate")).containsExactly(60);
          assertThat(gradient.get("shift")).containsExactly(0, 1);
          assertThat(gradient.get("u")).containsExactly(25);
          assertThat(gradient.get("unused")).containsExactly(new double[comm.rank()]);

          double[] alongRate =
              Inputs.of(comm)
                  .shared("rate", 1)
                  .local("unused", new double[comm.rank()])
                  .local("u", 0)
                  .shared("shift", 0, 0)
                  .toArray();
          Inputs column = inputs.with(Derivatives.hessianTimes(comm, f, x, alongRate).get(0));
          assertThat(column.get("rate")).containsExactly(12);
          assertThat(column.get("u")).containsExactly(10);
        });
  }

  @Test
  void sharedInputsThatDifferAndUnknownNamesAreRefused() {
    Ranks.runOnce(
        3,
        comm -> {
          Inputs inputs = Inputs.of(comm).local("u", 1);
          int odd = comm.rank() / 2;
          assertThatThrownBy(() -> inputs.shared("p", 1, odd))
              .isInstanceOf(AmpiException.class)
              .hasMessageContaining("entry 1 of the shared input 'p'");
          assertThatThrownBy(() -> inputs.shared("p", new double[odd]))
              .hasMessageContaining("another name or length");
          assertThatThrownBy(() -> inputs.shared("p" + odd, 1))
              .hasMessageContaining("another name or length");
          assertThatThrownBy(() -> inputs.local("u", 2)).hasMessageContaining("is taken");
          assertThatThrownBy(() -> inputs.get("v")).hasMessageContaining("no input 'v', only [u]");
        });
  }

  /**
   * Output m is sin of the sum over all inputs n of (m + 1) x_n / (n + 1); rank 1 has none of
   * either.
   */
  @ParameterizedTest
  @CsvSource({"10, 12", "25, 9", "1, 1"})
  void jacobiansByTangentsAndByAdjoints(int inputs, int outputs) {
    Ranks.runOnce(
        3,
        comm -> {
          int share = comm.rank() == 1 ? 0 : 1;
          int half = comm.rank() / 2;
          VectorFunction f =
              (c, x) -> {
                Real sum = Real.ZERO;
                for (int n = 0; n < x.length(); n++) {
                  sum = sum.add(x.get(n).divide(half * inputs + n + 1.0));
                }
                sum = c.allReduce(sum, Op.SUM);
                RealArray y = RealArray.zeros(share * outputs);
                for (int m = 0; m < y.length(); m++) {
                  y.set(m, sum.multiply(half * outputs + m + 1).sin());
                }
                return y;
              };
          double[] x = new double[share * inputs];
          double[][] rows = Derivatives.jacobian(comm, f, x);
          assertThat(rows.length).isEqualTo(share * outputs);
          for (int m = 0; m < rows.length; m++) {
            assertThat(rows[m]).hasSize(2 * inputs);
            for (int n = 0; n < 2 * inputs; n++) {
              assertThat(rows[m][n]).isCloseTo((half * outputs + m + 1.0) / (n + 1), within(1e-13));
            }
          }
        });
  }

  @Test
  void manySeedsAndDirectionsTakeOneRun() {
    Ranks.runOnce(
        2,
        comm -> {
          int[] runs = {0};
          VectorFunction f =
              (c, x) -> {
                runs[0]++;
                return RealArray.of(c.allReduce(x.get(0), Op.PROD));
              };
          double[] x = {comm.rank() + 2};
          double[][] vectors = {{comm.rank()}, {1 - comm.rank()}, {10}};
          Products forward = Derivatives.pushforward(comm, f, x, vectors);
          Products reverse = Derivatives.pullback(comm, f, x, vectors);
          assertThat(runs).containsExactly(2);
          assertThat(new double[] {forward.get(0)[0], forward.get(1)[0], forward.get(2)[0]})
              .containsExactly(2, 3, 50);
          assertThat(reverse.get(2)).containsExactly(20.0 * (3 - comm.rank()));
          assertThatThrownBy(() -> Derivatives.pullback(comm, f, x, new double[1 + comm.rank()][1]))
              .hasMessageContaining("equally many vectors");
        });
  }

  @Test
  void anObjectiveThatIsNotReducedIsRefusedInEveryMode() {
    Ranks.runOnce(
        2,
        comm -> {
          Objective local = (_, x) -> x.get(0).sin();
          double[] x = inputs(comm, 1);
          assertThatThrownBy(() -> Derivatives.value(comm, local, x))
              .hasMessageContaining("reduce first");
          for (double[] at : new double[][] {x, {1}}) {
            assertThatThrownBy(() -> Derivatives.gradient(comm, local, at))
                .isInstanceOf(AmpiException.class)
                .hasMessageContaining("reduce first");
            assertThatThrownBy(() -> Derivatives.tangent(comm, local, at, x))
                .hasMessageContaining("reduce first");
            assertThatThrownBy(() -> Derivatives.hessianTimes(comm, local, at, x))
                .hasMessageContaining("reduce first");
          }
          assertThat(Derivatives.gradient(comm, (_, _) -> Real.ONE, x).toArray())
              .containsExactly(0);
        });
  }
}
