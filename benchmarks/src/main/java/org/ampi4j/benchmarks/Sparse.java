package org.ampi4j.benchmarks;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.ampi4j.Comm;
import org.ampi4j.Ghosts;
import org.ampi4j.Kernel;
import org.ampi4j.Objective;
import org.ampi4j.Op;
import org.ampi4j.Range;
import org.ampi4j.RealArray;
import org.ampi4j.examples.cli.BadInput;
import org.ampi4j.examples.cli.Report;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * Repeated products with a matrix in compressed rows, as {@code sparse.c} defines them. The input
 * is a rank's part of the vector, followed by the entries of its rows.
 */
@Command(name = "sparse", description = "Products with a CSR matrix, beside an adjoint in C.")
final class Sparse implements Workload {
  private static final int MAX_SIZE = 10_000;

  @Option(names = "--size", paramLabel = "N", description = "The matrix has N x N rows.")
  int size = 1000;

  @Option(names = "--steps", paramLabel = "N", description = "Number of products.")
  int steps = 100;

  @Mixin Timing timing = new Timing(5);

  @Override
  public Report run(Comm world) {
    BadInput.require(
        size >= world.size() && size <= MAX_SIZE,
        "--size must be from " + world.size() + " (the ranks) to " + MAX_SIZE);
    BadInput.require(steps >= 1, "--steps must be at least 1");
    int first = world.rank() * size / world.size() * size;
    int rows = (world.rank() + 1) * size / world.size() * size - first;

    // A vector holds its own cells, then a line of ghosts from below, and then one from above.
    int[] starts = new int[rows + 1];
    int[] columns = new int[5 * rows];
    double[] input = new double[6 * rows];
    int entries = 0;
    for (int row = 0; row < rows; row++) {
      int cell = first + row;
      input[row] = Math.sin(0.001 * cell);
      for (int other : new int[] {cell - size, cell - 1, cell, cell + 1, cell + size}) {
        boolean inLine = other / size == cell / size || other % size == cell % size;
        if (other >= 0 && other < size * size && inLine) {
          int local = other - first;
          columns[entries] = local < 0 ? rows + size + local : local < rows ? local : size + local;
          input[rows + entries++] = 0.2 + 0.02 * Math.sin(cell + 2.0 * other);
        }
      }
      starts[row + 1] = entries;
    }
    Ghosts ghosts = ghosts(world, rows);

    Objective f =
        (comm, x) -> {
          Range own = Range.of(0, rows);
          RealArray a = x.slice(rows, x.length());
          RealArray u = RealArray.zeros(rows + 2 * size);
          RealArray next = RealArray.zeros(rows + 2 * size);
          u.slice(0, rows).copyFrom(x.slice(0, rows));
          for (int t = 0; t < steps; t++) {
            ghosts.exchange(u);
            Kernel.forEach(
                own,
                row -> {
                  double sum = 0;
                  for (int k = starts[row]; k < starts[row + 1]; k++) {
                    sum += a.at(k) * u.at(columns[k]);
                  }
                  next.put(row, sum);
                });
            u.swap(next);
          }
          return comm.allReduce(Kernel.sum(own, i -> u.at(i) * u.at(i)), Op.SUM);
        };
    return timing.gradient(
        world, f, Arrays.copyOf(input, rows + entries), new double[rows + entries]);
  }

  private Ghosts ghosts(Comm world, int rows) {
    Map<Integer, int[]> sends = new HashMap<>();
    Map<Integer, int[]> receives = new HashMap<>();
    if (world.rank() > 0) {
      sends.put(world.rank() - 1, line(0));
      receives.put(world.rank() - 1, line(rows));
    }
    if (world.rank() < world.size() - 1) {
      sends.put(world.rank() + 1, line(rows - size));
      receives.put(world.rank() + 1, line(rows + size));
    }
    return Ghosts.of(world, sends, receives);
  }

  private int[] line(int from) {
    return IntStream.range(from, from + size).toArray();
  }

  @Override
  public List<Baseline> baselines() {
    return List.of(
        new Baseline.C(
            "sparse.c",
            List.of("-O3", "-march=native"),
            List.of(Integer.toString(size), Integer.toString(steps))));
  }

  @Override
  public List<Target> targets() {
    return List.of(new Target("gradientMs / C", 2));
  }
}
