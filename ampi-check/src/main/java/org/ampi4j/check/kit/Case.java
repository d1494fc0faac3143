package org.ampi4j.check.kit;

import java.util.Arrays;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ampi4j.tool.Buffer;
import org.ampi4j.tool.Call;
import org.ampi4j.tool.Communicator;
import org.ampi4j.tool.Mode;
import org.ampi4j.types.Reduction;

/**
 * A small program whose derivative is known. J is the sum, over all ranks, of seed times number at
 * the end.
 *
 * @param inputs the numbers at the start, rank by rank, such as "1 2 | 3 4"; likewise {@code seeds}
 *     and {@code gradient}
 */
record Case(
    String name,
    String inputs,
    String seeds,
    double objective,
    String gradient,
    Consumer<Stage> script) {
  private static double[][] parse(String table) {
    return Stream.of(table.split("\\|", -1))
        .map(
            row ->
                Stream.of(row.strip().split(" +", -1)).mapToDouble(Double::parseDouble).toArray())
        .toArray(double[][]::new);
  }

  int ranks() {
    return parse(inputs).length;
  }

  /** All its ranks call it. */
  void check(Communicator world, BiFunction<double[], double[], Trial> start) {
    int rank = world.rank();
    double[] seed = parse(seeds)[rank];
    double[] expected = parse(gradient)[rank];
    double[] direction = new double[seed.length];
    Arrays.setAll(direction, i -> Math.sqrt(2.0 + i + 7 * rank));
    try (Trial trial = start.apply(parse(inputs)[rank], direction.clone())) {
      script.accept(new Stage(world, trial));
      require("the objective", dot(world, seed, trial.values()), objective);
      switch (trial) {
        case Trial.Tangent tangent ->
            require(
                "its tangent",
                dot(world, seed, tangent.tangents()),
                dot(world, expected, direction));
        case Trial.Adjoint adjoint -> {
          double[] found = adjoint.adjoints(seed);
          for (int i = 0; i < expected.length; i++) {
            require("the adjoint of input %d on rank %d".formatted(i, rank), found[i], expected[i]);
          }
        }
      }
    }
  }

  private static double dot(Communicator world, double[] a, double[] b) {
    double[] sum = {IntStream.range(0, a.length).mapToDouble(i -> a[i] * b[i]).sum()};
    Mode.plain(world)
        .run(Call.allReduce(world, Buffer.passive(sum), Buffer.passive(sum), Reduction.SUM));
    return sum[0];
  }

  private void require(String what, double found, double expected) {
    if (!(Math.abs(found - expected) <= 1e-12 * (1 + Math.abs(expected)))) {
      throw new AssertionError(
          "%s: %s is %s, but must be %s".formatted(name, what, found, expected));
    }
  }
}
