package org.ampi4j.tape;

import org.ampi4j.tape.wire.Encoding;
import org.ampi4j.tape.wire.Inbox;
import org.ampi4j.transport.Envelope;
import org.ampi4j.transport.Matched;
import org.jspecify.annotations.Nullable;

/**
 * A search for a message. A probe moves no data, so no mode has a rule for it.
 *
 * @param claim whether it takes the message out of matching, as a matched probe does
 */
public record Probe(String name, Communicator comm, int source, int tag, boolean claim) {
  /** Checks the arguments. */
  public Probe {
    Arguments check = new Arguments(comm, name);
    check.peer("source", source, true);
    check.tag(tag, true);
  }

  /** The message, if one is there. */
  public @Nullable Probed poll(Mode mode) {
    Probed found = search(mode);
    if (found != null) {
      comm.owner().windows().settle();
    }
    return found;
  }

  private @Nullable Probed search(Mode mode) {
    Encoding encoding = mode.exchange().encoding();
    if (source == Communicator.PROC_NULL) {
      return new Probed(new Envelope(source, Communicator.ANY_TAG, 0), encoding, null);
    }
    if (!claim) {
      Envelope envelope = comm.open().probe(source, tag);
      return envelope == null ? null : new Probed(envelope, encoding, null);
    }
    Matched matched = comm.open().claim(source, tag);
    if (matched == null) {
      return null;
    }
    Inbox.Posted place = comm.inbox().claimed(matched);
    return new Probed(matched.envelope(), encoding, place);
  }

  /** Waits for the message. */
  public Probed await(Mode mode) {
    Probed found =
        comm.owner().awaitValue(() -> search(mode), () -> Inbox.describe(name, source, tag));
    comm.owner().windows().settle();
    return found;
  }
}
