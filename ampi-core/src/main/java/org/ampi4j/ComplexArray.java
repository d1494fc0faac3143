package org.ampi4j;

import java.util.Arrays;
import org.ampi4j.types.Datatype;

/**
 * An array of {@link Complex} numbers, held as two {@link RealArray}s of one shape, so that kernels
 * work on its parts. In a call its elements are of the type {@link Datatype#ACTIVE_COMPLEX}.
 */
public final class ComplexArray {
  private final RealArray re;
  private final RealArray im;

  private ComplexArray(RealArray re, RealArray im) {
    this.re = re;
    this.im = im;
  }

  /** A new array of zeros with 1 to 3 extents, the slowest first. */
  public static ComplexArray zeros(int... shape) {
    return new ComplexArray(RealArray.zeros(shape), RealArray.zeros(shape));
  }

  /** The view of two arrays of one shape as real and imaginary parts. */
  public static ComplexArray of(RealArray re, RealArray im) {
    if (!Arrays.equals(re.layout.shape(), im.layout.shape())) {
      throw new IllegalArgumentException("the parts %s and %s differ in shape".formatted(re, im));
    }
    return new ComplexArray(re, im);
  }

  /** The view of the real parts. */
  public RealArray re() {
    return re;
  }

  /** The view of the imaginary parts. */
  public RealArray im() {
    return im;
  }

  /** The number of elements. */
  public int length() {
    return re.length();
  }

  /** The element at a position in row-major order. */
  public Complex get(int position) {
    return new Complex(re.load(re.layout.cellAt(position)), im.load(im.layout.cellAt(position)));
  }

  /** Overwrites the element at a position in row-major order. */
  public void set(int position, Complex value) {
    re.store(re.layout.cellAt(position), value.re());
    im.store(im.layout.cellAt(position), value.im());
  }

  /** As {@link RealArray#slice}. */
  public ComplexArray slice(int from, int to) {
    return new ComplexArray(re.slice(from, to), im.slice(from, to));
  }

  /** As {@link RealArray#block}. */
  public ComplexArray block(Range range) {
    return new ComplexArray(re.block(range), im.block(range));
  }

  /** As {@link RealArray#select}. */
  public ComplexArray select(int... positions) {
    return new ComplexArray(re.select(positions), im.select(positions));
  }

  CellBuffer buffer() {
    return CellBuffer.of(re, im, false, Datatype.ACTIVE_COMPLEX, length());
  }

  @Override
  public String toString() {
    return "ComplexArray" + re.layout;
  }
}
