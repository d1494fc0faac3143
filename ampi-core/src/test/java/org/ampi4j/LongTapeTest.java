package org.ampi4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tapes of many pages, with arguments and cells at every distance, against tangents. */
class LongTapeTest {
  private static final int INPUTS = 5;
  private static final int OPERATIONS = 12_000;

  /** Many slots of the numbers that entries know cells by. */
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

  /** An entry has two numbers for each direction, so that a page outgrows its block. */
  @ParameterizedTest
  @CsvSource({"1, 30000", "7, 30000", "300, 3000", "40000, 20"})
  void secondOrderEntriesMayBeOfAnyLength(int lanes, int trips) {
    Random random = new Random(lanes);
    double[] x = random.ints(INPUTS, -9, 9).asDoubleStream().toArray();
    double[][] directions = new double[lanes][];
    Arrays.setAll(directions, _ -> random.ints(INPUTS, -9, 9).asDoubleStream().toArray());
    Objective f =
        (_, in) -> {
          Real sum = Real.ZERO;
          for (int k = 0; k < trips; k++) {
            sum = sum.add(in.get(k % INPUTS).multiply(k % 7).multiply(in.get(k % 3)));
          }
          return sum;
        };
    Ampi.run(
        1,
        comm -> {
          Products products = Derivatives.hessianTimes(comm, f, x, directions);
          for (int lane = 0; lane < lanes; lane++) {
            double[] expected = new double[INPUTS];
            for (int k = 0; k < trips; k++) {
              expected[k % INPUTS] += k % 7 * directions[lane][k % 3];
              expected[k % 3] += k % 7 * directions[lane][k % INPUTS];
            }
            assertThat(products.get(lane)).containsExactly(expected, within(0.0));
          }
        });
  }

  @Test
  void sumsAloneMayFillPages() {
    Ampi.run(
        1,
        comm -> {
          Objective f =
              (_, x) -> {
                Real a = x.get(0);
                Real b = x.get(1);
                for (int k = 0; k < 6 * OPERATIONS + 1; k++) { // six steps lead back to the start
                  Real next = b.subtract(a);
                  a = b;
                  b = next;
                }
                return a.multiply(3).add(b.multiply(7));
              };
          assertThat(Derivatives.gradient(comm, f, new double[] {2, 5}).toArray())
              .containsExactly(-7, 10);
        });
  }

  /** Past 65,536 active arrays, entries name a cell the long way. */
  @Test
  void everyStepMayMakeAnArray() {
    int steps = 70_000;
    Objective f =
        (_, x) -> {
          Real y = x.get(0);
          for (int k = 0; k < steps; k++) {
            RealArray array = RealArray.zeros(3);
            array.set(k % 3, y);
            y = array.get(k % 3).add(x.get(1)).add(array.get(2 - k % 2 * 2).multiply(0));
            array.release();
          }
          return y.multiply(x.get(0));
        };
    Ampi.run(
        1,
        comm ->
            assertThat(Derivatives.gradient(comm, f, new double[] {2, 5}).toArray())
                .containsExactly(4 + 5.0 * steps, 2.0 * steps));
  }

  /** They are received, so a record asks for their adjoints in the midst of a page. */
  @ParameterizedTest
  @ValueSource(ints = {1, 3, 64, 200, 9000})
  void aLoopMayUseAnyNumberOfOldParameters(int count) {
    int trips = 200_000;
    Objective f =
        (comm, x) -> {
          Real[] parameters = new Real[count];
          Arrays.setAll(parameters, x::get);
          comm.sendRecvReplace(parameters, 0, 0, 0, 0);
          Real sum = Real.ZERO;
          for (int k = 0; k < trips; k++) {
            Real p = parameters[k % count];
            sum = sum.add(p.multiply(parameters[k / 2 % count])).subtract(p.multiply(k % 5));
          }
          return sum;
        };
    double[] x = new Random(count).ints(count, -9, 9).asDoubleStream().toArray();
    double[] expected = new double[count];
    for (int k = 0; k < trips; k++) {
      expected[k % count] += x[k / 2 % count] - k % 5;
      expected[k / 2 % count] += x[k % count];
    }
    Ampi.run(
        1,
        comm -> {
          for (int sweep = 0; sweep < 3; sweep++) {
            assertThat(Derivatives.gradient(comm, f, x).toArray()).isEqualTo(expected);
          }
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
