package org.ampi4j.transport;

/** A send or a receive under way. */
public interface Transfer {
  /** Whether it is complete. Never blocks; once true, it stays true and costs nothing. */
  boolean test();

  /** What a complete receive got. */
  Envelope envelope();
}
