package org.ampi4j.check;

import static org.ampi4j.check.Example.inputs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import org.ampi4j.Comm;
import org.ampi4j.CustomRule;
import org.ampi4j.Derivatives;
import org.ampi4j.Objective;
import org.ampi4j.Op;
import org.ampi4j.RealArray;
import org.ampi4j.Tape;
import org.ampi4j.testing.OnBothTransports;
import org.junit.jupiter.api.Test;

@OnBothTransports
class CustomRuleTest {
  /** Every rank gets the sum of the squares of all ranks' numbers. */
  private static class Squares implements CustomRule {
    final Comm comm;

    Squares(Comm comm) {
      this.comm = comm;
    }

    @Override
    public double[] value(double[] x) {
      return new double[] {comm.dot(x, x)};
    }

    @Override
    public double[] tangent(double[] x, double[] y, double[] xDot) {
      return new double[] {2 * comm.dot(x, xDot)};
    }

    @Override
    public double[] adjoint(double[] x, double[] y, double[] yBar) {
      double seed = comm.sum(yBar);
      return Arrays.stream(x).map(entry -> 2 * entry * seed).toArray();
    }
  }

  private static final class CurvedSquares extends Squares {
    CurvedSquares(Comm comm) {
      super(comm);
    }

    @Override
    public double[] curvature(double[] x, double[] y, double[] xDot, double[] yBar) {
      return adjoint(xDot, y, yBar);
    }
  }

  /** Rank 1's argument is constant, and rank 2 makes no use of the result. */
  private static Objective program(boolean byRule) {
    return (comm, x) -> {
      RealArray argument = comm.rank() == 1 ? RealArray.of(0.5, 2) : x.select(2, 0, 2);
      RealArray y =
          byRule
              ? new CurvedSquares(comm).apply(argument)
              : RealArray.of(comm.dot(argument, argument));
      x.set(0, x.get(1).multiply(comm.rank() == 2 ? x.get(2) : y.get(0).multiply(0.1).sin()));
      return comm.allReduce(x.get(0), Op.SUM);
    };
  }

  @Test
  void aRuleThatCommunicatesActsAsWhatItStandsFor() {
    Ranks.run(
        3,
        comm ->
            TimeLoopTest.assertSameDerivatives(
                comm, program(true), program(false), inputs(comm, 3)));
  }

  @Test
  void itsTapeIsItsInputAndOutput() {
    Ranks.runOnce(
        1,
        comm -> {
          try (Tape tape = Tape.start(comm)) {
            RealArray x = tape.input(inputs(comm, 1000));
            long before = tape.statistics().bytes();
            var _ = new Squares(comm).apply(x);
            assertThat(tape.statistics().bytes() - before).isBetween(8008L, 8500L);
            assertThat(tape.statistics().operations()).isZero();
          }
        });
  }

  @Test
  void secondOrderWithoutCurvatureAndWrongLengthsAreRefused() {
    Ranks.runOnce(
        1,
        comm -> {
          double[] x = {1, 2};
          assertThatThrownBy(
                  () ->
                      Derivatives.hessianTimes(
                          comm, (c, v) -> new Squares(c).apply(v).get(0), x, x))
              .isInstanceOf(UnsupportedOperationException.class)
              .hasMessageContaining("override curvature");
          CustomRule tooShort =
              new Squares(comm) {
                @Override
                public double[] adjoint(double[] x, double[] y, double[] yBar) {
                  return yBar;
                }
              };
          assertThatThrownBy(
                  () -> Derivatives.gradient(comm, (_, v) -> tooShort.apply(v).get(0), x))
              .hasMessageContaining("adjoint returned 1 numbers, but must return 2");
        });
  }
}
