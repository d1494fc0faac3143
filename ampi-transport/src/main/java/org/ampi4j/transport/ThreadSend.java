package org.ampi4j.transport;

/** A send of a thread rank. As a notice it tells that rank that the send is complete. */
final class ThreadSend extends Notice implements Transfer {
  private final ThreadEndpoint owner;
  private boolean complete;

  ThreadSend(ThreadEndpoint owner) {
    this.owner = owner;
  }

  /** May be called by any rank. */
  void release() {
    owner.post(this);
  }

  void reportFreed(int tag) {
    owner.job.hint(
        "rank %d freed the buffer of a send with tag %d before the send was complete"
            .formatted(owner.id, tag));
  }

  @Override
  void deliver() {
    complete = true;
    owner.progressed();
  }

  @Override
  public boolean test() {
    if (!complete) {
      owner.poll();
      if (!complete) {
        owner.missed();
      }
    }
    return complete;
  }

  @Override
  public Envelope envelope() {
    throw new IllegalStateException("only a complete receive has an envelope");
  }
}
