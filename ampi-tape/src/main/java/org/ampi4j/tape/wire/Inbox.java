package org.ampi4j.tape.wire;

import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.ampi4j.transport.Envelope;
import org.ampi4j.transport.Link;
import org.ampi4j.transport.Matched;
import org.ampi4j.transport.Transfer;
import org.jspecify.annotations.Nullable;

/**
 * Tells each receive of a communicator the position of its message among all those of that source
 * and tag. MPI matches in posting order while programs wait in any order, so a receive's position
 * depends on what the wildcards posted before it have matched.
 */
public final class Inbox {
  private final Positions received = new Positions();
  private final Chain<Posted> unplaced = new Chain<>();
  private final Map<Integer, Integer> unplacedByTag = new HashMap<>();

  /** A receive, or a message that a matched probe has claimed. */
  public final class Posted extends Chain.Member<Posted> {
    private final int source;
    private final int tag;
    private @Nullable Matched matched;
    private @Nullable Transfer transfer;
    private long position = -1;

    private Posted(int source, int tag) {
      this.source = source;
      this.tag = tag;
    }

    /** Whether its message is here, and its position is known. */
    boolean isReady() {
      return transfer != null && transfer.test() && (position >= 0 || place(this));
    }

    Envelope envelope() {
      return Objects.requireNonNull(transfer).envelope();
    }

    long position() {
      return position;
    }

    /** Starts to receive a claimed message. */
    void receive(MemorySegment into) {
      transfer = Objects.requireNonNull(matched).receive(into);
      matched = null;
    }

    /** Whether it is a claimed message that nothing receives yet. */
    public boolean isUnreceived() {
      return matched != null;
    }

    private @Nullable Envelope known() {
      if (matched != null) {
        return matched.envelope();
      }
      return transfer != null && transfer.test() ? transfer.envelope() : null;
    }

    private boolean accepts(Envelope message) {
      return (source == Link.ANY_SOURCE || source == message.source())
          && (tag == Link.ANY_TAG || tag == message.tag());
    }
  }

  /** Notes a receive that has just been posted. */
  Posted posted(Transfer transfer, int source, int tag) {
    Posted posted = enter(source, tag);
    posted.transfer = transfer;
    return posted;
  }

  /** Notes a message that has just been claimed. */
  public Posted claimed(Matched matched) {
    Posted posted = enter(matched.envelope().source(), matched.envelope().tag());
    posted.matched = matched;
    return posted;
  }

  private Posted enter(int source, int tag) {
    Posted posted = new Posted(source, tag);
    boolean rivals =
        unplaced.first() != null
            && (unplacedByTag.containsKey(tag) || unplacedByTag.containsKey(Link.ANY_TAG));
    if (rivals || source == Link.ANY_SOURCE || tag == Link.ANY_TAG) {
      unplaced.add(posted);
      unplacedByTag.merge(tag, 1, Integer::sum);
    } else {
      posted.position = received.next(source, tag);
    }
    return posted;
  }

  private boolean place(Posted target) {
    for (Posted oldest; (oldest = unplaced.first()) != null; ) {
      Envelope message = oldest.known();
      if (message == null) {
        break;
      }
      assign(oldest, message);
    }
    if (target.position >= 0) {
      return true;
    }
    // An earlier receive that would have accepted this message has matched another one already, so
    // waiting to learn which cannot hang.
    Envelope message = target.envelope();
    for (Posted rival = unplaced.first(), next;
        rival != null && !rival.equals(target);
        rival = next) {
      next = rival.later;
      if (rival.accepts(message)) {
        Envelope other = rival.known();
        if (other == null) {
          return false;
        }
        if (other.source() == message.source() && other.tag() == message.tag()) {
          assign(rival, other);
        }
      }
    }
    assign(target, message);
    return true;
  }

  private void assign(Posted posted, Envelope message) {
    posted.position = received.next(message.source(), message.tag());
    unplaced.remove(posted);
    unplacedByTag.computeIfPresent(posted.tag, (_, count) -> count == 1 ? null : count - 1);
  }

  /** Words for a receive or a probe. */
  public static String describe(String call, int source, int tag) {
    return "%s from %s with %s"
        .formatted(
            call,
            source == Link.ANY_SOURCE ? "any rank" : "rank " + source,
            tag == Link.ANY_TAG ? "any tag" : "tag " + tag);
  }
}
