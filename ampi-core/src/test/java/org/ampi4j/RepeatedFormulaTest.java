package org.ampi4j;

import static org.ampi4j.SweepChecks.assertMatchesTangent;
import static org.ampi4j.SweepChecks.assertSameNumbers;
import static org.ampi4j.SweepChecks.inTier;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.ampi4j.core.Inside;
import org.ampi4j.core.Workshop;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Loops over {@code Real} that are long enough for their reverse to be compiled. */
class RepeatedFormulaTest {
  private static final int CELLS = 700;
  private static final int ENTRIES = 400_000;
  private static final int SWEEPS = 8;

  /** A loop with cells in order is a cycle, and has code of its own. */
  private static boolean isCompiled(Comm world, boolean inOrder) {
    Workshop workshop = world.state.workshop;
    return inOrder ? Inside.hasCompiledRounds(workshop) : Inside.hasCompiledFormulas(workshop);
  }

  /** Each number below {@code count} once. */
  static int[] cells(int count, boolean inOrder) {
    List<Integer> cells = new ArrayList<>(IntStream.range(0, count).boxed().toList());
    if (!inOrder) {
      Collections.shuffle(cells, new Random(1));
    }
    return cells.stream().mapToInt(Integer::intValue).toArray();
  }

  /** Each choice says what the next operation is, and which earlier numbers it takes. */
  private static Real formula(int[] choices, RealArray[] arrays, int i, Real carried, Real old) {
    List<Real> known = new ArrayList<>(List.of(arrays[0].get(i), carried, old));
    for (int choice : choices) {
      Real a = known.get(choice / 16 % known.size());
      Real b = known.getLast();
      known.add(
          switch (choice % 8) {
            case 0 -> arrays[choice / 8 % 2].get((i * (choice / 16 % 5) + choice) % CELLS);
            case 1, 2 -> a.add(b);
            case 3 -> a.subtract(b);
            case 4 -> a.sin().multiply(b.cos());
            case 5 -> a.getReal() > 0.9 ? b.subtract(a) : a.multiply(0.5).add(b);
            case 6 -> {
              var _ = a.subtract(a.getReal()).sqrt().add(b); // an infinite slope with no adjoint
              yield b;
            }
            default -> b.atan().add(a.atan());
          });
    }
    Real sum = Real.ZERO;
    for (int k = known.size() - 1; k >= 0; k -= 3) {
      sum = sum.add(known.get(k));
    }
    return sum.multiply(0.02 / known.size()).sin();
  }

  private static Objective program(int length) {
    return (_, x) -> {
      Random random = new Random(length);
      int[] choices = random.ints(length, 0, 1 << 14).toArray();
      RealArray[] arrays = {x.copy(), x.copy()};
      Real[] history = new Real[1 + 600 / length];
      Arrays.fill(history, x.get(0));
      Real first = x.get(1);
      Real carried = first;
      Real total = Real.ZERO;
      for (int trip = 0; trip < ENTRIES / length; trip++) {
        int i = trip % CELLS;
        Real change = formula(choices, arrays, i, carried, history[trip % history.length]);
        carried = arrays[1].get(i).add(change.multiply(0.01));
        history[trip % history.length] = carried;
        total = total.add((trip % 53 == 0 ? first : carried).multiply(change));
        // No store at all, one of the last result, or one of an earlier result with a slope.
        switch (length % 3) {
          case 1 -> arrays[1].set(i, carried.subtract(change));
          case 2 -> arrays[trip / CELLS % 2].set(i, carried.multiply(0.999));
          default -> {}
        }
      }
      return total;
    };
  }

  private static double[] gradient(String tier, boolean inOrder, Objective f, double[] x) {
    double[] gradient = new double[x.length];
    inTier(
        tier,
        () ->
            Ampi.run(
                1,
                world -> {
                  for (int k = 0; k < (tier.equals("auto") ? SWEEPS : 1); k++) {
                    Derivatives.gradient(world, f, x, gradient);
                  }
                  assertThat(isCompiled(world, inOrder))
                      .isEqualTo(tier.equals("auto") && Inside.canCompile());
                }));
    return gradient;
  }

