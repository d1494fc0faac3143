package org.ampi4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.apache.commons.math3.Field;
import org.apache.commons.math3.geometry.euclidean.threed.FieldVector3D;
import org.apache.commons.math3.linear.Array2DRowFieldMatrix;
import org.apache.commons.math3.linear.FieldLUDecomposition;
import org.apache.commons.math3.ode.FieldExpandableODE;
import org.apache.commons.math3.ode.FieldODEState;
import org.apache.commons.math3.ode.FirstOrderFieldDifferentialEquations;
import org.apache.commons.math3.ode.FirstOrderFieldIntegrator;
import org.apache.commons.math3.ode.nonstiff.ClassicalRungeKuttaFieldIntegrator;
import org.apache.commons.math3.ode.nonstiff.DormandPrince54FieldIntegrator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Commons Math's generic code runs on {@link Real}, and gives the closed forms' derivatives. */
@Timeout(60)
class FieldCodeTest {
  private static final Field<Real> FIELD = Real.ZERO.getField();

  private record Spring(Real frequency) implements FirstOrderFieldDifferentialEquations<Real> {
    @Override
    public int getDimension() {
      return 2;
    }

    @Override
    public void init(Real start, Real[] y, Real end) {}

    @Override
    public Real[] computeDerivatives(Real t, Real[] y) {
      return new Real[] {y[1], y[0].multiply(frequency.pow(2)).negate()};
    }
  }

  /** The position is a cos(w t), for the inputs a, w and t. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void integrators(boolean adaptive) {
    Objective position =
        (_, x) -> {
          FirstOrderFieldIntegrator<Real> integrator =
              adaptive
                  ? new DormandPrince54FieldIntegrator<>(FIELD, 1e-8, 1, 1e-11, 1e-11)
                  : new ClassicalRungeKuttaFieldIntegrator<>(FIELD, Real.of(0.0047));
          var start = new FieldODEState<>(Real.ZERO, new Real[] {x.get(0), Real.ZERO});
          return integrator.integrate(
                  new FieldExpandableODE<>(new Spring(x.get(1))), start, x.get(2))
              .getState()[0];
        };
    Ampi.run(
        1,
        comm -> {
          double[] x = {3, 2, 1.5};
          double cos = Math.cos(3);
          double sin = Math.sin(3);
          assertThat(Derivatives.gradient(comm, position, x).toArray())
              .containsExactly(new double[] {cos, -4.5 * sin, -6 * sin}, within(1e-7));
          assertThat(Derivatives.hessianTimes(comm, position, x, new double[] {1, 0, 0}).get(0))
              .containsExactly(new double[] {0, -1.5 * sin, -2 * sin}, within(1e-6));
        });
  }

  /** The derivatives of a determinant are the cofactors, also by an entry that is zero. */
  @Test
  void lu() {
    Objective determinant =
        (_, x) -> {
          Real[][] rows = {{x.get(0), x.get(1)}, {x.get(2), x.get(3)}};
          return new FieldLUDecomposition<>(new Array2DRowFieldMatrix<>(rows)).getDeterminant();
        };
    Ampi.run(
        1,
        comm ->
            assertThat(Derivatives.gradient(comm, determinant, new double[] {2, 3, 0, 5}).toArray())
                .containsExactly(new double[] {5, 0, -3, 2}, within(1e-14)));
  }

  @Test
  void geometry() {
    Objective length = (_, x) -> new FieldVector3D<>(x.get(0), x.get(1), x.get(2)).getNorm();
    Ampi.run(
        1,
        comm ->
            assertThat(Derivatives.gradient(comm, length, new double[] {2, 3, 6}).toArray())
                .containsExactly(new double[] {2 / 7.0, 3 / 7.0, 6 / 7.0}, within(1e-15)));
  }
}
