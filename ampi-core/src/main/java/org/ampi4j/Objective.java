package org.ampi4j;

/**
 * A function from a distributed input to one number. It runs unchanged as primal, tangent, adjoint
 * and at second order.
 */
@FunctionalInterface
public interface Objective {
  /**
   * Computes the number, on all ranks together. They must all return the same one, as after an
   * {@link Comm#allReduce(Real, Op) allReduce}, and it counts once.
   *
   * @param x this rank's part of the input, of one dimension; it may be overwritten
   */
  Real evaluate(Comm comm, RealArray x);
}
