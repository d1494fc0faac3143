package org.ampi4j.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.ampi4j.Decomposition;
import org.ampi4j.Derivatives;
import org.ampi4j.Op;
import org.ampi4j.Products;
import org.ampi4j.RealArray;
import org.ampi4j.TangentMode;
import org.ampi4j.VectorFunction;
import org.ampi4j.testing.OnBothTransports;

/** Halo exchanges of any shape, against plain indexing of the whole grid. */
class DecompositionTest {
  /** By position in a rank's array, the position in the whole grid that it mirrors, or -1. */
  private static int[] mirrored(Decomposition grid, int halo, int[] shape, boolean[] periodic) {
    IntStream positions = IntStream.of(0);
    for (int a = 0; a < shape.length; a++) {
      int axis = a;
      positions =
          positions.flatMap(
              outer ->
                  IntStream.range(
                          grid.offset(axis) - halo, grid.offset(axis) + grid.count(axis) + halo)
                      .map(
                          i ->
                              outer < 0 || (!periodic[axis] && (i < 0 || i >= shape[axis]))
                                  ? -1
                                  : outer * shape[axis] + Math.floorMod(i, shape[axis])));
    }
    return positions.toArray();
  }

  @Property(tries = 40, seed = "2")
  @OnBothTransports
  void ghostCellsMirrorTheirOwnersAndSendTheirAdjointsBack(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int[] shape = random.ints(1 + random.nextInt(3), 1, 6).toArray();
    boolean[] periodic = new boolean[shape.length];
    for (int axis = 0; axis < shape.length; axis++) {
      periodic[axis] = random.nextBoolean();
    }
    int halo = random.nextInt(4);
    Ranks.runOnce(
        1 + random.nextInt(8),
        comm -> {
          Decomposition grid = Decomposition.blocks(comm, halo, shape, periodic);
          int[] mirrored = mirrored(grid, halo, shape, periodic);
          int[] owned = mirrored(grid, 0, shape, periodic);
          VectorFunction exchange =
              (_, x) -> {
                RealArray field = grid.zeros();
                RealArray other = grid.zeros();
                field.fill(-1);
                field.block(grid.interior()).copyFrom(x);
                grid.exchange(other, field);
                return field;
              };
          double[] x = Arrays.stream(owned).asDoubleStream().toArray();
          double[] seeds = new SplittableRandom(comm.rank()).doubles(mirrored.length).toArray();
          double[] adjoints = new double[Arrays.stream(shape).reduce(1, Math::multiplyExact)];
          IntStream.range(0, seeds.length)
              .filter(k -> mirrored[k] >= 0)
              .forEach(k -> adjoints[mirrored[k]] += seeds[k]);
          comm.allReduce(adjoints, Op.SUM);

          Products reverse = Derivatives.pullback(comm, exchange, x, seeds);
          assertThat(reverse.values())
              .containsExactly(Arrays.stream(mirrored).asDoubleStream().toArray());
          assertThat(reverse.get(0))
              .containsExactly(
                  Arrays.stream(owned).mapToDouble(cell -> adjoints[cell]).toArray(),
                  within(1e-10));
          for (TangentMode mode : TangentMode.values()) {
            assertThat(
                    Derivatives.pushforward(
                            comm,
                            exchange,
                            x,
                            mode,
                            Arrays.stream(x).map(cell -> cell + 1).toArray())
                        .get(0))
                .containsExactly(Arrays.stream(mirrored).mapToDouble(cell -> cell + 1).toArray());
          }
          assertThat(grid.gather(x, 0))
              .containsExactly(
                  IntStream.range(0, comm.rank() == 0 ? adjoints.length : 0)
                      .asDoubleStream()
                      .toArray());
        });
  }
}
