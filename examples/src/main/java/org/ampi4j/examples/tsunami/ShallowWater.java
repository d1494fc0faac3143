package org.ampi4j.examples.tsunami;

import org.ampi4j.Decomposition;
import org.ampi4j.Kernel;
import org.ampi4j.Real;
import org.ampi4j.RealArray;

/** The linear shallow-water equations on a staggered grid, on one rank's rows. */
final class ShallowWater {
  static final double GRAVITY = 9.81;

  private final Decomposition grid;
  private final double rx;
  private final double ry;
  private final RealArray surface;
  private final RealArray eastDepth;
  private final RealArray northDepth;
  private final RealArray p; // the flux through each cell's east face
  private final RealArray q; // and through its north face

  /** A sea at rest, from the surface and the depth of this rank's cells. Collective. */
  ShallowWater(Scenario scenario, Decomposition grid, RealArray start, RealArray depths) {
    this.grid = grid;
    rx = scenario.dt() / scenario.dx();
    ry = scenario.dt() / scenario.dy();
    surface = grid.zeros();
    surface.block(grid.interior()).copyFrom(start);
    p = grid.zeros();
    q = grid.zeros();

    // Ghost cells beyond the grid keep a depth of 0, so its edge is a wall, as the coast is.
    RealArray depth = grid.zeros();
    depth.block(grid.interior()).copyFrom(depths);
    grid.exchange(depth);
    RealArray east = grid.zeros();
    RealArray north = grid.zeros();
    Kernel.forEach(
        grid.interior(),
        (j, i) -> {
          east.put(j, i, faceDepth(depth.at(j, i), depth.at(j, i + 1)));
          north.put(j, i, faceDepth(depth.at(j, i), depth.at(j + 1, i)));
        });
    eastDepth = east;
    northDepth = north;
  }

  private static double faceDepth(double one, double other) {
    return one > 0 && other > 0 ? (one + other) / 2 : 0;
  }

  /** Takes one time step. Collective. */
  void step() {
    grid.exchange(surface);
    Kernel.forEach(
        grid.interior(),
        (j, i) -> {
          double here = surface.at(j, i);
          double eastward = surface.at(j, i + 1) - here;
          double northward = surface.at(j + 1, i) - here;
          p.put(j, i, p.at(j, i) - GRAVITY * rx * eastDepth.at(j, i) * eastward);
          q.put(j, i, q.at(j, i) - GRAVITY * ry * northDepth.at(j, i) * northward);
        });
    grid.exchange(q);
    Kernel.forEach(
        grid.interior(),
        (j, i) -> {
          double outflow = rx * (p.at(j, i) - p.at(j, i - 1)) + ry * (q.at(j, i) - q.at(j - 1, i));
          surface.put(j, i, surface.at(j, i) - outflow);
        });
  }

  /** Whether a row of the whole grid is this rank's. */
  boolean holdsRow(int row) {
    return row >= grid.offset(0) && row < grid.offset(0) + grid.count(0);
  }

  /** The surface at a cell of the whole grid that is this rank's. */
  Real height(int row, int column) {
    return surface.block(grid.interior()).get(row - grid.offset(0), column);
  }
}
