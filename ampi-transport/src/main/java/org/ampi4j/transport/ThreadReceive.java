package org.ampi4j.transport;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A receive of a thread rank. As a notice it reminds that rank of a copy that was put off. */
final class ThreadReceive extends Notice implements Transfer {
  private final ThreadEndpoint owner;
  private final MemorySegment into;
  private @Nullable ThreadMessage message;
  private @Nullable Envelope envelope;

  ThreadReceive(ThreadEndpoint owner, MemorySegment into) {
    this.owner = owner;
    this.into = into;
  }

  void match(ThreadMessage matched, boolean copyLater) {
    message = matched;
    if (copyLater || owner.job.scheduler.putsOff()) {
      owner.post(this);
    } else {
      deliver();
    }
  }

  @Override
  void deliver() {
    envelope = requireNonNull(message).copyTo(into);
    message = null;
    owner.progressed();
  }

  @Override
  public boolean test() {
    if (envelope == null) {
      owner.poll();
      if (envelope == null) {
        owner.missed();
      }
    }
    return envelope != null;
  }

  @Override
  public Envelope envelope() {
    if (envelope == null) {
      throw new IllegalStateException("only a complete receive has an envelope");
    }
    return envelope;
  }
}
