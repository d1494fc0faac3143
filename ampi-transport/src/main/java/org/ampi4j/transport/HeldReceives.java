package org.ampi4j.transport;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One rank's receives that have not been given to MPI yet. Open MPI writes past the end of a buffer
 * that is too short for its message, and the receive that prevents that is slow. So a receive is
 * held here until a matched probe has told the length of its message.
 *
 * <p>MPI's matching order survives because two held receives either have the same pattern, and then
 * take turns, or can never match the same message.
 */
final class HeldReceives {
  /** Enough for the neighbours of a block in three dimensions. Each must be polled. */
  private static final int CAPACITY = 32;

  private final class Receive implements Transfer {
    final MemorySegment into;
    final int source;
    final int tag;
    final long comm;

    /** The receive of the same pattern that was held before this one. */
    @Nullable Receive ahead;

    @Nullable Transfer posted;

    Receive(MemorySegment into, int source, int tag, long comm) {
      this.into = into;
      this.source = source;
      this.tag = tag;
      this.comm = comm;
    }

    boolean overlaps(int source, int tag, long comm) {
      return comm == this.comm
          && (source == this.source || source == Link.ANY_SOURCE || this.source == Link.ANY_SOURCE)
          && (tag == this.tag || tag == Link.ANY_TAG || this.tag == Link.ANY_TAG);
    }

    /** Posts it if its message is here. */
    boolean match() {
      if (posted == null && (ahead == null || ahead.match())) {
        Matched message = calls.claim(source, tag, comm);
        if (message != null) {
          post(message.receive(into));
        }
      }
      return posted != null;
    }

    /** Posts it in any case. The one ahead must have been posted. */
    void release() {
      if (!match()) {
        post(calls.receive(into, source, tag, comm));
      }
    }

    private void post(Transfer transfer) {
      posted = transfer;
      ahead = null;
      held.remove(this);
    }

    @Override
    public boolean test() {
      if (!match() && held.size() > 1) {
        advance();
      }
      return posted != null && posted.test();
    }

    @Override
    public Envelope envelope() {
      if (posted == null) {
        throw new IllegalStateException("only a complete receive has an envelope");
      }
      return posted.envelope();
    }
  }

  private final MessageCalls calls;

  /** Oldest first. */
  private final List<Receive> held = new ArrayList<>();

  private int turn;

  HeldReceives(MessageCalls calls) {
    this.calls = calls;
  }

  Transfer hold(MemorySegment into, int source, int tag, long comm) {
    if (held.size() == CAPACITY) {
      held.getFirst().release();
    }
    Receive receive = new Receive(into, source, tag, comm);
    for (int i = 0; i < held.size(); i++) {
      Receive older = held.get(i);
      if (older.source == source && older.tag == tag && older.comm == comm) {
        receive.ahead = older;
      }
    }
    if (receive.ahead == null) {
      release(source, tag, comm);
    }
    held.add(receive);
    return receive;
  }

  /** Posts every held receive that could match a message of this pattern. */
  void release(int source, int tag, long comm) {
    for (int i = 0; i < held.size(); ) {
      if (held.get(i).overlaps(source, tag, comm)) {
        held.get(i).release();
      } else {
        i++;
      }
    }
  }

  /** To be called whenever the rank polls in vain, since a sender may wait for a held receive. */
  void advance() {
    if (!held.isEmpty()) {
      turn = (turn + 1) % held.size();
      held.get(turn).match();
    }
  }
}
