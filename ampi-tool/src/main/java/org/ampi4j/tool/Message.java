package org.ampi4j.tool;

import org.ampi4j.tape.Probed;

/**
 * A message that a matched probe has taken out of matching. Receive it once, with {@link
 * Call#mRecv}, in the same mode.
 */
public final class Message {
  final Communicator comm;
  final Probed probed;

  Message(Communicator comm, Probed probed) {
    this.comm = comm;
    this.probed = probed;
  }

  /** Its source, tag and length. */
  public Status status() {
    return new Status(probed);
  }
}
