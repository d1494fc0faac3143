package org.ampi4j;

import org.ampi4j.ImplicitSolve.Limits;
import org.ampi4j.core.Iteration;
import org.ampi4j.core.Iteration.Maps;
import org.ampi4j.tape.Arguments;
import org.jspecify.annotations.Nullable;

/**
 * Solves A x = b for a distributed linear {@link Operator}. The derivatives are those of the
 * solution, by b and by all that the operator reads, whatever the first guess. They take one more
 * solve for each lane, with a transpose that is derived from the operator. The tape does not grow
 * with the iterations.
 *
 * <p>All ranks give the same settings, which return the solver itself and hold for the derivatives'
 * solves too. If any solve fails to converge, every rank gets an {@link
 * org.ampi4j.types.AmpiException}.
 */
public final class LinearSolve {
  @FunctionalInterface
  private interface Method {
    double[] solve(Iteration iteration, Maps maps, double[] b, double[] start);
  }

  private static final String NAME = "LinearSolve";

  private final Comm comm;
  private final Method method;
  private Limits limits = Limits.USUAL;
  private @Nullable Operator preconditioner;

  private LinearSolve(Comm comm, Method method) {
    this.comm = comm;
    this.method = method;
  }

  /** For an operator and a preconditioner that are symmetric and positive definite. */
  public static LinearSolve conjugateGradients(Comm comm) {
    return new LinearSolve(comm, Iteration::conjugateGradients);
  }

  /** For any regular operator. It restarts after so many iterations, and holds as many vectors. */
  public static LinearSolve gmres(Comm comm, int restart) {
    if (restart < 1) {
      throw new Arguments(comm.raw, NAME)
          .bad("GMRES cannot restart after %d iterations".formatted(restart));
    }
    return new LinearSolve(
        comm, (iteration, maps, b, start) -> iteration.gmres(maps, restart, b, start));
  }

  /** Sets the bound on |b - A x| / |b|, in 2-norms; at first 1e-10. */
  public LinearSolve tolerance(double relative) {
    limits = limits.withTolerance(new Arguments(comm.raw, NAME), relative);
    return this;
  }

  /** Sets the most iterations of one solve; at first 10000. */
  public LinearSolve maxIterations(int most) {
    limits = limits.withIterations(new Arguments(comm.raw, NAME), most);
    return this;
  }

  /** Sets a linear operator that is near the inverse of A. The derivatives do not depend on it. */
  public LinearSolve preconditioner(Operator nearInverse) {
    preconditioner = nearInverse;
    return this;
  }

  /**
   * Overwrites x, which holds a first guess, by the solution. All ranks call it.
   *
   * @param b this rank's part of the right-hand side, as long as x; neither has ghost cells
   * @return the number of iterations
   */
  public int solve(Operator a, RealArray b, RealArray x) {
    Arguments check = new Arguments(comm.raw, NAME);
    if (b.length() != x.length()) {
      throw check.bad("b has %d cells, but x has %d".formatted(b.length(), x.length()));
    }
    // The operator may use b's cells as work space, and runs before the residual is formed.
    int[] iterations = new int[1];
    comm.state.tidily(
        () ->
            iterations[0] =
                system(a, comm.state.differentiating() == null ? b : b.copy()).solve(x));
    return iterations[0];
  }

  private ImplicitSolve system(Operator a, RealArray b) {
    return new ImplicitSolve(comm, NAME, limits, a, preconditioner) {
      @Override
      double[] solution(Iteration iteration, Maps maps, double[] start) {
        return method.solve(iteration, maps, b.toArray(), start);
      }

      @Override
      double[] inverse(Iteration iteration, Maps maps, double[] vector) {
        return method.solve(iteration, maps, vector, new double[vector.length]);
      }

      @Override
      Sides residual(RealArray at, RealArray image) {
        return new Sides(b, image);
      }
    };
  }
}
