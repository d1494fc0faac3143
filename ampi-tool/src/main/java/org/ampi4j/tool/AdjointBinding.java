package org.ampi4j.tool;

/**
 * The binding of an overloading tool with a tape, for a {@link Recording}. An identifier says where
 * a number's adjoint is. The tool may reuse one as soon as its number is overwritten.
 *
 * @param <A> an array of the tool's numbers
 */
public interface AdjointBinding<A> extends Binding<A> {
  /**
   * The identifier that a number has now, as a call reads it. A constant may give any that is
   * harmless to add to.
   */
  long identifier(A array, int index);

  /**
   * Makes a number, whose value has just been set, independent of all before it, and gives its
   * identifier.
   */
  long activate(A array, int index);

  /** Adds to an adjoint, during the reverse sweep. */
  void addAdjoint(long identifier, int lane, double increment);

  /** Gives an adjoint and sets it to zero, during the reverse sweep. */
  double takeAdjoint(long identifier, int lane);
}