  /** In each, a factor of 0 meets an infinite one, and the derivative is that of 2 x. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void compiledSweepsKeepZerosThroughInfiniteSlopes(boolean inOrder) {
    int[] cells = cells(CELLS, inOrder);
    Objective f =
        (_, x) -> {
          RealArray y = RealArray.zeros(CELLS);
          for (int trip = 0; trip < ENTRIES / 8; trip++) {
            Real a = x.get(cells[trip % CELLS]);
            Real zero = a.subtract(a.getReal());
            Real roots = a.subtract(a).sqrt().add(zero.multiply(zero).pow(0.75));
            roots = roots.add(a.multiply(Real.ZERO).sqrt()).add(Real.ZERO.multiply(a).sqrt());
            roots = roots.add(zero.sqrt().multiply(0)).add(a.multiply(0).sqrt());
            y.set(cells[trip % CELLS], roots.add(a).add(a));
          }
          return y.get(3).add(y.get(5).multiply(4));
        };
    double[] expected = new double[CELLS];
    expected[3] = 2;
    expected[5] = 8;
    double[] x = new Random(1).doubles(CELLS, 1, 2).toArray();
    assertThat(gradient("auto", inOrder, f, x))
        .isEqualTo(gradient("jit", inOrder, f, x))
        .isEqualTo(expected);
  }

  /** The formula is compiled before the sweep comes to the trips whose product is used again. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aResultMayBeUsedLaterInFewTrips(boolean inOrder) {
    int[] cells = cells(CELLS, inOrder);
    int trips = ENTRIES / 4;
    Objective f =
        (_, x) -> {
          RealArray y = RealArray.zeros(CELLS);
          Real kept = Real.ZERO;
          for (int trip = 0; trip < trips; trip++) {
            Real product = x.get(0).multiply(x.get(1));
            int cell = cells[trip % CELLS];
            y.set(cell, y.get(cell).add(product));
            kept = trip == 1000 ? product : kept;
          }
          return IntStream.range(0, CELLS).mapToObj(y::get).reduce(kept.multiply(5), Real::add);
        };
    assertThat(gradient("auto", inOrder, f, new double[] {2, 3}))
        .containsExactly(3 * (trips + 5), 2 * (trips + 5));
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 4, 5, 12, 19, 26, 91, 140})
  void compiledSweepsAgreeWithPlainOnesAndWithTangents(int length) {
    Objective f = program(length);
    Random random = new Random(length);
    double[] x = random.doubles(CELLS, -1, 1).toArray();
    double[] direction = random.doubles(CELLS, -1, 1).toArray();
    double[] gradient = gradient("auto", false, f, x);
    assertThat(gradient).isEqualTo(gradient("jit", false, f, x));
    assertMatchesTangent(gradient, f, x, direction, 1e-10);
  }

  /** They are among the first cells, which a sweep comes to when it has compiled the formula. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anyResultOfAFormulaMayOnceBeUsedLater(boolean inOrder) {
    int operations = 13;
    int spacing = 1000;
    double[] x = new Random(1).doubles(100L * spacing).toArray();
    int[] cells = cells(x.length, inOrder);
    Objective f =
        (_, in) -> {
          RealArray out = RealArray.zeros(x.length);
          List<Real> kept = new ArrayList<>();
          for (int i = 0; i < x.length; i++) {
            Real y = in.get(cells[i]);
            for (int k = 0; k < operations; k++) {
              y = y.multiply(-2);
              if (i == k * spacing) {
                kept.add(y);
              }
            }
            out.set(i, y);
          }
          return kept.stream().reduce(out.get(1), Real::add);
        };
    double[] expected = new double[x.length];
    expected[cells[1]] = Math.pow(-2, operations);
    for (int k = 0; k < operations; k++) {
      expected[cells[k * spacing]] = Math.pow(-2, k + 1);
    }
    Ampi.run(
        1,
        world -> { // One sweep, since more would teach it that the results are shared.
          assertSameNumbers(Derivatives.gradient(world, f, x).toArray(), expected);
          assertThat(isCompiled(world, inOrder)).isEqualTo(Inside.canCompile());
        });
  }
}
