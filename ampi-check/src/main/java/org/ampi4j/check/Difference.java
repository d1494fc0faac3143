package org.ampi4j.check;

/** One derivative beside its central difference, and their relative distance. */
record Difference(long input, double derivative, double difference, double error) {
  /**
   * Tries a few steps, since no one step suits every function, and keeps the best.
   *
   * @param steepest the greatest magnitude in the gradient
   */
  static Difference of(Neighbourhood around, long input, double steepest, double tolerance) {
    double own = Math.abs(around.input(input));
    double size = Math.max(own, around.typical());
    double derivative = around.derivative(input);
    double[] unit = around.unit(input);
    Difference best = new Difference(input, derivative, Double.NaN, Double.POSITIVE_INFINITY);
    for (double step :
        new double[] {1e-5 * size, 1e-3 * size, 1e-7 * size, 1e-5 * own, 1e-2 * size}) {
      if (step == 0 || best.error <= tolerance) {
        continue;
      }
      double up = around.valueAt(step, unit);
      double down = around.valueAt(-step, unit);
      double difference = (up - down) / (2 * step);
      // A derivative near zero is judged against what differences can resolve: the other
      // derivatives,
      // the value, and the change of slope over the step.
      double scale =
          Math.max(Math.abs(derivative), Math.abs(difference))
              + 1e-4 * (steepest + Math.abs(around.value) / size)
              + Math.abs(up - 2 * around.value + down) / step;
      // Rounding counts against the step, so one too small to move the value proves nothing.
      double distance = Math.abs(difference - derivative) + 0x1p-53 * Math.abs(around.value) / step;
      double error = distance == 0 ? 0 : distance / scale;
      if (error < best.error || Double.isNaN(best.difference)) {
        best =
            new Difference(
                input,
                derivative,
                difference,
                Double.isNaN(error) ? Double.POSITIVE_INFINITY : error);
      }
    }
    return best;
  }
}
