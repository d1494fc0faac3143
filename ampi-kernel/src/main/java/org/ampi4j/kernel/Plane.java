package org.ampi4j.kernel;

/** One of the numbers that each cell of an array has. */
public enum Plane {
  VALUE,
  TANGENT,
  ADJOINT,
  /** The tangent of the adjoint, for second order. */
  ADJOINT_TANGENT
}
