package org.ampi4j.kernels;

import static org.ampi4j.kernels.Twins.assertAgree;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.ampi4j.Ampi;
import org.ampi4j.Comm;
import org.ampi4j.Derivatives;
import org.ampi4j.Kernel;
import org.ampi4j.Objective;
import org.ampi4j.Range;
import org.ampi4j.Real;
import org.ampi4j.RealArray;
import org.ampi4j.Request;
import org.ampi4j.Tape;
import org.ampi4j.TapeStatistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What kernels leave on the tape, and how they get on with views, pauses and messages. */
@Timeout(60)
class KernelTapeTest {
  private static final int CELLS = 50_000;
  private static final int STEPS = 10;
  private static final long STATE = (long) CELLS * Double.BYTES;

  private static TapeStatistics tapeOf(Comm world, BiConsumer<RealArray, RealArray> step) {
    Objective f =
        (_, u) -> {
          RealArray next = u.copy();
          for (int t = 0; t < STEPS; t++) {
            step.accept(u, next);
            u.swap(next);
          }
          return u.get(CELLS / 2);
        };
    return Derivatives.gradient(world, f, new double[CELLS]).statistics();
  }

  @Test
  void theTapeKeepsOnlyWhatTheAdjointReads() {
    Range inner = Range.of(1, CELLS - 1);
    int[] reversed = IntStream.range(0, CELLS).map(i -> CELLS - 1 - i).toArray();
    Ampi.run(
        1,
        world -> {
          TapeStatistics linear =
              tapeOf(
                  world, (u, y) -> Kernel.forEach(inner, i -> y.put(i, u.at(i - 1) - 2 * u.at(i))));
          assertThat(linear.bytes()).isLessThan(STATE / 2);

          TapeStatistics square =
              tapeOf(world, (u, y) -> Kernel.forEach(inner, i -> y.put(i, u.at(i - 1) * u.at(i))));
          assertThat(square.bytes() - linear.bytes()).isEqualTo(STEPS * STATE);

          TapeStatistics boundary =
              tapeOf(
                  world,
                  (u, y) -> Kernel.forEach(Range.of(0, 2), i -> y.put(i, u.at(i + 1) * u.at(i))));
          assertThat(boundary.bytes()).isLessThan(STATE / 2);

          TapeStatistics listed =
              tapeOf(world, (u, y) -> Kernel.forEach(inner, i -> y.put(i, u.at(reversed[i]))));
          assertThat(listed.bytes() - linear.bytes())
              .as("one copy of the list")
              .isEqualTo(STATE / 2);
          assertThat(List.of(square.operations(), listed.operations()))
              .allMatch(count -> count < 5);
        });
  }

  @Test
  void cellsThatAKernelLeavesOutSurviveWhenTheTapeTakesTheOldOnes() {
    assertAgree(
        6 * 13,
        1,
        x -> {
          RealArray u = x.reshape(6, 13);
          RealArray top = u.slice(0, 3);
          RealArray bottom = u.slice(3, 6);
          Kernel.forEach(Range.of(1, 5, 2, 12), (j, i) -> u.put(j, i, u.at(j, i) * u.at(j, i)));
          Kernel.forEach(Range.of(0, 6), j -> u.put(j, 3, u.at(j, 3) * u.at(j, 12)));
          Kernel.forEach(
              Range.of(0, 3, 1, 12),
              (j, i) -> {
                double product = top.at(j, i) * bottom.at(j, i);
                top.put(j, i, product);
                bottom.put(j, i, -product);
              });
          return x;
        },
        x -> {
          RealArray u = x.reshape(6, 13);
          StencilKernelTest.each(Range.of(1, 5, 2, 12), (j, i) -> u.set(j, i, u.get(j, i).pow(2)));
          for (int j = 0; j < 6; j++) {
            u.set(j, 3, u.get(j, 3).multiply(u.get(j, 12)));
          }
          StencilKernelTest.each(
              Range.of(0, 3, 1, 12),
              (j, i) -> {
                u.set(j, i, u.get(j, i).multiply(u.get(j + 3, i)));
                u.set(j + 3, i, u.get(j, i).negate());
              });
          return x;
        });
  }

