package org.ampi4j.transport;

/**
 * The real source, tag and length of a message.
 *
 * @param bytes its length, or {@link #TRUNCATED} if it did not fit the receive that matched it
 */
public record Envelope(int source, int tag, long bytes) {
  /** The length of a message that was too long. What its buffer then holds is undefined. */
  public static final long TRUNCATED = -1;
}
