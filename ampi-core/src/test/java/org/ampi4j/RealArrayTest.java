package org.ampi4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ampi4j.transport.ThreadRanks;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Timeout(60)
class RealArrayTest {
  private static final int CELLS = 24;

  /** A view of a 2 x 3 x 4 array, and the positions of its cells in that. */
  record View(UnaryOperator<RealArray> of, List<Integer> cells) {
    View(UnaryOperator<RealArray> of, Integer... cells) {
      this(of, List.of(cells));
    }

    RealArray in(RealArray flat) {
      return of.apply(flat.reshape(2, 3, 4));
    }
  }

  static Stream<View> views() {
    return Stream.of(
        new View(a -> a.row(1).slice(1, 2), 16, 17, 18, 19),
        new View(a -> a.column(2), 2, 6, 10, 14, 18, 22),
        new View(a -> a.column(3).row(1), 15, 19, 23),
        new View(a -> a.row(0).column(1).slice(1, 3), 5, 9),
        new View(a -> a.block(Range.of(0, 2, 1, 2, 1, 3)), 5, 6, 17, 18),
        new View(a -> a.column(1).select(5, 0, 3), 21, 1, 13),
        new View(a -> a.select(7, 3, 20, 11).slice(1, 4).select(2, 0), 11, 3),
        new View(a -> a.slice(1, 2).reshape(6, 2).column(0).slice(4, 6), 20, 22),
        new View(a -> a.slice(1, 1)));
  }

  private static double[] counting(int length, int first) {
    return IntStream.range(first, first + length).asDoubleStream().toArray();
  }

  /** Holds a function that only moves cells against the position that each output comes from. */
  private static void assertMoves(VectorFunction f, int[] from) {
    Ampi.run(
        1,
        comm -> {
          double[] x = counting(CELLS, 1);
          double[] seed = counting(from.length, 100);
          double[] moved = Arrays.stream(from).mapToDouble(cell -> cell + 1).toArray();
          double[] adjoint = new double[CELLS];
          for (int k = 0; k < from.length; k++) {
            if (from[k] >= 0) {
              adjoint[from[k]] += seed[k];
            }
          }
          assertThat(Derivatives.values(comm, f, x)).containsExactly(moved);
          assertThat(Derivatives.pushforward(comm, f, x, new double[CELLS], x).get(1))
              .containsExactly(moved);
          assertThat(Derivatives.pullback(comm, f, x, moved, seed).get(1)).containsExactly(adjoint);
        });
  }

  @ParameterizedTest
  @MethodSource("views")
  void aViewReadsItsCells(View view) {
    assertMoves((_, x) -> view.in(x).copy(), view.cells.stream().mapToInt(cell -> cell).toArray());
  }

  @ParameterizedTest
  @MethodSource("views")
  void aViewWritesItsCellsAndNoOthers(View view) {
    int[] copied =
        IntStream.range(0, CELLS)
            .map(c -> view.cells.contains(c) ? view.cells.indexOf(c) : c)
            .toArray();
    assertMoves(
        (_, x) -> {
          view.in(x).copyFrom(x.slice(0, view.cells.size()));
          return x;
        },
        copied);
    int[] cut = IntStream.range(0, CELLS).map(c -> view.cells.contains(c) ? -1 : c).toArray();
    for (boolean paused : new boolean[] {false, true}) {
      assertMoves(
          (_, x) -> {
            if (paused) {
              Tape.paused(() -> view.in(x).copyFrom(RealArray.zeros(view.cells.size())));
            } else {
              view.in(x).fill(0);
            }
            return x;
          },
          cut);
    }
  }

  @Test
  void aSelectionMayRepeatCellsButNotBeWritten() {
    assertMoves((_, x) -> x.select(4, 4, 9), new int[] {4, 4, 9});
    Ampi.run(
        1,
        _ ->
            assertThatThrownBy(() -> RealArray.zeros(2).select(1, 1).copyFrom(new double[2]))
                .hasMessageContaining("names a cell twice"));
  }

  @Test
  void swapsAndReleasesKeepDerivatives() {
    assertMoves(
        (_, x) -> {
          RealArray other = RealArray.zeros(CELLS);
          RealArray view = other.slice(2, 4);
          other.swap(x);
          x.release();
          view.set(0, other.get(7));
          return view;
        },
        new int[] {7, 3});
  }

