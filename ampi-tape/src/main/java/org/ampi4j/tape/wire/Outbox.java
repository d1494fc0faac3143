package org.ampi4j.tape.wire;

import java.util.ArrayDeque;
import org.ampi4j.transport.Transfer;

/** Sends that go on unwatched. The block of each is released once it is complete. */
public final class Outbox {
  private record Leaving(Transfer send, Block block) {}

  private final ArrayDeque<Leaving> sends = new ArrayDeque<>();

  Outbox() {}

  /** Takes over a send, and the hold on its block. */
  public void add(Transfer send, Block block) {
    if (reap() && send.test()) {
      block.release();
    } else {
      sends.add(new Leaving(send, block));
    }
  }

  /** Releases the blocks of the oldest sends that are complete, and says whether all are. */
  boolean reap() {
    while (!sends.isEmpty() && sends.getFirst().send.test()) {
      sends.removeFirst().block.release();
    }
    return sends.isEmpty();
  }
}
