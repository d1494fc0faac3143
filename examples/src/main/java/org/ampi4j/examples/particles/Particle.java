package org.ampi4j.examples.particles;

import org.ampi4j.Real;

/** A particle, whose position is in cell widths and is not wrapped around. */
record Particle(Real position, Real velocity, int id) {
  /** The grid point nearest to it. */
  int nearest() {
    return (int) Math.round(position.getReal());
  }

  /**
   * Its quadratic spline's weight at the nearest point (0), or at the one before (-1) or after (1).
   */
  Real weight(int side) {
    Real offset = position.subtract(nearest());
    return side == 0
        ? offset.pow(2).negate().add(0.75)
        : offset.multiply(side).add(0.5).pow(2).multiply(0.5);
  }
}
