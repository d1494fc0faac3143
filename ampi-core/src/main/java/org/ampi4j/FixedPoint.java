package org.ampi4j;

import org.ampi4j.ImplicitSolve.Limits;
import org.ampi4j.core.Iteration;
import org.ampi4j.core.Iteration.Maps;
import org.ampi4j.core.Vectors;
import org.ampi4j.tape.Arguments;

/**
 * Repeats x = G(x) for a distributed {@link Operator} until x stands still. The derivatives are
 * those of the fixed point, by all that G reads, whatever the first guess. They repeat the
 * linearised G, which converges if the fixed point attracts. The tape does not grow with the
 * iterations.
 *
 * <p>All ranks give the same settings, which return the solver itself and hold for the derivatives'
 * iterations too. If any fails to converge, every rank gets an {@link
 * org.ampi4j.types.AmpiException}.
 */
public final class FixedPoint {
  private static final String NAME = "FixedPoint";

  private final Comm comm;
  private Limits limits = Limits.USUAL;

  private FixedPoint(Comm comm) {
    this.comm = comm;
  }

  /** A solver for all ranks of {@code comm}. */
  public static FixedPoint of(Comm comm) {
    return new FixedPoint(comm);
  }

  /**
   * Sets the bound on |G(x) - x| / |G(x)|, in 2-norms; at first 1e-10. If G contracts by a factor
   * q, the error is up to q / (1 - q) times that.
   */
  public FixedPoint tolerance(double relative) {
    limits = limits.withTolerance(new Arguments(comm.raw, NAME), relative);
    return this;
  }

  /** Sets the most iterations of one solve; at first 10000. */
  public FixedPoint maxIterations(int most) {
    limits = limits.withIterations(new Arguments(comm.raw, NAME), most);
    return this;
  }

  /**
   * Overwrites x, which holds a first guess, by the fixed point. All ranks call it.
   *
   * @return the number of iterations
   */
  public int solve(Operator g, RealArray x) {
    comm.raw.requireUsable(NAME);
    return new ImplicitSolve(comm, NAME, limits, g, null) {
      @Override
      double[] solution(Iteration iteration, Maps maps, double[] start) {
        return iteration.fixedPoint(maps.matrix(), start);
      }

      @Override
      double[] inverse(Iteration iteration, Maps maps, double[] vector) {
        return iteration.fixedPoint(z -> Vectors.add(maps.matrix().apply(z), 1, vector), vector);
      }

      @Override
      Sides residual(RealArray at, RealArray image) {
        return new Sides(image, at);
      }
    }.solve(x);
  }
}
