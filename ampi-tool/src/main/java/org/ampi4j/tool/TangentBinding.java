package org.ampi4j.tool;

/**
 * The binding of an overloading tool that carries first derivatives forwards, for {@link Tangents}.
 * For higher ones, see {@link TaylorBinding}.
 *
 * @param <A> an array of the tool's numbers
 */
public interface TangentBinding<A> extends Binding<A> {
  /** A number's tangents, one for each lane. The array is neither kept nor changed. */
  double[] tangents(A array, int index);

  /** Sets the tangents of a number whose value has just been set. The tool may keep the array. */
  void setTangents(A array, int index, double[] tangents);
}
