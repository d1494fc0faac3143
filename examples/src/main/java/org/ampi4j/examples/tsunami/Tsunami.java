package org.ampi4j.examples.tsunami;

import java.util.function.IntConsumer;
import org.ampi4j.Comm;
import org.ampi4j.Decomposition;
import org.ampi4j.Kernel;
import org.ampi4j.Objective;
import org.ampi4j.Op;
import org.ampi4j.Range;
import org.ampi4j.Real;
import org.ampi4j.RealArray;

/**
 * The linear shallow-water equations on a staggered grid, and the wave energy that reaches a gauge.
 * Nothing here is about derivatives: the same code gives the value, the tangent and the gradient.
 *
 * <p>The input is the initial surface of this rank's cells, followed by their depth.
 *
 * @param progress is told the number of each step that has been taken
 */
public record Tsunami(Scenario scenario, Decomposition grid, IntConsumer progress)
    implements Objective {
  static final double GRAVITY = 9.81;

  @Override
  public Real evaluate(Comm comm, RealArray x) {
    Range cells = grid.interior();
    RealArray fields = x.reshape(2, grid.count(0) * grid.count(1));
    RealArray surface = grid.zeros();
    RealArray depth = grid.zeros();
    surface.block(cells).copyFrom(fields.row(0));
    depth.block(cells).copyFrom(fields.row(1));

    // Ghost cells beyond the grid keep a depth of 0, so its edge is a wall, as the coast is.
    grid.exchange(depth);
    RealArray eastDepth = grid.zeros();
    RealArray northDepth = grid.zeros();
    Kernel.forEach(
        cells,
        (j, i) -> {
          eastDepth.put(j, i, faceDepth(depth.at(j, i), depth.at(j, i + 1)));
          northDepth.put(j, i, faceDepth(depth.at(j, i), depth.at(j + 1, i)));
        });

    double dt = scenario.dt();
    double rx = dt / scenario.dx();
    double ry = dt / scenario.dy();
    int gaugeRow = scenario.gaugeRow() - grid.offset(0);
    boolean gaugeIsHere = gaugeRow >= 0 && gaugeRow < grid.count(0);
    RealArray p = grid.zeros(); // the flux through each cell's east face
    RealArray q = grid.zeros(); // and through its north face
    Real energy = Real.of(0);
    for (int step = 1; step <= scenario.steps(); step++) {
      grid.exchange(surface);
      Kernel.forEach(
          cells,
          (j, i) -> {
            double here = surface.at(j, i);
            double eastward = surface.at(j, i + 1) - here;
            double northward = surface.at(j + 1, i) - here;
            p.put(j, i, p.at(j, i) - GRAVITY * rx * eastDepth.at(j, i) * eastward);
            q.put(j, i, q.at(j, i) - GRAVITY * ry * northDepth.at(j, i) * northward);
          });
      grid.exchange(q);
      Kernel.forEach(
          cells,
          (j, i) -> {
            double outflow =
                rx * (p.at(j, i) - p.at(j, i - 1)) + ry * (q.at(j, i) - q.at(j - 1, i));
            surface.put(j, i, surface.at(j, i) - outflow);
          });
      if (gaugeIsHere) {
        Real height = surface.block(cells).get(gaugeRow, scenario.gaugeColumn());
        energy = energy.add(height.multiply(height).multiply(dt));
      }
      progress.accept(step);
    }
    return comm.allReduce(energy, Op.SUM);
  }

  private static double faceDepth(double one, double other) {
    return one > 0 && other > 0 ? (one + other) / 2 : 0;
  }
}
