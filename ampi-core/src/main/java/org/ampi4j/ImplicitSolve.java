package org.ampi4j;

import static org.ampi4j.core.Vectors.sum;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.ampi4j.core.Iteration;
import org.ampi4j.core.Iteration.Maps;
import org.ampi4j.core.Recording;
import org.ampi4j.core.Vectors;
import org.ampi4j.tape.Arguments;
import org.ampi4j.types.AmpiException;
import org.jspecify.annotations.Nullable;

/**
 * Solves an equation r(x, p) = 0 without derivatives, and then gives the solution those of a Newton
 * step x + inverse(J) r(x, p), where J = -dr/dx is constant. The step is zero, but its derivatives
 * by p are the solution's, and the program's own tape finds those of r. Each such step is right to
 * one more order, so second order takes two.
 */
abstract class ImplicitSolve {
  /** How closely, and for how long, to iterate. */
  record Limits(double tolerance, int iterations) {
    static final Limits USUAL = new Limits(1e-10, 10_000);

    Limits withTolerance(Arguments check, double relative) {
      if (!(relative > 0 && relative < 1)) {
        throw check.bad("the tolerance must be between 0 and 1, not " + relative);
      }
      return new Limits(relative, iterations);
    }

    Limits withIterations(Arguments check, int most) {
      if (most < 1) {
        throw check.bad("it needs at least 1 iteration, not " + most);
      }
      return new Limits(tolerance, most);
    }
  }

  /** The residual is the first minus the second. */
  record Sides(RealArray plus, RealArray minus) {}

  /** How much two runs of an operator may differ, relative to its result. */
  private static final double REPEATABLE = 1e-6;

  private final Comm comm;
  private final String name;
  private final Limits limits;
  private final Operator operator;
  private final @Nullable Operator preconditioner;

  ImplicitSolve(
      Comm comm, String name, Limits limits, Operator operator, @Nullable Operator preconditioner) {
    this.comm = comm;
    this.name = name;
    this.limits = limits;
    this.operator = operator;
    this.preconditioner = preconditioner;
  }

  /** Solves the equation; the maps are the operator and the preconditioner. */
  abstract double[] solution(Iteration iteration, Maps maps, double[] start);

  /** Applies the inverse of J, or of its transpose; the maps are linearised to match. */
  abstract double[] inverse(Iteration iteration, Maps maps, double[] vector);

  /** The residual at x, where the operator gives {@code image}. */
  abstract Sides residual(RealArray x, RealArray image);

  /** Overwrites a first guess by the solution, and gives the number of iterations. */
  final int solve(RealArray x) {
    if (!x.layout.isDistinct(0, x.length())) {
      throw new Arguments(comm.raw, name).bad("the solution's view names a cell twice");
    }
    // To a checkpointed step it is one call: how often the operator runs depends on the sweep.
    Journal journal = comm.state.journal;
    if (journal != null) {
      journal.join(comm.raw, name, name);
    }
    comm.state.journal = null;
    try {
      return iterate(x);
    } finally {
      comm.state.journal = journal;
    }
  }

  private int iterate(RealArray x) {
    Frozen frozen = new Frozen(comm, x);
    double[] start = x.toArray();
    Iteration iteration = iteration("");
    double[][] image = new double[1][];
    Evaluation evaluation = comm.state.differentiating();
    double[] solution =
        frozen.within(
            0,
            () -> {
              Maps maps = maps(frozen.values(operator), frozen::values);
              double[] found = solution(iteration, maps, start);
              image[0] = evaluation == null ? found : maps.matrix().apply(found);
              return found;
            });
    if (evaluation != null) {
      comm.state.tidily(() -> x.copyFrom(differentiated(evaluation, frozen, solution, image[0])));
      return iteration.count();
    }
    if (comm.state.evaluation != null && !comm.state.isPaused()) {
      // What the operator writes to older arrays must not depend on whether there are derivatives.
      var _ = frozen.values(operator).apply(solution);
    }
    x.copyFrom(solution);
    return iteration.count();
  }

  private RealArray differentiated(
      Evaluation evaluation, Frozen frozen, double[] solution, double[] image) {
    Step step = new Step(frozen, solution, evaluation.recording);
    RealArray x = frozen.array(solution);
    // A step that runs again unrecorded must arrive at the same tangents.
    Enclosure around = comm.state.enclosure;
    boolean recorded = evaluation.recording != null || (around != null && around.isStep());
    int order = evaluation.tangents > 0 && recorded ? 2 : 1;
    for (int round = 0; round < order; round++) {
      RealArray y = frozen.zeros();
      operator.apply(x.copy(), y);
      requireSame(image, y.toArray());
      Sides sides = residual(x, y);
      int n = solution.length;
      RealArray all = RealArray.zeros(Math.multiplyExact(3, n));
      all.slice(0, n).copyFrom(x);
      all.slice(n, 2 * n).copyFrom(sides.plus);
      all.slice(2 * n, 3 * n).copyFrom(sides.minus);
      x.copyFrom(RuleCall.link(evaluation, all, solution, step));
    }
    return x;
  }

  private void requireSame(double[] first, double[] again) {
    Vectors vectors = new Vectors(comm.raw, name);
    if (!(vectors.norm(sum(first, -1, again)) <= REPEATABLE * vectors.norm(first))) {
      throw new AmpiException(
          name
              + ": the operator gives another result when it runs again; it must keep nothing between calls");
    }
  }

  private Iteration iteration(String kind) {
    return new Iteration(new Vectors(comm.raw, kind + name), limits.tolerance, limits.iterations);
  }

  private Maps maps(
      UnaryOperator<double[]> matrix, Function<Operator, UnaryOperator<double[]>> form) {
    return new Maps(
        matrix, preconditioner == null ? UnaryOperator.identity() : form.apply(preconditioner));
  }

  /** The Newton step as a linear function of x and the two sides of the residual, end to end. */
  private final class Step implements RuleCall.Slopes {
    private final Frozen frozen;
    private final double[] at;
    private final int n;
    private final @Nullable Maps transposed;

    Step(Frozen frozen, double[] at, @Nullable Recording tape) {
      this.frozen = frozen;
      this.at = at;
      n = at.length;
      if (tape == null) {
        transposed = null;
        return;
      }
      comm.raw.retain();
      tape.keep((long) n * Double.BYTES, comm.raw::release);
      transposed = maps(frozen.adjoints(operator, at, tape), m -> frozen.adjoints(m, at, tape));
    }

    private double[] third(double[] all, int index) {
      return Arrays.copyOfRange(all, index * n, (index + 1) * n);
    }

    @Override
    public double[] tangent(double[] dots) {
      double[] residual = sum(third(dots, 1), -1, third(dots, 2));
      Maps maps = maps(frozen.tangents(operator, at), frozen::values);
      double[] step = frozen.within(1, () -> inverse(iteration("the tangent of "), maps, residual));
      return sum(third(dots, 0), 1, step);
    }

    @Override
    public double[] adjoint(double[] bar) {
      double[] step =
          inverse(iteration("the adjoint of "), Objects.requireNonNull(transposed), bar);
      double[] bars = Arrays.copyOf(bar, 3 * n);
      for (int i = 0; i < n; i++) {
        bars[n + i] = step[i];
        bars[2 * n + i] = -step[i];
      }
      return bars;
    }

    @Override
    public double[] curvature(double[] dots, double[] bar) {
      return new double[dots.length];
    }
  }
}
