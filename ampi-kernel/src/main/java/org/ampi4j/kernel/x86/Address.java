package org.ampi4j.kernel.x86;

/**
 * Where a vector is.
 *
 * @param base an index into the caller's addresses, which advance with the loop, or else one of the
 *     two places that stay
 */
public record Address(int base, int bytes) {
  /** The routine's constants. */
  static final int POOL = -1;

  /** The routine's part of the stack. */
  static final int FRAME = -2;
}
