package org.ampi4j.core;

import static org.ampi4j.core.Vectors.add;
import static org.ampi4j.core.Vectors.divided;
import static org.ampi4j.core.Vectors.sum;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.ampi4j.types.AmpiException;

/** One iterative solve on passive distributed vectors. It converges, or throws on every rank. */
public final class Iteration {
  /** A linear system's matrix, and an approximation of its inverse. */
  public record Maps(UnaryOperator<double[]> matrix, UnaryOperator<double[]> preconditioner) {}

  /** Gives a correction for a residual of norm 1, and stops once what is left is below a target. */
  @FunctionalInterface
  private interface Cycle {
    double[] correct(double[] residual, double target);
  }

  private final Vectors vectors;
  private final double tolerance;
  private final int limit;
  private int count;

  /** A solve that errors call by the purpose of {@code vectors}. */
  public Iteration(Vectors vectors, double tolerance, int limit) {
    this.vectors = vectors;
    this.tolerance = tolerance;
    this.limit = limit;
  }

  /** The iterations so far. */
  public int count() {
    return count;
  }

  public double[] conjugateGradients(Maps maps, double[] b, double[] start) {
    return refine(maps, b, start, (residual, target) -> conjugateGradients(maps, residual, target));
  }

  public double[] gmres(Maps maps, int restart, double[] b, double[] start) {
    return refine(maps, b, start, (residual, target) -> gmres(maps, restart, residual, target));
  }

  /** Only the true residual decides, since the one that a method updates drifts from it. */
  private double[] refine(Maps maps, double[] b, double[] start, Cycle cycle) {
    double size = vectors.norm(b);
    if (size == 0) {
      if (vectors.norm(maps.matrix.apply(new double[b.length])) > 0) {
        throw new AmpiException(
            vectors.purpose()
                + " needs a linear operator, but this one does not map 0 to 0; move its constant terms to b");
      }
      return new double[b.length];
    }
    double[] x = start.clone();
    for (double before = Double.POSITIVE_INFINITY; ; ) {
      double[] residual = sum(b, -1, maps.matrix.apply(x));
      double left = vectors.norm(residual);
      if (left <= tolerance * size && Double.isFinite(left)) {
        return x;
      }
      if (count >= limit || !(left < before)) {
        throw failure(left / size);
      }
      add(x, left, cycle.correct(divided(residual, left), tolerance * size / left));
      before = left;
    }
  }

  private double[] conjugateGradients(Maps maps, double[] residual, double target) {
    double[] x = new double[residual.length];
    double[] direction = new double[residual.length];
    for (double before = 1; count < limit; count++) {
      double[] z = maps.preconditioner.apply(residual);
      double[] products = vectors.dots(List.of(residual, z), residual);
      if (!(Math.sqrt(products[0]) > target)) {
        break;
      }
      direction = sum(z, products[1] / before, direction);
      double[] image = maps.matrix.apply(direction);
      double energy = vectors.dot(direction, image);
      if (energy <= 0 || products[1] <= 0) {
        throw new AmpiException(
            "%s needs a positive definite %s for conjugate gradients; use GMRES"
                .formatted(vectors.purpose(), products[1] <= 0 ? "preconditioner" : "operator"));
      }
      add(x, products[1] / energy, direction);
      add(residual, -products[1] / energy, image);
      before = products[1];
    }
    return x;
  }

  /** Preconditioned from the right, so that it minimises the true residual. */
  private double[] gmres(Maps maps, int restart, double[] residual, double target) {
    List<double[]> basis = new ArrayList<>(List.of(residual));
    var least = new Hessenberg();
    for (; least.size() < restart && count < limit && least.residual() > target; count++) {
      double[] next = maps.matrix.apply(maps.preconditioner.apply(basis.getLast()));
      double[] column = new double[basis.size() + 1];
      // Classical Gram-Schmidt twice is as stable as the modified one, in two reductions.
      for (int pass = 0; pass < 2; pass++) {
        double[] parts = vectors.dots(basis, next);
        for (int k = 0; k < parts.length; k++) {
          column[k] += parts[k];
          add(next, -parts[k], basis.get(k));
        }
      }
      double length = vectors.norm(next);
      column[basis.size()] = length;
      if (!least.append(column)) {
        break;
      }
      basis.add(divided(next, length));
    }
    double[] x = new double[residual.length];
    double[] weights = least.solve();
    for (int k = 0; k < weights.length; k++) {
      add(x, weights[k], basis.get(k));
    }
    return maps.preconditioner.apply(x);
  }

  /** Repeats a map until it hardly moves its argument. */
  public double[] fixedPoint(UnaryOperator<double[]> map, double[] start) {
    double[] x = start;
    for (double first = 0; ; ) {
      double[] next = map.apply(x);
      double change = vectors.norm(sum(next, -1, x));
      first = count++ == 0 ? change : first;
      // The second term lets it reach a fixed point at zero.
      double size = Math.max(vectors.norm(next), tolerance * first);
      if (change <= tolerance * size && Double.isFinite(change)) {
        return next;
      }
      if (count >= limit || !Double.isFinite(change)) {
        throw failure(change / size);
      }
      x = next;
    }
  }

  private AmpiException failure(double left) {
    return new AmpiException(
        String.format(
            Locale.ROOT,
            "%s did not converge: after %d iterations its relative residual is %.2g, and the tolerance is %.2g; %s",
            vectors.purpose(),
            count,
            left,
            tolerance,
            !Double.isFinite(left)
                ? "it met a number that is not finite"
                : count >= limit
                    ? "raise maxIterations, or check the operator"
                    : "it has stopped falling, so loosen the tolerance, or check the operator"));
  }
}