  @Test
  void vectorsLeaveTheBitsOfCellsPastTheEndOfARow() {
    Twins.onEveryTier(
        _ -> {
          double[] cells = new double[20];
          Arrays.fill(cells, -0.0);
          RealArray y = RealArray.of(cells);
          RealArray one = RealArray.of(1, Double.NaN, Double.NaN);
          Kernel.forEach(
              Range.of(0, 1),
              i -> {
                y.add(i, one.at(i));
                y.add(i + 2, one.at(i));
              });
          cells[0] = 1;
          cells[2] = 1;
          assertThat(y.toArray()).isEqualTo(cells);
        });
  }

  @Test
  void whatAKernelWritesInAPauseIsConstant() {
    int[] cells = {3, 4};
    Objective f =
        (_, x) -> {
          Tape.paused(
              () -> {
                Kernel.forEach(Range.of(0, 2), i -> x.put(i, 2 * x.at(i)));
                Kernel.forEach(Range.of(0, 2), i -> x.put(cells[i], 7));
              });
          return Kernel.sum(x.indices(), i -> x.at(i) * x.at(i));
        };
    double[] x = {1, 2, 3, 4, 5, 6};
    Twins.onEveryTier(
        world -> {
          assertThat(Derivatives.gradient(world, f, x).toArray())
              .containsExactly(0, 0, 6, 0, 0, 12);
          assertThat(Derivatives.tangent(world, f, x, x).derivative()).isEqualTo(90);
        });
  }

  @Test
  void anArrayStaysInPlaceUnderAnOpenReceive() {
    Twins.onEveryTier(
        world -> {
          Objective f =
              (comm, x) -> {
                Request arrival = comm.iRecv(x.slice(3, 4), 0, 0);
                Kernel.forEach(Range.of(0, 3), i -> x.put(i, x.at(i) * x.at(i)));
                comm.send(x.slice(1, 2), 0, 0);
                Kernel.forEach(Range.of(0, 3), i -> x.put(i, x.at(i) * x.at(i)));
                arrival.waitFor();
                return comm.sum(x);
              };
          var gradient = Derivatives.gradient(world, f, new double[] {1, 2, 3, 9});
          assertThat(gradient.value()).isEqualTo(1 + 16 + 81 + 4);
          assertThat(gradient.toArray()).containsExactly(4, 32 + 4, 108, 0);
        });
  }

  /** Views of 144 cells in an array of 6 x 8 x 9. */
  private static final List<UnaryOperator<RealArray>> VIEWS =
      List.of(
          cube -> cube.slice(1, 3),
          cube -> cube.block(Range.of(0, 6, 1, 7, 2, 6)),
          cube -> cube.reshape(48, 9).block(Range.of(2, 26, 1, 7)),
          cube -> cube.reshape(144, 3).column(1),
          cube -> cube.select(IntStream.range(0, 144).map(i -> i * i % 431).toArray()));

  @Test
  void totalsOfViewsOfAnyShapeAgreeWithReal() {
    Twins.onEveryTier(
        world -> {
          double[] x = Twins.random(new Random(1), 6 * 8 * 9);
          for (UnaryOperator<RealArray> one : VIEWS) {
            for (UnaryOperator<RealArray> other : VIEWS) {
              Objective totals =
                  (comm, in) -> {
                    RealArray a = one.apply(in.reshape(6, 8, 9));
                    return comm.dot(a, other.apply(in.reshape(6, 8, 9))).multiply(comm.sum(a));
                  };
              Objective twin =
                  (_, in) -> {
                    RealArray a = one.apply(in.reshape(6, 8, 9)).copy().reshape(144);
                    RealArray b = other.apply(in.reshape(6, 8, 9)).copy().reshape(144);
                    Real dot = Real.ZERO;
                    Real sum = Real.ZERO;
                    for (int i = 0; i < 144; i++) {
                      dot = dot.add(a.get(i).multiply(b.get(i)));
                      sum = sum.add(a.get(i));
                    }
                    return dot.multiply(sum);
                  };
              Twins.assertClose(
                  "gradient",
                  Derivatives.gradient(world, totals, x).toArray(),
                  Derivatives.gradient(world, twin, x).toArray());
            }
          }
          Objective square = (comm, in) -> comm.dot(in, in);
          assertThat(Derivatives.gradient(world, square, x).statistics().operations())
              .isLessThan(5);
        });
  }
}
