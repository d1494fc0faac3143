package org.ampi4j.core;

import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;

/** Finds a step that meets the strong Wolfe conditions, by bracketing and cubic interpolation. */
public final class LineSearch {
  /** A function's value and slope after a step along a line, and what else was computed there. */
  public record Trial<T>(double step, double value, double slope, T point) {}

  private static final double DECREASE = 1e-4;
  private static final double FLATTENING = 0.9;
  private static final int MOST_TRIALS = 40;

  /** Values that differ by this share may differ by rounding alone; then the slope decides. */
  private static final double NOISE = 1e-13;

  private LineSearch() {}

  /**
   * Searches from {@code origin}, where the slope is negative. Where a value or slope is not
   * finite, it steps back.
   *
   * @return such a step or else the lowest that it found; null if none is lower than the origin
   */
  public static <T> @Nullable Trial<T> search(
      Trial<T> origin, double firstStep, DoubleFunction<Trial<T>> line) {
    Trial<T> low = origin;
    Trial<T> high = null;
    double noise = NOISE * Math.abs(origin.value);
    double step = firstStep;
    for (int trials = 0; trials < MOST_TRIALS; trials++) {
      Trial<T> trial = line.apply(step);
      boolean lower =
          Double.isFinite(trial.value + trial.slope)
              && trial.value
                  <= noise + Math.min(low.value, origin.value + DECREASE * step * origin.slope);
      if (lower && Math.abs(trial.slope) <= -FLATTENING * origin.slope) {
        return trial;
      }
      if (!lower) {
        high = trial;
      } else {
        high = trial.slope * (high == null ? 1 : high.step - low.step) >= 0 ? low : high;
        low = trial;
      }
      step = high == null ? 4 * step : between(low, high);
    }
    return low.value < origin.value ? low : null;
  }

  /** The minimum of the cubic through both ends, kept away from them. */
  private static <T> double between(Trial<T> a, Trial<T> b) {
    double width = b.step - a.step;
    double mixed = a.slope + b.slope - 3 * (b.value - a.value) / width;
    double root = Math.copySign(Math.sqrt(mixed * mixed - a.slope * b.slope), width);
    double share = 1 - (b.slope + root - mixed) / (b.slope - a.slope + 2 * root);
    return a.step + width * (Double.isNaN(share) ? 0.3 : Math.clamp(share, 0.1, 0.9));
  }
}
