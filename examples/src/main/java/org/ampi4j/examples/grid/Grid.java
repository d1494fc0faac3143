package org.ampi4j.examples.grid;

import static org.ampi4j.examples.grid.Position.degrees;

/**
 * Values on square cells of longitude and latitude. Row 0 is the southernmost and column 0 the
 * westernmost; NaN stands for no data.
 */
public final class Grid {
  private final int rows;
  private final int columns;
  private final Position origin;
  private final double cellSize;
  private final double[] values;

  /**
   * Wraps the values, row after row, without copying them.
   *
   * @param origin the centre of the south-western cell
   * @param cellSize in degrees
   */
  public Grid(int rows, int columns, Position origin, double cellSize, double[] values) {
    if (values.length != (long) rows * columns) {
      throw new IllegalArgumentException(
          values.length + " values do not fill " + rows + " rows of " + columns);
    }
    this.rows = rows;
    this.columns = columns;
    this.origin = origin;
    this.cellSize = cellSize;
    this.values = values;
  }

  /** The same cells with other values. */
  public Grid withValues(double[] others) {
    return new Grid(rows, columns, origin, cellSize, others);
  }

  public int rows() {
    return rows;
  }

  public int columns() {
    return columns;
  }

  /** The side of a cell in degrees. */
  public double cellSize() {
    return cellSize;
  }

  public double get(int row, int column) {
    return values[row * columns + column];
  }

  /** The longitude at a column number; whole numbers are cell centres. */
  public double longitude(double column) {
    return origin.longitude() + column * cellSize;
  }

  /** The latitude at a row number; whole numbers are cell centres. */
  public double latitude(double row) {
    return origin.latitude() + row * cellSize;
  }

  /** The width of a cell over its height, in the middle row. */
  public double aspect() {
    return Math.cos(Math.toRadians(latitude((rows - 1) / 2.0)));
  }

  /** The fractional column of a point, whichever of -180..180 and 0..360 either side counts in. */
  public double column(Position point) {
    double turns = Math.floor((point.longitude() - longitude(-0.5)) / 360);
    return (point.longitude() - 360 * turns - origin.longitude()) / cellSize;
  }

  /** The fractional row of a point. */
  public double row(Position point) {
    return (point.latitude() - origin.latitude()) / cellSize;
  }

  /** Whether the point lies in one of the cells. */
  public boolean contains(Position point) {
    long row = Math.round(row(point));
    long column = Math.round(column(point));
    return row >= 0 && row < rows && column >= 0 && column < columns;
  }

  /** The area that the cells cover, for messages. */
  public String extent() {
    return "longitudes %s to %s and latitudes %s to %s"
        .formatted(
            degrees(longitude(-0.5)),
            degrees(longitude(columns - 0.5)),
            degrees(latitude(-0.5)),
            degrees(latitude(rows - 0.5)));
  }
}
