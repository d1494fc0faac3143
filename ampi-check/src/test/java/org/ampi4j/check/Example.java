package org.ampi4j.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import org.ampi4j.Comm;
import org.ampi4j.Derivatives;
import org.ampi4j.Objective;
import org.ampi4j.Op;
import org.ampi4j.Products;
import org.ampi4j.Real;
import org.ampi4j.RealArray;
import org.ampi4j.TangentMode;
import org.ampi4j.VectorFunction;

/** A small program with a known gradient, which is held against every mode. */
public final class Example {
  private Example() {}

  /** One row for each rank. */
  public static double[][] rows(double[]... rows) {
    return rows;
  }

  public static double[] row(double... values) {
    return values;
  }

  /** One number for each rank. */
  public static double[][] each(double... values) {
    return Arrays.stream(values).mapToObj(Example::row).toArray(double[][]::new);
  }

  /** The sum of the cells, each with a weight. */
  public static Real weighted(RealArray cells, double... weights) {
    Real sum = Real.ZERO;
    for (int i = 0; i < weights.length; i++) {
      sum = sum.add(cells.get(i).multiply(weights[i]));
    }
    return sum;
  }

  /** J is the sum of what {@code share} returns on the ranks. */
  public static void check(double[][] x, double value, double[][] gradient, Objective share) {
    Ranks.run(x.length, comm -> check(comm, x[comm.rank()], value, gradient[comm.rank()], share));
  }

  /** As above, inside a rank. */
  public static void check(
      Comm comm, double[] x, double value, double[] gradient, Objective share) {
    VectorFunction f = (c, input) -> RealArray.of(share.evaluate(c, input));
    assertThat(comm.sum(Derivatives.values(comm, f, x)))
        .as("value")
        .isCloseTo(value, within(1e-12));

    Products reverse = Derivatives.pullback(comm, f, x, row(1));
    assertThat(comm.sum(reverse.values())).as("recorded value").isCloseTo(value, within(1e-12));
    assertThat(reverse.get(0))
        .as("gradient on rank %d", comm.rank())
        .containsExactly(gradient, within(1e-12));
    double[] twice = Arrays.stream(gradient).map(g -> -2 * g).toArray();
    assertThat(Derivatives.pullback(comm, f, x, row(1), row(-2)).get(1))
        .as("second lane")
        .containsExactly(twice, within(1e-12));

    double[] direction = new double[x.length];
    Arrays.setAll(direction, i -> Math.sqrt(2.0 + i + 7 * comm.rank()));
    double slope = comm.dot(gradient, direction);
    for (TangentMode mode : TangentMode.values()) {
      Products one = Derivatives.pushforward(comm, f, x, mode, direction);
      assertThat(comm.sum(one.values())).as("value, %s", mode).isCloseTo(value, within(1e-12));
      assertThat(comm.sum(one.get(0)))
          .as("tangent, %s", mode)
          .isCloseTo(slope, within(1e-12 * (100 + Math.abs(slope))));
      Products two = Derivatives.pushforward(comm, f, x, mode, x, direction);
      assertThat(comm.sum(two.get(1)))
          .as("second lane, %s", mode)
          .isCloseTo(slope, within(1e-12 * (100 + Math.abs(slope))));
    }
  }

  /**
   * Holds the gradient and a Hessian-vector product of the ranks' sum against finite differences.
   */
  public static void checkByDifferences(Comm comm, double[] x, Objective share) {
    Objective f = (c, input) -> c.allReduce(share.evaluate(c, input), Op.SUM);
    GradientCheck.of(comm, f, x).assertPassed();
    double[] direction = new double[x.length];
    Arrays.setAll(direction, i -> Math.sin(1.0 + i + 7 * comm.rank()));
    assertThat(Derivatives.tangent(comm, f, x, direction, TangentMode.SHADOWED).derivative())
        .isCloseTo(Derivatives.tangent(comm, f, x, direction).derivative(), within(1e-9));
    double[] up = Derivatives.gradient(comm, f, moved(x, 1e-5, direction)).toArray();
    double[] down = Derivatives.gradient(comm, f, moved(x, -1e-5, direction)).toArray();
    double[] product = Derivatives.hessianTimes(comm, f, x, x, direction).get(1);
    for (int i = 0; i < x.length; i++) {
      assertThat(product[i])
          .as("Hessian product on rank %d at %d", comm.rank(), i)
          .isCloseTo(
              (up[i] - down[i]) / 2e-5,
              within(1e-5 * (1 + Math.abs(product[i]) + Math.abs(up[i]))));
    }
  }

  private static double[] moved(double[] x, double step, double[] direction) {
    double[] moved = new double[x.length];
    Arrays.setAll(moved, i -> x[i] + step * direction[i]);
    return moved;
  }

  /** Inputs between 0.5 and 1.5 that differ by rank and index. */
  public static double[] inputs(Comm comm, int length) {
    double[] x = new double[length];
    Arrays.setAll(x, i -> 1 + 0.5 * Math.sin(1.0 + 3 * i + 17 * comm.rank()));
    return x;
  }
}
