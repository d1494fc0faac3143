package org.ampi4j.benchmarks;

import static java.lang.Math.PI;
import static java.lang.Math.cos;
import static java.lang.Math.sin;

import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.ampi4j.Comm;
import org.ampi4j.Decomposition;
import org.ampi4j.Kernel;
import org.ampi4j.Objective;
import org.ampi4j.Op;
import org.ampi4j.Range;
import org.ampi4j.Real;
import org.ampi4j.RealArray;
import org.ampi4j.TimeLoop;
import org.ampi4j.examples.cli.BadInput;
import org.ampi4j.examples.cli.Report;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * The coupled 2D Burgers equations, as {@code burgers.c} defines them. The inputs are the interior
 * cells of u and v; the outermost cells are the ghost cells at the grid's edge, and never change.
 */
@Command(name = "burgers", description = "2D Burgers equations in kernels, beside an adjoint in C.")
class Burgers implements Workload {
  static final double ADVECTION = 0.06;
  static final double DIFFUSION = 0.036;
  private static final int MAX_SIZE = 30_000;

  @Option(names = "--size", paramLabel = "N", description = "Cells along each side.")
  int size = 601;

  @Option(names = "--steps", paramLabel = "N", description = "Number of time steps.")
  int steps = 32;

  @Mixin Timing timing = new Timing(15);

  @Override
  public Report run(Comm world) {
    Problem problem = problem(world);
    return timing.gradient(world, problem.f(), problem.x(), new double[problem.x().length]);
  }

  Problem problem(Comm world) {
    BadInput.require(
        size >= world.size() + 2 && size <= MAX_SIZE,
        "--size must be from " + (world.size() + 2) + " (the ranks and 2) to " + MAX_SIZE);
    BadInput.require(steps >= 2, "--steps must be at least 2");
    var grid = Decomposition.rows(world, 1, size - 2, size - 2);
    RealArray u0 = field(grid, (x, y) -> sin(2 * PI * x + 0.3) * cos(2 * PI * y + 0.1));
    RealArray v0 = field(grid, (x, y) -> 0.5 * cos(2 * PI * x + 0.2) * sin(4 * PI * y + 0.4));
    int cells = grid.count(0) * grid.count(1);
    double[] input = new double[2 * cells];
    System.arraycopy(u0.block(grid.interior()).toArray(), 0, input, 0, cells);
    System.arraycopy(v0.block(grid.interior()).toArray(), 0, input, cells, cells);

    Objective f =
        (comm, x) -> {
          RealArray u = u0.copy();
          RealArray v = v0.copy();
          RealArray nextU = u0.copy();
          RealArray nextV = v0.copy();
          Range interior = grid.interior();
          u.block(interior).copyFrom(x.slice(0, cells));
          v.block(interior).copyFrom(x.slice(cells, 2 * cells));
          loop(
              TimeLoop.of(comm).state(u, v).scratch(nextU, nextV),
              _ -> {
                grid.exchange(u, v);
                step(grid, u, v, nextU, nextV);
                u.swap(nextU);
                v.swap(nextV);
              });
          return comm.allReduce(squaredNorm(grid, u, v), Op.SUM);
        };
    return new Problem(f, input);
  }

  /** Takes the steps in a plain loop, so that all are on the tape. */
  void loop(TimeLoop checkpointed, IntConsumer step) {
    IntStream.range(0, steps).forEach(step);
  }

  void step(Decomposition grid, RealArray u, RealArray v, RealArray nextU, RealArray nextV) {
    Kernel.forEach(
        grid.interior(),
        (j, i) -> {
          nextU.put(j, i, advance(u, j, i, u.at(j, i), v.at(j, i)));
          nextV.put(j, i, advance(v, j, i, u.at(j, i), v.at(j, i)));
        });
  }

  private static double advance(RealArray f, int j, int i, double u, double v) {
    double c = f.at(j, i);
    double west = f.at(j, i - 1);
    double east = f.at(j, i + 1);
    double south = f.at(j - 1, i);
    double north = f.at(j + 1, i);
    double flux = u * (u >= 0 ? c - west : east - c) + v * (v >= 0 ? c - south : north - c);
    return c - ADVECTION * flux + DIFFUSION * (west + east + south + north - 4 * c);
  }

  Real squaredNorm(Decomposition grid, RealArray u, RealArray v) {
    return Kernel.sum(grid.interior(), (j, i) -> u.at(j, i) * u.at(j, i) + v.at(j, i) * v.at(j, i));
  }

  /** A function on the unit square, at this rank's cells and ghost cells. */
  private RealArray field(Decomposition grid, DoubleBinaryOperator function) {
    double[] values = new double[(grid.count(0) + 2) * size];
    for (int c = 0; c < values.length; c++) {
      int row = grid.offset(0) + c / size;
      values[c] = function.applyAsDouble((c % size) / (size - 1.0), row / (size - 1.0));
    }
    RealArray field = grid.zeros();
    field.copyFrom(values);
    return field;
  }

  @Override
  public List<Baseline> baselines() {
    List<String> arguments = List.of(Integer.toString(size), Integer.toString(steps));
    return List.of(
        new Baseline.C(
            "burgers.c", List.of("-O3", "-march=native", "-fno-trapping-math"), arguments),
        new Baseline.Jax("burgers_jax.py", arguments));
  }

  @Override
  public List<Target> targets() {
    return List.of(
        new Target("gradientMs / C", 1.1),
        new Target("tapeBytes", 220e6),
        new Target("firstGradientMs", 1500));
  }

  @Override
  public List<Placement> placements(Placement usual) {
    return List.of(usual, new Placement(1, usual.mpi()), new Placement(usual.ranks(), false));
  }
}
