package org.ampi4j.tape.wire;

import java.util.ArrayDeque;
import java.util.Set;
import org.ampi4j.transport.Transfer;

/** Sends that go on unwatched. The block of each is released once it is complete. */
public final class Outbox {
  private record Leaving(Transfer send, Block block) {}

  private final ArrayDeque<Leaving> sends = new ArrayDeque<>();

  /** The rank's outboxes that are not empty. */
  private final Set<Outbox> busy;

  Outbox(Set<Outbox> busy) {
    this.busy = busy;
  }

  /** Takes over a send, and the hold on its block. */
  public void add(Transfer send, Block block) {
    if (reap() && send.test()) {
      block.release();
    } else {
      if (sends.isEmpty()) {
        busy.add(this);
      }
      sends.add(new Leaving(send, block));
    }
  }

  /** Releases the blocks of the oldest sends that are complete, and says whether all are. */
  boolean reap() {
    while (!sends.isEmpty() && sends.getFirst().send.test()) {
      sends.removeFirst().block.release();
      if (sends.isEmpty()) {
        busy.remove(this);
      }
    }
    return sends.isEmpty();
  }
}
