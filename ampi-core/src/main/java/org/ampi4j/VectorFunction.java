package org.ampi4j;

/** A function from a distributed input to a distributed output. */
@FunctionalInterface
public interface VectorFunction {
  /**
   * Computes this rank's part of the output, which may be empty, on all ranks together.
   *
   * @param x this rank's part of the input, of one dimension; it may be overwritten
   */
  RealArray evaluate(Comm comm, RealArray x);
}
