package org.ampi4j.kernel;

/**
 * A plane of one of the kernel's arrays. Values and tangents are stored through slots of their own,
 * so that a loop can read the old block of an array and write a new one.
 */
record Slot(int array, Plane plane, boolean target) {
  boolean isAdjoint() {
    return plane == Plane.ADJOINT || plane == Plane.ADJOINT_TANGENT;
  }

  Slot tangent() {
    return new Slot(array, Plane.TANGENT, target);
  }

  /**
   * The slot of this one's adjoint. Second order is the adjoint of the tangent loop, in which the
   * first-order adjoint belongs to the tangent and its tangent belongs to the value.
   */
  Slot adjoint(boolean secondOrder) {
    boolean second = secondOrder && plane == Plane.VALUE;
    return new Slot(array, second ? Plane.ADJOINT_TANGENT : Plane.ADJOINT, false);
  }
}
