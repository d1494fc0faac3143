package org.ampi4j.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.ampi4j.Comm;
import org.ampi4j.Derivatives;
import org.ampi4j.Ghosts;
import org.ampi4j.Products;
import org.ampi4j.RealArray;
import org.ampi4j.testing.OnBothTransports;
import org.ampi4j.types.AmpiException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@OnBothTransports
class GhostsTest {
  /**
   * Cells with scattered numbers and owners; ghosts repeat, and some mirror the rank's own cells.
   */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5})
  void ghostsGetTheirOwnersNumbersAndGiveBackTheirAdjoints(int ranks) {
    Random random = new Random(ranks);
    long[] ids = LongStream.range(-7, 13).map(k -> k * 10_000_000_019L).toArray();
    int[] owners = random.ints(ids.length, 0, Math.max(1, ranks - 1)).toArray();
    int[][] mirrored = new int[ranks][];
    Arrays.setAll(mirrored, rank -> random.ints(rank == 1 ? 0 : 9, 0, ids.length).toArray());
    Ranks.run(
        ranks,
        comm -> {
          int[] own =
              IntStream.range(0, ids.length).filter(c -> owners[c] == comm.rank()).toArray();
          int[] wanted = mirrored[comm.rank()];
          Ghosts ghosts =
              Ghosts.byIds(
                  comm,
                  Arrays.stream(own).mapToLong(c -> ids[c]).toArray(),
                  Arrays.stream(wanted).mapToLong(c -> ids[c]).toArray());
          double[] seed = new double[wanted.length];
          Arrays.setAll(seed, k -> 100 * comm.rank() + k + 1);
          Products found =
              Derivatives.pullback(
                  comm,
                  (_, x) -> {
                    RealArray u = RealArray.zeros(own.length + wanted.length);
                    u.slice(0, own.length).copyFrom(x);
                    ghosts.exchange(RealArray.zeros(u.length()), u);
                    return u.slice(own.length, u.length());
                  },
                  Arrays.stream(own).asDoubleStream().toArray(),
                  seed);
          double[] sums = new double[ids.length];
          for (int rank = 0; rank < ranks; rank++) {
            for (int k = 0; k < mirrored[rank].length; k++) {
              sums[mirrored[rank][k]] += 100 * rank + k + 1;
            }
          }
          assertThat(found.values())
              .containsExactly(Arrays.stream(wanted).asDoubleStream().toArray());
          assertThat(found.get(0))
              .containsExactly(Arrays.stream(own).mapToDouble(c -> sums[c]).toArray());
        });
  }

  @Test
  void listsMatchInOrder() {
    Ranks.run(
        2,
        comm -> {
          int other = 1 - comm.rank();
          Ghosts ghosts =
              Ghosts.of(comm, Map.of(other, new int[] {3, 1}), Map.of(other, new int[] {0, 2}));
          RealArray u = RealArray.of(0, 1 + 10 * comm.rank(), 0, 3 + 10 * comm.rank());
          ghosts.exchange(u);
          assertThat(u.select(0, 2).toArray()).containsExactly(3 + 10 * other, 1 + 10 * other);
        });
  }

  private static void assertRefused(String words, Function<Comm, Ghosts> making) {
    Ranks.runOnce(
        2,
        comm ->
            assertThatThrownBy(() -> making.apply(comm))
                .isInstanceOf(AmpiException.class)
                .hasMessageContaining(words));
  }

  @Test
  void listsThatDoNotFitAreRefusedOnEveryRank() {
    int[] one = {1};
    assertRefused(
        "expects 0 cells from rank 0, which sends 1",
        comm -> Ghosts.of(comm, Map.of(1, one), Map.of()));
    assertRefused(
        "no rank from 0 to 1", comm -> Ghosts.of(comm, Map.of(2 * comm.rank(), one), Map.of()));
    assertRefused(
        "received twice", comm -> Ghosts.of(comm, Map.of(0, one, 1, one), Map.of(0, one, 1, one)));
    assertRefused("cell 5 is owned twice", comm -> Ghosts.byIds(comm, new long[] {5}, new long[0]));
    assertRefused(
        "no rank owns the cell 9",
        comm -> Ghosts.byIds(comm, new long[] {comm.rank()}, new long[] {9}));
  }
}
