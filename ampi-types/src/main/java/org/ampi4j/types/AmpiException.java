package org.ampi4j.types;

import org.jspecify.annotations.Nullable;

/**
 * A fault in how ranks work together: a deadlock, calls that do not match, a message too long for
 * its buffer, or an error of the MPI library. A bad argument on one rank is an {@link
 * IllegalArgumentException} instead.
 */
public final class AmpiException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** A fault with no other exception behind it. */
  public AmpiException(String message) {
    super(message);
  }

  /** A fault that {@code cause} led to. */
  public AmpiException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
