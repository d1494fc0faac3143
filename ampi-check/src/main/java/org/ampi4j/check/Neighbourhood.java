package org.ampi4j.check;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.ampi4j.Comm;
import org.ampi4j.Derivatives;
import org.ampi4j.Gradient;
import org.ampi4j.Objective;
import org.ampi4j.Op;

/**
 * An objective around a point, with the gradient that is on trial. Inputs are numbered through all
 * ranks, in rank order. Every method is collective, and gives the same on all ranks.
 */
final class Neighbourhood {
  final double value;
  final long inputs;

  private final Comm comm;
  private final Objective f;
  private final double[] x;
  private final double[] gradient;
  private final double[] direction;
  private final long[] counts;
  private final long first;
  private final double typical;

  Neighbourhood(Comm comm, Objective f, double[] x) {
    this.comm = comm;
    this.f = f;
    this.x = x;
    Gradient found = Derivatives.gradient(comm, f, x);
    value = found.value();
    gradient = found.toArray();
    counts = new long[comm.size()];
    comm.allGather(new long[] {x.length}, counts);
    inputs = Arrays.stream(counts).sum();
    first = Arrays.stream(counts, 0, comm.rank()).sum();
    double norm = comm.norm(x);
    typical = norm > 0 && Double.isFinite(norm) ? norm / Math.sqrt((double) inputs) : 1;
    SplittableRandom random = new SplittableRandom(comm.rank());
    direction = new double[x.length];
    Arrays.setAll(
        direction,
        i ->
            (x[i] == 0 ? typical : x[i])
                * random.nextDouble(0.5, 1.5)
                * (random.nextBoolean() ? 1 : -1));
  }

  int rankOf(long input) {
    int rank = 0;
    for (long end = counts[0]; end <= input; end += counts[rank]) {
      rank++;
    }
    return rank;
  }

  int indexOf(long input) {
    return (int) (input - Arrays.stream(counts, 0, rankOf(input)).sum());
  }

  private double shared(double[] parts, long input) {
    double[] one = {comm.rank() == rankOf(input) ? parts[indexOf(input)] : 0};
    comm.bcast(one, rankOf(input));
    return one[0];
  }

  double input(long input) {
    return shared(x, input);
  }

  double derivative(long input) {
    return shared(gradient, input);
  }

  /** The root mean square of the inputs, or 1. */
  double typical() {
    return typical;
  }

  /** The input with the greatest derivative; a NaN counts as greatest. */
  long steepest() {
    double most = comm.max(Arrays.stream(gradient).map(Math::abs).toArray());
    long mine =
        IntStream.range(0, x.length)
            .filter(i -> Double.compare(Math.abs(gradient[i]), most) == 0)
            .mapToLong(i -> first + i)
            .findFirst()
            .orElse(Long.MAX_VALUE);
    return comm.allReduce(mine, Op.MIN);
  }

  /**
   * This rank's part of a random direction, scaled as the inputs are, that moves only some of them.
   */
  double[] direction(long from, long to) {
    double[] part = new double[x.length];
    Arrays.setAll(part, i -> first + i >= from && first + i < to ? direction[i] : 0);
    return part;
  }

  double[] unit(long input) {
    double[] part = new double[x.length];
    Arrays.setAll(part, i -> first + i == input ? 1 : 0);
    return part;
  }

  double valueAt(double step, double[] along) {
    double[] moved = new double[x.length];
    Arrays.setAll(moved, i -> x[i] + step * along[i]);
    return Derivatives.value(comm, f, moved);
  }

  /** The slope by the gradient. */
  double slope(double[] along) {
    return comm.dot(gradient, along);
  }

  /** What {@link #slope} would be if none of its terms cancelled. */
  double slopeScale(double[] along) {
    return comm.sum(
        IntStream.range(0, x.length).mapToDouble(i -> Math.abs(gradient[i] * along[i])).toArray());
  }

  /** The slope by tangent mode. */
  double tangent(double[] along) {
    return Derivatives.tangent(comm, f, x, along).derivative();
  }
}
