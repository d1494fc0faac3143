package org.ampi4j.check;

import java.util.Comparator;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.ampi4j.Comm;
import org.ampi4j.Objective;

/**
 * Holds an objective's gradient against three other sources, over all ranks:
 *
 * <ul>
 *   <li>central differences, input by input;
 *   <li>the dot-product test: along a random direction, the gradient gives the slope of tangent
 *       mode;
 *   <li>the Taylor test: along that direction, what the gradient leaves unexplained falls with the
 *       square of the step.
 * </ul>
 *
 * The last two see all inputs at once. If one fails, bisection finds an input to blame. The
 * objective must be smooth and repeatable around the point. The result is the same on all ranks.
 */
public final class GradientCheck {
  private static final double DOT_PRODUCT_TOLERANCE = 1e-9;
  private static final double LEAST_ORDER = 1.8;
  private static final int TAYLOR_STEPS = 10;

  private final Neighbourhood around;
  private final double tolerance;
  private final double dotProductError;
  private final int compared;
  private final Difference worst;
  private double taylorOrder = Double.POSITIVE_INFINITY;
  private boolean taylorPassed;

  private GradientCheck(Neighbourhood around, int entries, double tolerance) {
    this.around = around;
    this.tolerance = tolerance;
    double[] direction = around.direction(0, around.inputs);
    double slope = around.slope(direction);
    double scale = around.slopeScale(direction);
    double tangent = around.tangent(direction);
    dotProductError =
        tangent == slope
            ? 0
            : Math.abs(tangent - slope)
                / (scale + Math.abs(tangent) + 1e-4 * Math.abs(around.value));
    taylor(direction, slope, scale);

    long steepest = around.steepest();
    TreeSet<Long> inputs = new TreeSet<>();
    if (around.inputs <= entries) {
      LongStream.range(0, around.inputs).forEach(inputs::add);
    } else {
      inputs.add(steepest);
      for (SplittableRandom random = new SplittableRandom(1); inputs.size() < entries; ) {
        inputs.add(random.nextLong(around.inputs));
      }
      if (!dotProductPassed() || !taylorPassed) {
        inputs.add(suspect());
      }
    }
    compared = inputs.size();
    double most = Math.abs(around.derivative(steepest));
    worst =
        inputs.stream()
            .map(input -> Difference.of(around, input, Double.isFinite(most) ? most : 0, tolerance))
            .max(Comparator.comparingDouble(Difference::error))
            .orElseThrow();
  }

  /** Runs the checks on all ranks, with differences for up to 24 inputs and a tolerance of 1e-6. */
  public static GradientCheck of(Comm comm, Objective f, double[] x) {
    return of(comm, f, x, 24, 1e-6);
  }

  /**
   * Runs the checks on all ranks.
   *
   * @param entries for how many inputs, of all ranks together, to take differences; each costs 2 to
   *     10 evaluations. If there are more, the steepest and a fixed random choice are taken.
   * @param tolerance the relative error that differences and the Taylor test allow; an objective
   *     that rounds to floats or solves inexactly needs a wide one
   * @throws IllegalArgumentException if no rank has an input, or a setting is not positive
   */
  public static GradientCheck of(
      Comm comm, Objective f, double[] x, int entries, double tolerance) {
    if (entries < 1 || !(tolerance > 0)) {
      throw new IllegalArgumentException(
          "the entries and the tolerance must be positive, not %d and %s"
              .formatted(entries, tolerance));
    }
    Neighbourhood around = new Neighbourhood(comm, f, x);
    if (around.inputs == 0) {
      throw new IllegalArgumentException("no rank has an input, so there is no gradient to check");
    }
    return new GradientCheck(around, entries, tolerance);
  }

  /**
   * Quarters the step until the remainder is negligible. A wrong gradient leaves one of order 1.
   */
  private void taylor(double[] direction, double slope, double scale) {
    double before = Double.NaN;
    double step = 1e-2;
    for (int k = 0; k < TAYLOR_STEPS && !taylorPassed; k++, step /= 4) {
      double remainder = Math.abs(around.valueAt(step, direction) - around.value - step * slope);
      taylorPassed =
          remainder
              <= tolerance * step * scale / Math.sqrt((double) around.inputs)
                  + 1e-8 * tolerance * Math.abs(around.value);
      if (k > 0 && !taylorPassed) {
        taylorOrder = Math.log(before / remainder) / Math.log(4);
      }
      before = remainder;
    }
    taylorPassed |= taylorOrder >= LEAST_ORDER;
  }

  /**
   * Halves the inputs again and again, and keeps the half along which the gradient is further off.
   */
  private long suspect() {
    long from = 0;
    for (long to = around.inputs; to - from > 1; ) {
      long middle = (from + to) / 2;
      if (Double.compare(miss(from, middle), miss(middle, to)) >= 0) {
        to = middle;
      } else {
        from = middle;
      }
    }
    return from;
  }

  private double miss(long from, long to) {
    double[] along = around.direction(from, to);
    double other =
        dotProductPassed()
            ? (around.valueAt(1e-5, along) - around.valueAt(-1e-5, along)) / 2e-5
            : around.tangent(along);
    return Math.abs(other - around.slope(along));
  }

  private boolean dotProductPassed() {
    return dotProductError <= DOT_PRODUCT_TOLERANCE;
  }

  /** Whether all three checks hold. */
  public boolean passed() {
    return worst.error() <= tolerance && dotProductPassed() && taylorPassed;
  }

  /** Throws an {@link AssertionError} with the report, unless all three checks hold. */
  public void assertPassed() {
    if (!passed()) {
      throw new AssertionError(this);
    }
  }

  /** The greatest relative distance between a derivative and its central difference. */
  public double differenceError() {
    return worst.error();
  }

  /** The rank of the input with that distance. */
  public int worstRank() {
    return around.rankOf(worst.input());
  }

  /** The index of that input on its rank. */
  public int worstIndex() {
    return around.indexOf(worst.input());
  }

  /**
   * The relative distance between the slopes by reverse and by tangent mode; at most 1e-9 passes.
   */
  public double dotProductError() {
    return dotProductError;
  }

  /**
   * The order with which the Taylor remainder last fell: 2 or more for a right gradient and 1 for a
   * wrong one. It is infinite if the remainder was negligible at once.
   */
  public double taylorOrder() {
    return taylorOrder;
  }

  /** The report, in four lines. */
  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        """
        gradient check %s
          central differences %s on %d of %d inputs: the worst is rank %d, index %d, where the gradient has %s and the difference %s (error %.1e)
          dot-product test %s: error %.1e
          Taylor test %s: order %.2f\
        """,
        verdict(passed()),
        verdict(worst.error() <= tolerance),
        compared,
        around.inputs,
        worstRank(),
        worstIndex(),
        worst.derivative(),
        worst.difference(),
        worst.error(),
        verdict(dotProductPassed()),
        dotProductError,
        verdict(taylorPassed),
        taylorOrder);
  }

  private static String verdict(boolean passed) {
    return passed ? "passed" : "FAILED";
  }
}
