package org.ampi4j.types;

/**
 * An associative op on one element, with a hand-written tangent and adjoint. Every array has an
 * entry for each primitive of the element, and two for a complex one. Derivatives of passive
 * primitives come in as zero and are ignored going out. Results come filled with zeros. The left
 * operand stems from lower ranks than the right one.
 */
public interface OpRule {
  /** Sets {@code result} to left op right. */
  void apply(double[] left, double[] right, double[] result);

  /** Sets the result's tangent from the operands' tangents. */
  void tangent(
      double[] left, double[] right, double[] leftDot, double[] rightDot, double[] resultDot);

  /** Sets the operands' adjoints from the result's adjoint. */
  void adjoint(
      double[] left, double[] right, double[] resultBar, double[] leftBar, double[] rightBar);
}
