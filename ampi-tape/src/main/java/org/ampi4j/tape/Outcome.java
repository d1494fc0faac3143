package org.ampi4j.tape;

/**
 * What really happened in a call.
 *
 * @param peer the source of a receive, or the destination of a send
 * @param bytes the length of the message's values
 * @param position how many messages with this tag went between these two ranks before it; both ends
 *     agree on it, so it names the message
 */
public record Outcome(int peer, int tag, long bytes, long position) {
  /** The outcome of a collective, and of a call with {@link Communicator#PROC_NULL}. */
  public static final Outcome NO_MESSAGE =
      new Outcome(Communicator.PROC_NULL, Communicator.ANY_TAG, 0, 0);

  /** Whether a message went. */
  public boolean isMessage() {
    return peer != Communicator.PROC_NULL;
  }
}
