package org.ampi4j.examples.tsunami;

import static org.ampi4j.examples.cli.BadInput.require;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import org.ampi4j.Comm;
import org.ampi4j.Decomposition;
import org.ampi4j.examples.cli.BadInput;
import org.ampi4j.examples.grid.Grid;
import org.ampi4j.examples.grid.Position;

/**
 * A sea floor, a source, a gauge and the time steps, checked to make sense together.
 *
 * @param elevation in metres
 * @param dt in seconds
 */
public record Scenario(Grid elevation, Position source, Position gauge, int steps, double dt) {
  private static final double EARTH_RADIUS = 6371e3;
  private static final double SOURCE_HEIGHT = 5;
  private static final double SOURCE_WIDTH = 50e3;

  /** Deeper than any trench; such a value is a marker for no data, or is not in metres. */
  private static final double TOO_DEEP = 12e3;

  /** Throws {@link BadInput} with the first thing that would spoil the run. */
  Scenario checked() {
    require(steps >= 1, "--steps must be at least 1, not " + steps);
    require(dt > 0, "--dt must be a positive number of seconds, not " + dt);
    requireInside("source", source);
    requireInside("gauge", gauge);

    double deepest = 0;
    for (int j = 0; j < elevation.rows(); j++) {
      for (int i = 0; i < elevation.columns(); i++) {
        deepest = Math.max(deepest, depth(j, i));
      }
    }
    require(deepest > 0, "the grid has no sea: it must hold elevations, negative under water");
    require(
        deepest < TOO_DEEP,
        "the grid's elevation %s is not in metres; if it marks gaps, give it as NODATA_value"
            .formatted(-deepest));
    requireGaugeAtSea();

    // The Courant condition for the fastest wave.
    double longest =
        1 / (Math.sqrt(ShallowWater.GRAVITY * deepest) * Math.hypot(1 / dx(), 1 / dy()));
    require(
        dt <= longest,
        "a time step of %s s is unstable in water %s m deep on this grid; use --dt %s or less"
            .formatted(
                dt,
                Math.round(deepest),
                new BigDecimal(longest, new MathContext(3, RoundingMode.DOWN)).toPlainString()));
    return this;
  }

  /** The same sea with another gauge; throws {@link BadInput} unless that is in it. */
  Scenario withGauge(Position other) {
    requireInside("gauge", other);
    Scenario moved = new Scenario(elevation, source, other, steps, dt);
    moved.requireGaugeAtSea();
    return moved;
  }

  private void requireInside(String what, Position point) {
    require(
        elevation.contains(point),
        "the %s at %s is outside the grid, which covers %s"
            .formatted(what, point, elevation.extent()));
  }

  private void requireGaugeAtSea() {
    double ground = elevation.get(gaugeRow(), gaugeColumn());
    require(
        ground < 0,
        "the gauge at %s is on land (%s); move it out to sea"
            .formatted(gauge, Double.isNaN(ground) ? "no data" : "elevation " + ground + " m"));
  }

  /** The distance in metres from the source to a cell. */
  double distance(int row, int column) {
    return Math.hypot(
        (column - elevation.column(source)) * dx(), (row - elevation.row(source)) * dy());
  }

  double dx() {
    return dy() * elevation.aspect();
  }

  double dy() {
    return EARTH_RADIUS * Math.toRadians(elevation.cellSize());
  }

  int gaugeRow() {
    return (int) Math.round(elevation.row(gauge));
  }

  int gaugeColumn() {
    return (int) Math.round(elevation.column(gauge));
  }

  /** Zero where the cell is dry. */
  private double depth(int row, int column) {
    double height = elevation.get(row, column);
    return height < 0 ? -height : 0;
  }

  /** Splits the rows over the ranks. */
  public Decomposition decompose(Comm comm) {
    require(
        comm.size() <= elevation.rows(),
        "the grid's " + elevation.rows() + " rows are too few for " + comm.size() + " ranks");
    return Decomposition.rows(comm, 1, elevation.rows(), elevation.columns());
  }

  /**
   * This rank's input to {@link Tsunami}: a Gaussian hump of water at the source, and the depth.
   */
  public double[] input(Decomposition grid) {
    int cells = grid.count(0) * grid.count(1);
    double[] x = new double[2 * cells];
    for (int cell = 0; cell < cells; cell++) {
      int row = grid.offset(0) + cell / grid.count(1);
      int column = grid.offset(1) + cell % grid.count(1);
      double widths = distance(row, column) / SOURCE_WIDTH;
      double depth = depth(row, column);
      x[cell] = depth > 0 ? SOURCE_HEIGHT * Math.exp(-widths * widths / 2) : 0;
      x[cells + cell] = depth;
    }
    return x;
  }
}