  @Test
  void indicesAndShapesAreChecked() {
    Ampi.run(
        1,
        _ -> {
          RealArray a = RealArray.zeros(3, 4);
          List<Runnable> outside =
              List.of(
                  () -> a.get(0, 4),
                  () -> a.set(-1, 0, Real.ONE),
                  () -> a.slice(0, 2).get(2, 0),
                  () -> a.row(1).get(4),
                  () -> a.select(5, 7).get(2),
                  () -> a.reshape(2, 3, 2).get(2, 0, 0),
                  () -> a.reshape(2, 3, 2).get(0, 3, 0),
                  () -> a.reshape(2, 3, 2).get(0, 0, -1),
                  () -> a.slice(2, 4),
                  () -> a.row(3),
                  () -> a.select(12),
                  () -> a.block(Range.of(0, 1, 0, 5)));
          outside.forEach(
              use -> assertThatThrownBy(use::run).isInstanceOf(IndexOutOfBoundsException.class));
          List<Runnable> misshapen =
              List.of(
                  () -> a.get(0),
                  () -> a.get(0, 0, 0),
                  () -> a.row(0).get(0, 0),
                  () -> a.reshape(2, 3, 2).get(0, 0),
                  () -> a.reshape(5),
                  () -> a.column(0).reshape(3, 1),
                  () -> a.swap(RealArray.zeros(12)),
                  () -> a.row(0).swap(a.row(1)),
                  () -> a.copyFrom(new double[11]),
                  () -> RealArray.zeros(-1),
                  () -> RealArray.zeros(1 << 16, 1 << 16));
          misshapen.forEach(
              use -> assertThatThrownBy(use::run).isInstanceOf(IllegalArgumentException.class));
          assertThatThrownBy(() -> a.at(0, 0)).hasMessageContaining("only in the body of Kernel");
        });
  }

  @Test
  void anArrayEndsWithItsEvaluationUnlessItIsKept() {
    Ampi.run(
        1,
        comm -> {
          RealArray older = RealArray.of(5.0);
          RealArray[] made = new RealArray[2];
          Objective f =
              (_, x) -> {
                Real y = x.get(0).multiply(older.get(0));
                made[0] = x.copy().slice(0, 1);
                made[1] = x.copy().keep();
                older.set(0, y);
                return y;
              };
          assertThat(Derivatives.gradient(comm, f, new double[] {2}).toArray()).containsExactly(5);
          assertThat(made[1].toArray()).containsExactly(2);
          made[1].release();
          for (RealArray gone : made) {
            List<Runnable> uses =
                List.of(
                    () -> gone.get(0),
                    () -> gone.fill(1),
                    gone::toArray,
                    gone::release,
                    () -> comm.bcast(gone, 0),
                    () -> Kernel.forEach(Range.of(0, 1), i -> gone.put(i, 1)));
            uses.forEach(
                use -> assertThatThrownBy(use::run).hasMessageContaining("has been released"));
          }
          // What the first evaluation wrote enters the second as a constant.
          assertThat(Derivatives.gradient(comm, f, new double[] {3}).toArray()).containsExactly(10);
        });
  }

  @Test
  void anotherRanksArrayIsRefused() {
    RealArray[] shared = new RealArray[2];
    Ampi.run(
        2,
        comm -> {
          shared[comm.rank()] = RealArray.zeros(1);
          comm.barrier();
          assertThatThrownBy(() -> shared[1 - comm.rank()].get(0))
              .hasMessageContaining("only that rank's own thread");
          comm.barrier();
        });
    assertThatThrownBy(() -> shared[0].get(0)).hasMessageContaining("has ended");
    assertThatThrownBy(() -> RealArray.zeros(1)).hasMessageContaining("only inside Ampi.run");
  }

  /** Under MPI a rank is the main thread, which lives on after the rank's memory is gone. */
  @Test
  void anArrayIsRefusedOnItsOwnThreadOnceItsRankHasEnded() {
    ThreadRanks.run(
        1,
        endpoint -> {
          RealArray[] kept = new RealArray[1];
          Ampi.runRank(endpoint, _ -> kept[0] = RealArray.zeros(1 << 20));
          assertThatThrownBy(() -> kept[0].get(0)).hasMessageContaining("has ended");
          assertThatThrownBy(() -> kept[0].set(0, Real.ONE)).hasMessageContaining("has ended");
        });
  }
}
