package org.ampi4j.check;

import static org.ampi4j.check.Example.inputs;
import static org.ampi4j.check.Example.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.ampi4j.Objective;
import org.ampi4j.Op;
import org.ampi4j.Real;
import org.ampi4j.TypedBuffer;
import org.ampi4j.check.CollectiveCasesTest.Affine;
import org.ampi4j.check.program.Composition;
import org.ampi4j.testing.OnBothTransports;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@OnBothTransports
class GradientCheckTest {
  @Test
  void aWrongAdjointIsCaughtAndLocated() {
    var wrong =
        new Composition() {
          @Override
          public void adjoint(double[] l, double[] r, double[] yBar, double[] lBar, double[] rBar) {
            super.adjoint(l, r, yBar, lBar, rBar);
            rBar[1] *= 1.001;
          }
        };
    Op compose = Op.of("compose", TypedBuffer.typeOf(Affine.class), wrong);
    Objective f = (comm, x) -> comm.allReduce(new Affine(x.get(0), x.get(1)), compose).b();
    Ranks.runOnce(
        2,
        comm -> {
          GradientCheck check = GradientCheck.of(comm, f, inputs(comm, 2));
          assertThat(check.worstRank()).isEqualTo(1);
          assertThat(check.worstIndex()).isEqualTo(1);
          assertThat(check.taylorOrder()).isBetween(0.9, 1.1);
          assertThatThrownBy(check::assertPassed)
              .isInstanceOf(AssertionError.class)
              .hasMessageContainingAll(
                  "differences FAILED",
                  "rank 1, index 1",
                  "dot-product test FAILED",
                  "Taylor test FAILED");
        });
  }

  @Test
  void oneDroppedDerivativeAmongManyIsFound() {
    Objective f =
        (comm, x) -> {
          Real sum = Real.ZERO;
          for (int i = 0; i < x.length(); i++) {
            sum =
                sum.add(
                    (comm.rank() == 2 && i == 317 ? Real.of(x.get(i).getReal()) : x.get(i)).exp());
          }
          return comm.allReduce(sum, Op.SUM);
        };
    Ranks.runOnce(
        3,
        comm ->
            assertThat(GradientCheck.of(comm, f, inputs(comm, 500)).toString())
                .contains("check FAILED", "rank 2, index 317", "dot-product test passed"));
  }

  @Test
  void aTinyInputDoesNotHideADroppedDerivative() {
    Objective f = (_, x) -> x.get(0).add(x.get(1).getReal());
    Ranks.runOnce(
        1, comm -> assertThat(GradientCheck.of(comm, f, row(1, 1e-14)).passed()).isFalse());
  }

  @Test
  void aGradientThatIsNotFiniteFails() {
    Ranks.runOnce(
        1,
        comm ->
            assertThat(GradientCheck.of(comm, (_, x) -> x.get(0).sqrt(), row(0)).passed())
                .isFalse());
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-9, 1, 1e9})
  void rightGradientsPassAtAnyScale(double scale) {
    Ranks.runOnce(
        2,
        comm -> {
          double[] x = row(scale * (1 + comm.rank()), scale / 3, 0);
          Objective smooth =
              (c, v) ->
                  c.allReduce(
                      v.get(0).divide(scale).sin().multiply(v.get(1)).add(v.get(2)), Op.PROD);
          GradientCheck.of(comm, smooth, x).assertPassed();
          GradientCheck.of(comm, (c, v) -> c.sum(v), x).assertPassed();
          GradientCheck.of(comm, (_, _) -> Real.of(scale), x).assertPassed();
          Objective atMinimum =
              (c, v) ->
                  c.allReduce(v.get(1).divide(scale).subtract(1 / 3.0).expm1().pow(2), Op.SUM);
          GradientCheck.of(comm, atMinimum, x).assertPassed();
        });
  }
}
