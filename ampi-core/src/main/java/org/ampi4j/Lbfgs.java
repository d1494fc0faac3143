package org.ampi4j;

import static org.ampi4j.core.Vectors.add;
import static org.ampi4j.core.Vectors.scaled;
import static org.ampi4j.core.Vectors.sum;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.ampi4j.core.LineSearch;
import org.ampi4j.core.LineSearch.Trial;
import org.ampi4j.core.Vectors;
import org.ampi4j.tape.Arguments;
import org.ampi4j.tape.wire.Housekeeping;
import org.ampi4j.types.AmpiException;
import org.jspecify.annotations.Nullable;

/**
 * Minimises an objective by limited-memory BFGS, with a line search for the strong Wolfe
 * conditions. Every vector stays distributed as the input is. Where the objective is infinite or
 * NaN, it steps back. All ranks give the same settings, which return the optimiser itself.
 */
public final class Lbfgs {
  /** Whether, and why, the search has ended. */
  public enum Status {
    /** It goes on; only a progress listener sees this. */
    RUNNING,
    /** The gradient's norm has fallen to the tolerance. */
    CONVERGED,
    /** It has used up its iterations. */
    OUT_OF_ITERATIONS,
    /** No step downhill lowers the value: rounding or a kink is in the way. */
    STALLED
  }

  /** The best point after some iterations. All but the point is the same on all ranks. */
  public static final class Result {
    private final Point point;
    private final int iterations;
    private final int evaluations;
    private final Status status;

    private Result(Point point, int iterations, int evaluations, Status status) {
      this.point = point;
      this.iterations = iterations;
      this.evaluations = evaluations;
      this.status = status;
    }

    /** A new array of this rank's part of the point. */
    public double[] point() {
      return point.x.clone();
    }

    /** The objective's value there. */
    public double value() {
      return point.value;
    }

    /** The 2-norm of the whole gradient there. */
    public double gradientNorm() {
      return point.norm;
    }

    /** The steps that were taken. */
    public int iterations() {
      return iterations;
    }

    /** The gradients that were computed. */
    public int evaluations() {
      return evaluations;
    }

    /** Whether the point is a minimum, to the tolerance. */
    public Status status() {
      return status;
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Point(double[] x, double value, double[] gradient, double norm) {}

  /** A step, the change of the gradient along it, their product, and the latter's with itself. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Pair(double[] step, double[] change, double product, double squares) {}

  private static final String NAME = "Lbfgs";

  private final Comm comm;
  private final Vectors vectors;
  private int history = 10;
  private double tolerance = 1e-6;
  private int maxIterations = 1000;
  private Consumer<Result> progress = _ -> {};

  private Lbfgs(Comm comm) {
    this.comm = comm;
    vectors = new Vectors(comm.raw, NAME);
  }

  /** An optimiser for all ranks of {@code comm}. */
  public static Lbfgs of(Comm comm) {
    return new Lbfgs(comm);
  }

  /** Sets how many steps it remembers, at two vectors each; at first 10. */
  public Lbfgs history(int steps) {
    require(steps >= 1, "it must remember at least 1 step, not " + steps);
    history = steps;
    return this;
  }

  /** Sets the gradient's norm at which it stops, relative to that at the start; at first 1e-6. */
  public Lbfgs tolerance(double relative) {
    require(relative >= 0 && relative < 1, "the tolerance must be from 0 up to 1, not " + relative);
    tolerance = relative;
    return this;
  }

  /** Sets the most steps that it takes; at first 1000. */
  public Lbfgs maxIterations(int most) {
    require(most >= 0, "it cannot take %d iterations".formatted(most));
    maxIterations = most;
    return this;
  }

  /** Has a listener on this rank hear of the start, and of every step. */
  public Lbfgs progress(Consumer<Result> listener) {
    progress = listener;
    return this;
  }

  private void require(boolean condition, String problem) {
    if (!condition) {
      throw new Arguments(comm.raw, NAME).bad(problem);
    }
  }

  /**
   * Searches from a first guess, of which each rank gives its part. All ranks call it, outside any
   * evaluation. See the result's {@link Result#status status} for how it ended.
   *
   * @throws AmpiException on every rank, if the value or the gradient at the start is not finite
   */
  public Result minimize(Objective f, double[] start) {
    Search search = new Search(f);
    Point point = search.evaluate(start.clone());
    if (!Double.isFinite(point.value + point.norm)) {
      throw new AmpiException(
          "%s: at the start the value is %s, and the gradient's norm %s"
              .formatted(NAME, point.value, point.norm));
    }
    double goal = tolerance * point.norm;
    for (int iteration = 0; ; iteration++) {
      Status status =
          point.norm <= goal
              ? Status.CONVERGED
              : iteration == maxIterations ? Status.OUT_OF_ITERATIONS : Status.RUNNING;
      Result result = new Result(point, iteration, search.evaluations, status);
      progress.accept(result);
      if (status != Status.RUNNING) {
        return result;
      }
      Point next = search.stepFrom(point);
      if (next == null) {
        return new Result(point, iteration, search.evaluations, Status.STALLED);
      }
      point = next;
    }
  }

  private final class Search {
    private final Objective f;
    private final List<Pair> pairs = new ArrayList<>();
    private int evaluations;

    Search(Objective f) {
      this.f = f;
    }

    Point evaluate(double[] x) {
      evaluations++;
      double[] gradient = new double[x.length];
      double value = Derivatives.gradient(comm, f, x, gradient).value();
      // The ranks' values may differ in the last bits, and their decisions must not.
      return new Point(
          x, Housekeeping.max(comm.raw, NAME, value)[0], gradient, vectors.norm(gradient));
    }

    @Nullable Point stepFrom(Point from) {
      Point to = along(from, direction(from));
      if (to == null && !pairs.isEmpty()) {
        pairs.clear();
        to = along(from, direction(from));
      }
      if (to != null) {
        remember(sum(to.x, -1, from.x), sum(to.gradient, -1, from.gradient));
      }
      return to;
    }

    private @Nullable Point along(Point from, double[] direction) {
      double slope = vectors.dot(from.gradient, direction);
      if (!(slope < 0)) {
        return null;
      }
      Trial<Point> found =
          LineSearch.search(
              new Trial<>(0, from.value, slope, from),
              1,
              step -> {
                Point there = evaluate(sum(from.x, step, direction));
                return new Trial<>(
                    step, there.value, vectors.dot(there.gradient, direction), there);
              });
      return found == null ? null : found.point();
    }

    private void remember(double[] step, double[] change) {
      double[] products = vectors.dots(List.of(step, change), change);
      if (products[0] > 0) {
        pairs.add(new Pair(step, change, products[0], products[1]));
      }
      if (pairs.size() > history) {
        pairs.removeFirst();
      }
    }

    /** The two-loop recursion. With nothing remembered, it is downhill and of length 1. */
    private double[] direction(Point at) {
      double[] direction = scaled(at.gradient, -1);
      double[] weights = new double[pairs.size()];
      for (int k = pairs.size() - 1; k >= 0; k--) {
        weights[k] = vectors.dot(pairs.get(k).step, direction) / pairs.get(k).product;
        add(direction, -weights[k], pairs.get(k).change);
      }
      double scale =
          pairs.isEmpty() ? 1 / at.norm : pairs.getLast().product / pairs.getLast().squares;
      direction = scaled(direction, scale);
      for (int k = 0; k < pairs.size(); k++) {
        double back = vectors.dot(pairs.get(k).change, direction) / pairs.get(k).product;
        add(direction, weights[k] - back, pairs.get(k).step);
      }
      return direction;
    }
  }
}
