package org.ampi4j;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.ampi4j.core.Contents;
import org.ampi4j.core.Layout;
import org.ampi4j.core.Strip;

/**
 * An off-heap, row-major array of {@link Real} numbers, in 1 to 3 dimensions and with at most 2^31
 * - 1 cells. Slices, rows, columns, blocks and selections are views: they alias its cells, and are
 * good wherever an array is. An index outside it throws {@link IndexOutOfBoundsException}.
 *
 * <p>An array belongs to the rank that made it. One that is made during an evaluation is released
 * with it, unless {@link #keep()} is called; an older one enters as a constant. Using a released
 * array, or another rank's, throws {@link IllegalStateException}.
 */
@SuppressWarnings("DoNotCallSuggester") // kernels replace the calls of at, put and add
public final class RealArray extends Axes {
  final Storage storage;

  RealArray(Storage storage, Layout layout) {
    super(layout);
    this.storage = storage;
  }

  /** A new array of zeros with 1 to 3 extents, the slowest first. */
  public static RealArray zeros(int... shape) {
    return make(Layout.of(shape), true);
  }

  /** A new array of one dimension that holds these constants. */
  public static RealArray of(double... values) {
    RealArray array = make(Layout.of(values.length), false);
    array.copyFrom(values);
    return array;
  }

  /** A new array of one dimension that holds these numbers, with their derivatives. */
  public static RealArray of(Real... values) {
    RealArray array = zeros(values.length);
    for (int i = 0; i < values.length; i++) {
      array.set(i, values[i]);
    }
    return array;
  }

  private static RealArray make(Layout layout, boolean zeroed) {
    return new RealArray(
        new Storage(RankState.current("making a RealArray"), layout.length(), zeroed), layout);
  }

  /** The number of cells. */
  public int length() {
    return layout.length();
  }

  /** The number of axes. */
  public int dimensions() {
    return layout.dimensions();
  }

  /** The number of indices along an axis; axis 0 is the slowest. */
  public int extent(int axis) {
    return layout.extent(axis);
  }

  /** All its indices. */
  public Range indices() {
    int[] bounds = new int[2 * dimensions()];
    Arrays.setAll(bounds, k -> k % 2 == 0 ? 0 : extent(k / 2));
    return new Range(bounds);
  }

  /** A cell of an array of 1 dimension. */
  public Real get(int i) {
    return load(cell(i));
  }

  /** A cell of an array of 2 dimensions. */
  public Real get(int j, int i) {
    return load(cell(j, i));
  }

  /** A cell of an array of 3 dimensions. */
  public Real get(int k, int j, int i) {
    return load(cell(k, j, i));
  }

  /** Overwrites a cell of an array of 1 dimension. */
  public void set(int i, Real value) {
    store(cell(i), value);
  }

  /** Overwrites a cell of an array of 2 dimensions. */
  public void set(int j, int i, Real value) {
    store(cell(j, i), value);
  }

  /** Overwrites a cell of an array of 3 dimensions. */
  public void set(int k, int j, int i, Real value) {
    store(cell(k, j, i), value);
  }

  // As in Real, the common cases of load and store are kept apart, so that no number is allocated.

  Real load(int cell) {
    Origin origin = RankThread.plain();
    Contents contents = storage.plainlyOn(origin);
    long id = 0;
    if (contents != null) {
      id = origin.loadNumbered(contents, cell);
    } else {
      origin = Origin.CONSTANT;
      contents = storage.contents();
      if (contents.isActive() || contents.isWatched()) {
        return loadInFull(contents, cell);
      }
    }
    double value = contents.values().get(cell);
    return new Real(value, origin, id);
  }

  private Real loadInFull(Contents contents, int cell) {
    contents.touch(cell, cell + 1, false);
    double value = contents.values().get(cell);
    Evaluation evaluation = contents.isActive() ? storage.owner.differentiating() : null;
    return evaluation == null ? Real.of(value) : evaluation.load(contents, cell, value);
  }

  void store(int cell, Real number) {
    Origin plain = RankThread.plain();
    Origin origin = number.origin;
    if ((origin != plain || plain.capacity() == 0) && origin != Origin.CONSTANT) {
      storeInFull(cell, number);
      return;
    }
    Contents contents = storage.plainlyOn(plain);
    if (contents != null) {
      contents.values().set(cell, number.value);
      plain.storeNumbered(contents, cell, (int) number.word);
    } else {
      storeOffTape(cell, number.value, origin, number.word);
    }
  }

  private void storeOffTape(int cell, double value, Origin origin, long word) {
    Contents contents = storage.contents();
    if (origin != Origin.CONSTANT || contents.isActive() || contents.isWatched()) {
      storeInFull(cell, new Real(value, origin, word));
    } else {
      contents.values().set(cell, value);
    }
  }

  private void storeInFull(int cell, Real number) {
    Contents contents = storage.contents();
    Real value = number.current();
    Evaluation evaluation = storage.owner.evaluation;
    var _ = value.isConstantIn(evaluation);
    contents.touch(cell, cell + 1, true);
    contents.values().write(0).setAtIndex(JAVA_DOUBLE, cell, value.getReal());
    if (evaluation != null && evaluation.isDifferentiating()) {
      evaluation.store(contents, cell, value);
    } else if (contents.isActive()) {
      overwritten(new Strip(Layout.of(contents.cells()), cell, 1, 0, 1));
    }
  }

  /** Cuts the derivatives of cells to which constants were written. */
  void overwritten(Strip cells) {
    storage.contents().touch(cells, true);
    Evaluation evaluation = storage.owner.evaluation;
    if (evaluation != null) {
      evaluation.overwritten(storage.contents(), cells);
    }
  }

  /** Reads a cell in the body of a {@link Kernel}; throws anywhere else. */
  public double at(int i) {
    throw outsideKernel("RealArray.at", "get");
  }

