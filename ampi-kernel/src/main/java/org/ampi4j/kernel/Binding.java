package org.ampi4j.kernel;

/** Gives a loop its memory. A loop uses the addresses unchecked, within each array's extents. */
public interface Binding {
  /**
   * A plane of one of the launch's arrays. Values and tangents are read from one place and written
   * to a {@code target}, which may be the same; adjoints have one place.
   */
  Cells cells(int array, Plane plane, boolean target);
}
