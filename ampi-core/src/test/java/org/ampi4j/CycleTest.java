package org.ampi4j;

import static org.ampi4j.SweepChecks.assertMatchesTangent;
import static org.ampi4j.SweepChecks.assertSameNumbers;
import static org.ampi4j.SweepChecks.inTier;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.ampi4j.core.Inside;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Regular loops over {@code Real}, of which a tape keeps the headers of two rounds. */
class CycleTest {
  private static final int CELLS = 30_000;
  private static final int ENTRIES = 60_000;

  /** Progressions of any period and length, some of which differ from the last in one header. */
  private static int[] progressions(Random random) {
    int[] headers = new int[1_000_000];
    int period = 1;
    for (int at = 0; at < headers.length; ) {
      boolean fresh = at < 600 || random.nextBoolean();
      period = fresh ? 1 + random.nextInt(1 + random.nextInt(280)) : period;
      int end = Math.min(headers.length, at + 1 + random.nextInt(1 << random.nextInt(15)));
      for (int free = at + (fresh ? 2 * period : 1); at < end; at++) {
        headers[at] =
            at < free ? random.nextInt() : 2 * headers[at - period] - headers[at - 2 * period];
      }
    }
    return headers;
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "jit"})
  void anyHeadersComeBackFromPagesOfAnySize(String tier) {
    Random random = new Random(1);
    int[] headers = progressions(random);
    inTier(
        tier,
        () ->
            Ampi.run(
                1,
                world -> {
                  for (int most : new int[] {300, 1500, 4096}) {
                    int[] read =
                        Inside.throughTape(
                            world.state.workshop, headers, () -> 1 + random.nextInt(most));
                    assertThat(Arrays.mismatch(read, headers)).isEqualTo(-1);
                  }
                }));
  }

  /** A random loop whose trips are all alike, but for a few that do something more. */
  private static final class Loop {
    private final int[] choices;
    private final int depth;
    private final int trips;
    private final int spacing;
    private final boolean parameter;
    private final boolean stores;

    Loop(Random random) {
      choices = random.ints(1 + random.nextInt(1 << random.nextInt(8)), 0, 1 << 20).toArray();
      depth = random.nextInt(1 << random.nextInt(6));
      trips = Math.min(CELLS / 4, ENTRIES / (3 + choices.length));
      spacing = 1 + trips / (1 + random.nextInt(12));
      parameter = random.nextBoolean();
      stores = random.nextBoolean();
    }

    /** Its cells step by -3 to 3 from trip to trip. */
    private static int cell(int choice, int trip) {
      int step = choice / 64 % 7 - 3;
      return choice / 512 % 5 + (step < 0 ? CELLS - 9 : 0) + step * trip;
    }

    Real run(RealArray[] arrays, Real far) {
      Real[] history = new Real[depth];
      Arrays.setAll(history, arrays[0]::get);
      Real total = Real.ZERO;
      for (int trip = 0; trip < trips; trip++) {
        List<Real> known = new ArrayList<>(List.of(arrays[0].get(trip)));
        if (depth > 0) {
          known.add(history[trip % depth]);
        }
        if (parameter) {
          known.add(far);
        }
        for (int choice : choices) {
          known.add(operate(choice, known, arrays[choice / 8 % 2], trip));
        }
        Real y = known.getLast().add(known.get(known.size() / 2)).add(known.get(1)).sin();
        y = y.multiply(0.4);
        if (depth > 0) {
          history[trip % depth] = y;
        }
        if (stores) {
          arrays[choices[0] / 8 % 2].set(cell(choices[0] / 2, trip), y);
        } else {
          total = total.add(y);
        }
        if (trip % spacing == spacing - 1) {
          total = interrupt(total, known, arrays[1], trip / spacing);
        }
      }
      return Arrays.stream(history).reduce(total, Real::add);
    }

    private Real operate(int choice, List<Real> known, RealArray array, int trip) {
      Real a = known.get(choice / 16 % known.size());
      Real b = known.getLast();
      return switch (choice % 8) {
        case 0, 1 -> array.get(cell(choice, trip));
        case 2 -> a.add(b).multiply(0.5);
        case 3 -> a.subtract(b).multiply(0.5);
        case 4 -> a.multiply(b.cos());
        case 5 -> (trip / spacing % 2 == 0 ? a.subtract(b) : b.subtract(a)).multiply(0.5);
        case 6 -> {
          if (stores) {
            array.set(cell(choice, trip), a.multiply(0.5));
          }
          yield b;
        }
        default -> b.atan();
      };
    }

    /** With a record between the entries, with a result that is taken later, or with entries. */
    private static Real interrupt(Real total, List<Real> known, RealArray array, int count) {
      if (count % 2 == 0) {
        array.slice(count, count + 2).copyFrom(array.slice(CELLS / 2, CELLS / 2 + 2));
        return total;
      }
      return total.add(known.get(count % known.size()));
    }
  }

  private static Objective program(int seed) {
    return (_, x) -> {
      Random random = new Random(seed);
      RealArray[] arrays = {x.copy(), x.copy()};
      Real sum = x.get(7);
      for (int k = 0; k < 4; k++) {
        sum = sum.add(new Loop(random).run(arrays, sum.multiply(1e-3).sin()));
      }
      for (int i = 0; i < CELLS; i++) {
        sum = sum.add(arrays[0].get(i).multiply(arrays[1].get(CELLS - 1 - i)));
      }
      return sum;
    };
  }

  private static double[] gradient(String tier, Objective f, double[] x) {
    double[] first = new double[x.length];
    inTier(
        tier,
        () ->
            Ampi.run(
                1,
                world -> {
                  Derivatives.gradient(world, f, x, first);
                  double[] second = Derivatives.gradient(world, f, x).toArray();
                  assertSameNumbers(second, first);
                  assertThat(Inside.hasCompiledRounds(world.state.workshop))
                      .isEqualTo(tier.equals("auto") && Inside.canCompile());
                }));
    return first;
  }

  private static void assertAgreesWithTangent(Objective f, double[] x) {
    double[] direction = new Random(x.length).doubles(x.length, -1, 1).toArray();
    double[] gradient = gradient("auto", f, x);
    assertSameNumbers(gradient, gradient("jit", f, x));
    assertMatchesTangent(gradient, f, x, direction, 1e-12);
  }

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("seeds", 30));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void randomLoopsAgreeWithPlainSweepsAndWithTangents(int seed) {
    assertAgreesWithTangent(program(seed), new Random(seed).doubles(CELLS, -1, 1).toArray());
  }

  /** Arrays that fill their slots have one series of cell numbers, but their own adjoints. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCycleMayRunFromOneArrayIntoTheNext(boolean upwards) {
    int length = 1 << 13;
    int arrays = 5;
    Objective f =
        (_, x) -> {
          RealArray[] parts = new RealArray[arrays];
          Arrays.setAll(parts, k -> x.slice(k * length, (k + 1) * length).copy());
          Real sum = Real.ZERO;
          for (int trip = 0; trip < x.length(); trip++) {
            int cell = upwards ? trip : x.length() - 1 - trip;
            sum = sum.add(parts[cell / length].get(cell % length).sin());
          }
          return sum;
        };
    double[] x = new Random(1).doubles((long) arrays * length).toArray();
    assertSameNumbers(gradient("auto", f, x), Arrays.stream(x).map(Math::cos).toArray());
  }

  /** Taking one leaves no trace in the cycle, and may be near its end or far beyond. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 50, 1000, 1400, 3000, 20_000})
  void aResultMayBeTakenAfterItsCycle(int back) {
    Objective f =
        (_, x) -> {
          RealArray y = x.copy();
          Real kept = Real.ZERO;
          for (int i = 0; i < CELLS; i++) {
            Real sine = x.get(i).sin();
            kept = i == CELLS - back ? sine : kept;
            y.set(i, sine);
          }
          return kept.multiply(3).add(y.get(5));
        };
    double[] x = new Random(1).doubles(CELLS).toArray();
    double[] expected = new double[CELLS];
    expected[5] = Math.cos(x[5]);
    expected[CELLS - back] = 3 * Math.cos(x[CELLS - back]);
    assertSameNumbers(gradient("auto", f, x), expected);
  }

  /** The second loop, with its cells out of order, takes the results of the first. */
  @Test
  void compiledFormulasMayTakeTheResultsOfACycle() {
    int trips = 500;
    int[] cells = RepeatedFormulaTest.cells(trips, false);
    double[] x = new Random(1).doubles(10L * CELLS).toArray();
    Objective f =
        (_, in) -> {
          RealArray y = in.copy();
          RealArray z = in.copy();
          Real[] sines = new Real[trips];
          for (int row = 0; row < x.length; row += trips) {
            for (int i = 0; i < trips; i++) {
              sines[i] = in.get(row + i).sin();
              y.set(row + i, sines[i]);
            }
            for (int i = 0; i < trips; i++) {
              z.set(row + cells[i], sines[i].multiply(2).negate());
            }
          }
          return IntStream.range(0, x.length).mapToObj(z::get).reduce(Real.ZERO, Real::add);
        };
    assertSameNumbers(
        gradient("auto", f, x), Arrays.stream(x).map(a -> -2 * Math.cos(a)).toArray());
  }

  /** The two share a pin, and one takes over from the other at each place of a page in turn. */
  @Test
  void equalHeadersMayStandForOtherParameters() {
    int spell = 1025;
    int spells = 520;
    Objective f =
        (_, x) -> {
          RealArray y = x.slice(1, 2).copy();
          Real[] all = IntStream.range(0, x.length()).mapToObj(x::get).toArray(Real[]::new);
          for (int trip = 0; trip < spell * spells; trip++) {
            y.set(0, y.get(0).add(all[trip / spell % 2 * 64].multiply(2)));
          }
          return y.get(0);
        };
    double[] expected = new double[65];
    expected[0] = spell * spells;
    expected[1] = 1;
    expected[64] = spell * spells;
    assertSameNumbers(gradient("auto", f, new double[65]), expected);
  }

  @Test
  void aRegularLoopKeepsLittleButItsSlopes() {
    Objective f =
        (_, x) -> {
          Real sum = Real.ZERO;
          for (int i = 1; i < CELLS; i++) {
            sum = sum.add(x.get(i).subtract(x.get(i - 1)).sin());
          }
          return sum;
        };
    Ampi.run(
        1,
        world ->
            assertThat(
                    Derivatives.gradient(world, f, new double[CELLS])
                        .statistics()
                        .bytes(RecordKind.SCALAR))
                .isBetween(8L * (CELLS - 1), 9L * CELLS));
  }
}
