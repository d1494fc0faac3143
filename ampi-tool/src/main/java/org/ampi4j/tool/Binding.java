package org.ampi4j.tool;

/**
 * How to read and write the numbers of an overloading tool. It is all that {@link Mode#plain}
 * needs; {@link AdjointBinding} and {@link TangentBinding} add derivatives. It is called only on
 * the rank's own thread.
 *
 * @param <A> an array of the tool's numbers, or whatever else holds them by index
 */
public interface Binding<A> {
  /** How many numbers the array holds. */
  int length(A array);

  /** A number's value. */
  double value(A array, int index);

  /** Makes a number a constant with this value. A receive starts with this. */
  void setValue(A array, int index, double value);
}
