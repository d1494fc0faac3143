package org.ampi4j.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.ampi4j.Derivatives;
import org.ampi4j.Objective;
import org.ampi4j.Op;
import org.ampi4j.Real;
import org.ampi4j.RealArray;
import org.apache.commons.math3.analysis.differentiation.DerivativeStructure;

/**
 * Holds a program, in every mode and at second order, against a serial formula in Commons Math's
 * numbers.
 */
final class Serial {
  /** A function of the inputs, by rank and index. */
  interface Formula extends Function<DerivativeStructure[][], DerivativeStructure> {}

  private Serial() {}

  /** They differ, and are so short that sums and small products of them are exact in floats. */
  static double input(int rank, int index) {
    return (5 + (7 * rank + 11 * index) % 23) / 16.0;
  }

  /**
   * The formula gives the sum of what {@code share} returns on the ranks, each of which has {@code
   * n} inputs.
   */
  static void check(int ranks, int n, Objective share, Formula formula) {
    DerivativeStructure[][] all = new DerivativeStructure[ranks][n];
    for (int k = 0; k < ranks * n; k++) {
      all[k / n][k % n] = new DerivativeStructure(ranks * n, 2, k, input(k / n, k % n));
    }
    DerivativeStructure y = formula.apply(all);
    Ranks.run(
        ranks,
        comm -> {
          int first = comm.rank() * n;
          double[] x = IntStream.range(0, n).mapToDouble(i -> input(comm.rank(), i)).toArray();
          Example.check(
              comm,
              x,
              y.getValue(),
              IntStream.range(0, n).mapToDouble(i -> partial(y, first + i)).toArray(),
              share);
          double[] direction =
              IntStream.range(0, n).mapToDouble(i -> Math.cos(first + i)).toArray();
          double[] product =
              IntStream.range(0, n)
                  .mapToDouble(
                      i ->
                          IntStream.range(0, ranks * n)
                              .mapToDouble(k -> partial(y, first + i, k) * Math.cos(k))
                              .sum())
                  .toArray();
          Objective f = (c, input) -> c.allReduce(share.evaluate(c, input), Op.SUM);
          assertThat(Derivatives.hessianTimes(comm, f, x, direction).get(0))
              .as("Hessian product")
              .containsExactly(product, within(1e-10));
        });
  }

  private static double partial(DerivativeStructure y, int... inputs) {
    int[] orders = new int[y.getFreeParameters()];
    Arrays.stream(inputs).forEach(input -> orders[input]++);
    return y.getPartialDerivative(orders);
  }

  static DerivativeStructure sum(int count, IntFunction<DerivativeStructure> term) {
    return IntStream.range(0, count).mapToObj(term).reduce(DerivativeStructure::add).orElseThrow();
  }

  /** The sum of sin((k + 1) x cell k), in which every cell counts differently. */
  static Real mix(RealArray cells) {
    return IntStream.range(0, cells.length())
        .mapToObj(k -> cells.get(k).multiply(k + 1).sin())
        .reduce(Real.ZERO, Real::add);
  }

  static DerivativeStructure mix(DerivativeStructure... cells) {
    return sum(cells.length, k -> cells[k].multiply(k + 1).sin());
  }
}