  /** Reads a cell in the body of a {@link Kernel}; throws anywhere else. */
  public double at(int j, int i) {
    throw outsideKernel("RealArray.at", "get");
  }

  /** Reads a cell in the body of a {@link Kernel}; throws anywhere else. */
  public double at(int k, int j, int i) {
    throw outsideKernel("RealArray.at", "get");
  }

  /** Overwrites a cell in the body of a {@link Kernel}; throws anywhere else. */
  public void put(int i, double value) {
    throw outsideKernel("RealArray.put", "set");
  }

  /** Overwrites a cell in the body of a {@link Kernel}; throws anywhere else. */
  public void put(int j, int i, double value) {
    throw outsideKernel("RealArray.put", "set");
  }

  /** Overwrites a cell in the body of a {@link Kernel}; throws anywhere else. */
  public void put(int k, int j, int i, double value) {
    throw outsideKernel("RealArray.put", "set");
  }

  /** Adds to a cell in the body of a {@link Kernel}; throws anywhere else. */
  public void add(int i, double value) {
    throw outsideKernel("RealArray.add", "get and set");
  }

  /** Adds to a cell in the body of a {@link Kernel}; throws anywhere else. */
  public void add(int j, int i, double value) {
    throw outsideKernel("RealArray.add", "get and set");
  }

  /** Adds to a cell in the body of a {@link Kernel}; throws anywhere else. */
  public void add(int k, int j, int i, double value) {
    throw outsideKernel("RealArray.add", "get and set");
  }

  static IllegalStateException outsideKernel(String method, String instead) {
    return new IllegalStateException(
        "%s works only in the body of Kernel.forEach or Kernel.sum, where its derivative is kept; use %s here"
            .formatted(method, instead));
  }

  /** The view from index {@code from} up to {@code to} of the slowest axis. */
  public RealArray slice(int from, int to) {
    return new RealArray(storage, layout.narrow(0, from, to));
  }

  /** The view with the slowest index fixed: a row of a matrix, or a plane of a cube. */
  public RealArray row(int index) {
    return new RealArray(storage, layout.fix(0, index));
  }

  /** The view with the fastest index fixed: a column of a matrix, or a plane of a cube. */
  public RealArray column(int index) {
    return new RealArray(storage, layout.fix(dimensions() - 1, index));
  }

  /** The view of a box, with its own indices from 0. */
  public RealArray block(Range range) {
    layout.requireDimensions(range.dimensions());
    Layout box = layout;
    for (int axis = 0; axis < range.dimensions(); axis++) {
      box = box.narrow(axis, range.from(axis), range.to(axis));
    }
    return new RealArray(storage, box);
  }

  /**
   * The view of one dimension of the cells at these positions in row-major order. A position may
   * occur twice, but such a view cannot be received or copied into.
   */
  public RealArray select(int... positions) {
    return new RealArray(storage, layout.select(positions));
  }

  /** The view with another shape of the same length. This array must have no gaps. */
  public RealArray reshape(int... shape) {
    return new RealArray(storage, layout.reshape(shape));
  }

  /** A new array of the same shape with the same numbers and derivatives. */
  public RealArray copy() {
    RealArray copy = make(Layout.of(layout.shape()), false);
    copy.copyFrom(this);
    return copy;
  }

  /**
   * Overwrites all cells, in row-major order, by those of an equally long array, which may overlap.
   */
  public void copyFrom(RealArray source) {
    requireTarget(source.length());
    CellBuffer.of(source).copyTo(CellBuffer.of(this));
  }

  /** Overwrites all cells, in row-major order, by as many constants. */
  public void copyFrom(double[] source) {
    requireTarget(source.length);
    Strip all = Strip.of(layout);
    all.write(MemorySegment.ofArray(source), storage.contents().values().write(0));
    overwritten(all);
  }

  private void requireTarget(int length) {
    if (length != length()) {
      throw new IllegalArgumentException(
          "copyFrom: the source has %d cells, but the array of shape %s has %d"
              .formatted(length, layout, length()));
    }
    if (!layout.isDistinct(0, length)) {
      throw new IllegalArgumentException("copyFrom: the view names a cell twice");
    }
  }

  /** Overwrites all cells by a constant. */
  public void fill(double value) {
    Strip all = Strip.of(layout);
    all.fill(storage.contents().values().write(0), value);
    overwritten(all);
  }

  /** The values in row-major order, without their derivatives. */
  public double[] toArray() {
    double[] values = new double[length()];
    Strip.of(layout).read(storage.contents().values().read(0), MemorySegment.ofArray(values));
    return values;
  }

  /**
   * Exchanges the numbers of two whole arrays of one shape, at no cost. A view of this array goes
   * on showing this array. No open request may be receiving into either.
   */
  public void swap(RealArray other) {
    if (!isWhole() || !other.isWhole() || !Arrays.equals(layout.shape(), other.layout.shape())) {
      throw new IllegalArgumentException(
          "swap needs two whole arrays of one shape, but got %s and %s".formatted(this, other));
    }
    storage.swap(other.storage);
  }

  boolean isWhole() {
    return layout.isContiguous() && length() == storage.contents().cells();
  }

  /**
   * Lets the array, with all its views, outlive the evaluation, as a constant. Returns it. If it is
   * made in a step of a {@link TimeLoop} or by an {@link Operator}, and has derivatives when that
   * ends, an {@link IllegalStateException} says that the rest of the evaluation would miss them.
   */
  public RealArray keep() {
    storage.keep();
    return this;
  }

  /** Frees the array and all its views now. A tape keeps what it needs. */
  public void release() {
    storage.release();
  }

  @Override
  public String toString() {
    return "RealArray" + layout;
  }
}
