package org.ampi4j.transport;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A message between thread ranks. */
final class ThreadMessage extends Notice implements Matched {
  private record Channel(Mailbox mailbox, int source) {}

  final int source;
  final int tag;
  private final Mailbox mailbox;
  private final MemorySegment data;

  /** The send whose own memory {@link #data} is, or null if that is a copy. */
  private final @Nullable ThreadSend waiting;

  ThreadMessage(
      Mailbox mailbox, int source, int tag, MemorySegment data, @Nullable ThreadSend waiting) {
    this.mailbox = mailbox;
    this.source = source;
    this.tag = tag;
    this.data = data;
    this.waiting = waiting;
  }

  @Override
  void deliver() {
    mailbox.arrive(this);
  }

  @Override
  Object channel() {
    return new Channel(mailbox, source);
  }

  boolean isInPlace() {
    return waiting != null;
  }

  @Override
  public Envelope envelope() {
    return new Envelope(source, tag, data.byteSize());
  }

  @Override
  public Transfer receive(MemorySegment into) {
    mailbox.owner.step();
    ThreadReceive receive = new ThreadReceive(mailbox.owner, into);
    receive.match(this, false);
    return receive;
  }

  /** Copies what fits and releases the sender. Returns null if the message is lost. */
  @Nullable Envelope copyTo(MemorySegment into) {
    long bytes = Math.min(data.byteSize(), into.byteSize());
    try {
      MemorySegment.copy(data, 0, into, 0, bytes);
    } catch (IllegalStateException closed) {
      // A failing sender frees its memory before its exception is seen, which has to come first.
      if (waiting == null || data.scope().isAlive()) {
        throw closed;
      }
      waiting.reportFreed(tag);
      return null;
    }
    if (waiting != null) {
      waiting.release();
    }
    return new Envelope(source, tag, bytes < data.byteSize() ? Envelope.TRUNCATED : bytes);
  }
}
