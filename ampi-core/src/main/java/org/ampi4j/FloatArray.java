package org.ampi4j;

import org.ampi4j.types.Datatype;

/**
 * An array of one dimension of active numbers at the precision of a float. In a call its elements
 * are of the type {@link Datatype#ACTIVE_FLOAT}. Rounding has slope 1, and derivatives stay
 * doubles. It lives and ends as a {@link RealArray} does.
 */
public final class FloatArray {
  final RealArray cells;

  private FloatArray(RealArray cells) {
    this.cells = cells;
  }

  /** A new array of zeros. */
  public static FloatArray zeros(int length) {
    return new FloatArray(RealArray.zeros(length));
  }

  /** A new array of the rounded numbers of {@code source}, in row-major order. */
  public static FloatArray rounded(RealArray source) {
    FloatArray array = zeros(source.length());
    new FloatArray(source).buffer().copyTo(array.buffer());
    return array;
  }

  /** The number of cells. */
  public int length() {
    return cells.length();
  }

  /** A cell. */
  public Real get(int i) {
    return cells.get(i);
  }

  /** Overwrites a cell by the rounded number. */
  public void set(int i, Real value) {
    cells.set(i, value.roundedToFloat());
  }

  /** As {@link RealArray#slice}. */
  public FloatArray slice(int from, int to) {
    return new FloatArray(cells.slice(from, to));
  }

  /** As {@link RealArray#select}. */
  public FloatArray select(int... positions) {
    return new FloatArray(cells.select(positions));
  }

  /** A new array of the same numbers and derivatives, for kernels to work on. */
  public RealArray widened() {
    return cells.copy();
  }

  /** The values, without their derivatives. */
  public float[] toArray() {
    double[] wide = cells.toArray();
    float[] values = new float[wide.length];
    for (int i = 0; i < wide.length; i++) {
      values[i] = (float) wide[i];
    }
    return values;
  }

  CellBuffer buffer() {
    return CellBuffer.of(cells, null, true, Datatype.ACTIVE_FLOAT, length());
  }

  @Override
  public String toString() {
    return "FloatArray" + cells.layout;
  }
}
