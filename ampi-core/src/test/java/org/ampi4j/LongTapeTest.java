package org.ampi4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** Tapes of many pages, with arguments and cells at every distance, against tangents. */
class LongTapeTest {
  private static final int INPUTS = 5;
  private static final int OPERATIONS = 12_000;

  /** Longer than the steps between cells that fit in an entry. */
  private static final int CELLS = 300_000;

  private static final int[] DISTANCES = {3, 50, 4200, OPERATIONS};

  @Property(tries = 12, seed = "1", shrinking = ShrinkingMode.OFF)
  void adjointsAgreeWithTangents(@ForAll long seed) {
    Random random = new Random(seed);
    double[] x = random.doubles(INPUTS, -1, 1).toArray();
    double[] direction = random.doubles(INPUTS, -1, 1).toArray();
    double[] seeds = random.doubles(2, -1, 1).toArray();
    VectorFunction f = (_, in) -> program(in, new Random(seed));
    Ampi.run(
        1,
        comm -> {
          double expected = dot(seeds, Derivatives.pushforward(comm, f, x, direction).get(0));
          double[] alone = Derivatives.pullback(comm, f, x, seeds).get(0);
          double[] second = Derivatives.pullback(comm, f, x, new double[] {1, 0}, seeds).get(1);
          var tolerance = within(1e-10 * (1 + Math.abs(expected)));
          assertThat(expected).isNotZero();
          assertThat(dot(alone, direction)).isCloseTo(expected, tolerance);
          assertThat(dot(second, direction)).isCloseTo(expected, tolerance);
        });
  }

  /** Every result counts in the output. Some programs go on for long without an array. */
  private static RealArray program(RealArray x, Random random) {
    List<Real> numbers = new ArrayList<>();
    for (int i = 0; i < INPUTS; i++) {
      numbers.add(x.get(i));
    }
    List<RealArray> arrays = List.of(RealArray.zeros(CELLS), RealArray.zeros(CELLS));
    int kinds = random.nextBoolean() ? 4 : 7;
    Real sum = Real.ZERO;
    for (int k = 0; k < OPERATIONS; k++) {
      Real a = earlier(numbers, random);
      Real b = earlier(numbers, random);
      RealArray array = arrays.get(random.nextInt(2));
      int cell = random.nextInt(4) + (random.nextInt(8) == 0 ? CELLS - 4 : 0);
      Real y =
          switch (random.nextInt(kinds)) {
            case 0 -> a.add(b);
            case 1 -> a.subtract(b);
            case 2 -> a.multiply(b);
            case 3 -> a.cos().subtract(b.multiply(0.3));
            case 4 -> array.get(cell).add(a);
            case 5 -> stored(array, cell, a.subtract(b));
            default -> stored(array, cell, a.sin()).add(array.slice(0, 4).copy().get(0));
          };
      numbers.add(Math.abs(y.getReal()) > 1 || random.nextBoolean() ? y.multiply(0.4) : y);
      sum = sum.add(y.multiply(random.nextDouble()));
    }
    return RealArray.of(sum, numbers.getLast());
  }

  private static Real stored(RealArray array, int cell, Real number) {
    array.set(cell, number);
    return number;
  }

  private static Real earlier(List<Real> numbers, Random random) {
    int distance = Math.min(numbers.size(), DISTANCES[random.nextInt(DISTANCES.length)]);
    return numbers.get(numbers.size() - 1 - random.nextInt(distance));
  }

  private static double dot(double[] a, double[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += a[i] * b[i];
    }
    return sum;
  }
}
