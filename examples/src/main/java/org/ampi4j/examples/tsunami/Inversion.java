package org.ampi4j.examples.tsunami;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.ampi4j.Comm;
import org.ampi4j.Decomposition;
import org.ampi4j.Kernel;
import org.ampi4j.Objective;
import org.ampi4j.Op;
import org.ampi4j.Real;
import org.ampi4j.RealArray;
import org.ampi4j.TimeLoop;

/**
 * How badly an initial surface explains the gauges' records. A few gauges cannot fix every cell, so
 * the surface is the input smoothed, and cut off away from the source; and a small penalty on the
 * input picks the least of the surfaces that fit.
 */
final class Inversion implements Objective {
  /** In units of the misfit, for each square metre of input in a cell. */
  private static final double PENALTY = 1e-6;

  /**
   * One pass of smoothing adds twice this to the variance, in square cells of the narrower side.
   */
  private static final double DIFFUSION = 0.2;

  /** A sample at one of this rank's cells, at some share of its time step. */
  private record Reading(int index, int row, int column, double share) {}

  private final Scenario scenario;
  private final Decomposition grid;
  private final List<Sample> samples;
  private final List<List<Reading>> byStep;
  private final int snapshots;
  private final int passes;
  private final RealArray depth;
  private final RealArray window;

  /**
   * For samples within the scenario's time.
   *
   * @param radius in metres around the source, beyond which the sea starts at rest
   * @param smoothing the width in metres of the Gaussian that smooths the input
   */
  Inversion(
      Scenario scenario,
      Decomposition grid,
      List<Sample> samples,
      double radius,
      double smoothing,
      int snapshots) {
    this.scenario = scenario;
    this.grid = grid;
    this.samples = samples;
    this.snapshots = snapshots;
    passes = (int) Math.ceil(Math.pow(smoothing / scenario.dx(), 2) / (2 * DIFFUSION));
    int cells = grid.count(0) * grid.count(1);
    double[] depths = Arrays.copyOfRange(scenario.input(grid), cells, 2 * cells);
    double[] weights = new double[cells];
    for (int cell = 0; cell < cells; cell++) {
      double r =
          scenario.distance(grid.offset(0) + cell / grid.count(1), cell % grid.count(1)) / radius;
      weights[cell] = depths[cell] > 0 && r < 1 ? Math.pow(1 - r * r, 2) : 0;
    }
    depth = RealArray.of(depths);
    window = RealArray.of(weights).reshape(grid.count(0), grid.count(1));

    byStep = Stream.<List<Reading>>generate(ArrayList::new).limit(scenario.steps()).toList();
    for (int index = 0; index < samples.size(); index++) {
      Sample sample = samples.get(index);
      Scenario at = scenario.withGauge(sample.gauge());
      double steps = sample.time() / scenario.dt();
      int step = Math.min((int) steps, scenario.steps() - 1);
      byStep.get(step).add(new Reading(index, at.gaugeRow(), at.gaugeColumn(), steps - step));
    }
  }

  /** The mean squared misfit, and the penalty. */
  @Override
  public Real evaluate(Comm comm, RealArray x) {
    Real squares =
        simulate(
            comm,
            surface(x),
            (index, height) -> height.subtract(samples.get(index).height()).pow(2));
    Real size = Kernel.sum(x.indices(), i -> x.at(i) * x.at(i));
    return comm.allReduce(
        squares.divide(samples.size()).add(size.multiply(PENALTY / Math.max(passes, 1))), Op.SUM);
  }

  /** The initial surface of this rank's cells that an input stands for. Collective. */
  RealArray surface(RealArray x) {
    RealArray field = grid.zeros();
    RealArray next = grid.zeros();
    field.block(grid.interior()).copyFrom(x);
    double across = DIFFUSION * Math.pow(scenario.dx() / scenario.dy(), 2);
    for (int pass = 0; pass < passes; pass++) {
      grid.exchange(field);
      Kernel.forEach(
          grid.interior(),
          (j, i) -> {
            double here = field.at(j, i);
            double eastward = field.at(j, i - 1) - 2 * here + field.at(j, i + 1);
            double northward = field.at(j - 1, i) - 2 * here + field.at(j + 1, i);
            next.put(j, i, here + DIFFUSION * eastward + across * northward);
          });
      field.swap(next);
    }
    RealArray cells = field.block(grid.interior());
    Kernel.forEach(cells.indices(), (j, i) -> cells.put(j, i, window.at(j, i) * cells.at(j, i)));
    return cells;
  }

  /** The heights that an initial surface gives at all samples. Collective. */
  double[] heights(Comm comm, RealArray start) {
    double[] heights = new double[samples.size()];
    var _ =
        simulate(
            comm,
            start,
            (index, height) -> {
              heights[index] = height.getReal();
              return Real.ZERO;
            });
    comm.allReduce(heights, Op.SUM);
    return heights;
  }

  /** Runs the wave, and sums a term for each of this rank's samples and the height there. */
  private Real simulate(Comm comm, RealArray start, BiFunction<Integer, Real, Real> term) {
    var sea = new ShallowWater(scenario, grid, start, depth);
    return TimeLoop.of(comm)
        .snapshots(snapshots)
        .sum(
            scenario.steps(),
            step -> {
              List<Reading> due =
                  byStep.get(step).stream().filter(at -> sea.holdsRow(at.row)).toList();
              List<Real> before = due.stream().map(at -> sea.height(at.row, at.column)).toList();
              sea.step();
              Real sum = Real.ZERO;
              for (int k = 0; k < due.size(); k++) {
                Reading at = due.get(k);
                Real rise = sea.height(at.row, at.column).subtract(before.get(k));
                sum = sum.add(term.apply(at.index, before.get(k).add(rise.multiply(at.share))));
              }
              return sum;
            });
  }
}
