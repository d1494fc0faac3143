package org.ampi4j.transport;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thread rank's side of a link. */
final class ThreadLink implements Link {
  private final ThreadContext context;
  private final int rank;
  private final Mailbox mailbox;
  private final ThreadEndpoint owner;

  ThreadLink(ThreadContext context, int rank) {
    this.context = context;
    this.rank = rank;
    mailbox = context.mailboxes.get(rank);
    owner = mailbox.owner;
  }

  @Override
  public int rank() {
    return rank;
  }

  @Override
  public int size() {
    return context.mailboxes.size();
  }

  @Override
  public Transfer send(MemorySegment data, int destination, int tag, boolean synchronous) {
    owner.step();
    Mailbox target = context.mailboxes.get(destination);
    ThreadSend send = new ThreadSend(owner);
    if (synchronous || data.byteSize() > owner.job.eagerLimit) {
      target.owner.post(new ThreadMessage(target, rank, tag, data, send));
    } else {
      target.owner.post(new ThreadMessage(target, rank, tag, copyOf(data), null));
      if (owner.job.scheduler.putsOff()) {
        send.release();
      } else {
        send.deliver();
      }
    }
    return send;
  }

  private static MemorySegment copyOf(MemorySegment data) {
    long[] words = new long[Math.toIntExact(Math.ceilDiv(data.byteSize(), Long.BYTES))];
    return MemorySegment.ofArray(words).asSlice(0, data.byteSize()).copyFrom(data);
  }

  @Override
  public Transfer receive(MemorySegment into, int source, int tag) {
    owner.step();
    ThreadReceive receive = new ThreadReceive(owner, into);
    mailbox.post(receive, source, tag);
    return receive;
  }

  @Override
  public @Nullable Envelope probe(int source, int tag) {
    owner.poll();
    ThreadMessage message = mailbox.unexpected.peek(source, tag);
    if (message == null) {
      owner.missed();
      return null;
    }
    return message.envelope();
  }

  @Override
  public @Nullable Matched claim(int source, int tag) {
    owner.poll();
    ThreadMessage message = mailbox.unexpected.take(source, tag);
    if (message == null) {
      owner.missed();
    } else {
      owner.progressed();
    }
    return message;
  }

  @Override
  public Link subset(int[] members, int tag) {
    List<ThreadEndpoint> ranks =
        Arrays.stream(members).mapToObj(member -> context.mailboxes.get(member).owner).toList();
    int position = ranks.indexOf(owner);
    String purpose = "create a communicator of ranks " + Arrays.toString(members) + ", tag " + tag;
    return new ThreadLink(
        context.meet(
            owner, purpose, members.length, ThreadContext.class, () -> new ThreadContext(ranks)),
        position);
  }

  @Override
  public Exposure expose() {
    return new ThreadExposure(context, rank);
  }

  @Override
  public void free() {}
}
