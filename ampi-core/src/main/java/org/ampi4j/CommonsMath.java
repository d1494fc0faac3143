package org.ampi4j;

import java.util.Arrays;
import org.ampi4j.tape.Arguments;
import org.ampi4j.tape.wire.Housekeeping;
import org.ampi4j.types.AmpiException;
import org.apache.commons.math3.analysis.MultivariateFunction;
import org.apache.commons.math3.analysis.MultivariateVectorFunction;
import org.apache.commons.math3.fitting.leastsquares.MultivariateJacobianFunction;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.RealVector;
import org.apache.commons.math3.util.Pair;

/**
 * Presents distributed functions to the optimisers and least-squares fitters of Commons Math. Those
 * know no ranks, so every rank runs the same optimiser on whole vectors, in which the ranks' parts
 * follow each other. For many unknowns, {@link Lbfgs} keeps them distributed.
 *
 * <p>All ranks get the same bits from every function, and must call it at the same point, or they
 * get an {@link AmpiException}. So a randomised optimiser needs one seed on all ranks.
 */
public final class CommonsMath {
  private static final String NAME = "CommonsMath";

  private final Comm comm;
  private final Partition inputs;
  private final double[] start;

  private CommonsMath(Comm comm, double[] x) {
    this.comm = comm;
    inputs = new Partition(comm, x.length);
    start = inputs.whole(x);
  }

  /**
   * For functions whose input is spread as this first guess is. All ranks call it with their part.
   */
  public static CommonsMath of(Comm comm, double[] x) {
    return new CommonsMath(comm, x);
  }

  /** A new array of the whole first guess. */
  public double[] start() {
    return start.clone();
  }

  /** A new array of this rank's part of a whole point, such as the optimum. */
  public double[] part(double[] point) {
    if (point.length != inputs.total) {
      throw new Arguments(comm.raw, NAME)
          .bad("the point has %d entries, but needs %d".formatted(point.length, inputs.total));
    }
    return inputs.part(point);
  }

  /** The objective, for an {@code ObjectiveFunction}. */
  public MultivariateFunction value(Objective f) {
    return point -> Housekeeping.max(comm.raw, NAME, Derivatives.value(comm, f, agreed(point)))[0];
  }

  /** Its whole gradient, for an {@code ObjectiveFunctionGradient}. */
  public MultivariateVectorFunction gradient(Objective f) {
    return point -> inputs.whole(Derivatives.gradient(comm, f, agreed(point)).toArray());
  }

  /**
   * A function's whole output and {@link Derivatives#jacobian Jacobian}, for a {@code
   * LeastSquaresBuilder}.
   */
  public MultivariateJacobianFunction model(VectorFunction f) {
    return point -> {
      Jacobian jacobian = new Jacobian(comm, f, agreed(point.toArray()));
      int columns = inputs.total;
      double[] mine = Arrays.stream(jacobian.rows).flatMapToDouble(Arrays::stream).toArray();
      double[] all = new Partition(comm, mine.length).whole(mine);
      double[][] rows = new double[jacobian.outputs.total][];
      Arrays.setAll(rows, row -> Arrays.copyOfRange(all, row * columns, (row + 1) * columns));
      return new Pair<RealVector, RealMatrix>(
          new ArrayRealVector(jacobian.outputs.whole(jacobian.values), false),
          new Array2DRowRealMatrix(rows, false));
    };
  }

  private double[] agreed(double[] point) {
    double hash = Arrays.hashCode(point);
    double[] most = Housekeeping.max(comm.raw, NAME, hash, -hash);
    if (most[0] != -most[1]) {
      throw new AmpiException(
          NAME
              + ": the ranks' optimisers ask for different points; give them the same settings, data and seed");
    }
    return part(point);
  }
}
