package org.ampi4j.tool;

import org.ampi4j.types.Reduction;

/**
 * The binding of a tool whose lanes hold derivatives of any order. Moving numbers, sums, minima and
 * maxima treat all lanes alike. Products and users' ops do not, so they run in the tool's
 * arithmetic; an op with hand-written first derivatives is refused.
 *
 * @param <A> an array of the tool's numbers
 */
public interface TaylorBinding<A> extends TangentBinding<A> {
  /**
   * An associative op in the tool's arithmetic.
   *
   * @param <A> an array of the tool's numbers
   */
  @FunctionalInterface
  interface Arithmetic<A> {
    /** Sets the element {@code result} to left op right. The left one stems from lower ranks. */
    void apply(A left, A right, A result);
  }

  /** A new array. Each number is set before it is read. */
  A newArray(int length);

  /**
   * Sets the one number of {@code result} to the product of those of {@code left} and {@code
   * right}.
   */
  void multiply(A left, A right, A result);

  /**
   * An op on elements of {@code width} active doubles, for {@link Tangents} and {@link Mode#plain}.
   *
   * @param name the same on all ranks
   */
  default Reduction op(String name, int width, Arithmetic<A> arithmetic) {
    return new OverloadedReduction<>(name, width, this, arithmetic);
  }
}
