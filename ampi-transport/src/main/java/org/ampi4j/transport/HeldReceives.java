package org.ampi4j.transport;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One rank's receives that are kept from MPI until a matched probe has found their message. That
 * avoids two faults of MPI libraries.
 *
 * <ul>
 *   <li>Open MPI writes past the end of a buffer that is too short for its message, and the receive
 *       that prevents that is slow. So all whose message may not fit are held, up to a number,
 *       unless they are short enough for {@link Landings}.
 *   <li>MPICH 5.0 on UCX never completes a receive from any source if its message, from another
 *       host, is there before it. So those are held, however many, in all libraries but Open MPI.
 * </ul>
 *
 * <p>MPI's matching order survives because a message goes to the oldest held receive that it fits,
 * and no receive is given to MPI while an older one that overlaps it is held.
 */
final class HeldReceives {
  /** Enough for the neighbours of a block in three dimensions. Each must be polled. */
  private static final int CAPACITY = 32;

  private final class Receive implements Transfer {
    final MemorySegment into;
    final int source;
    final int tag;
    final long comm;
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
      while (posted == null && !equals(oldest(source, tag, comm))) {
        Envelope message = calls.probe(source, tag, comm);
        if (message == null) {
          return false;
        }
        serve(message, comm);
      }
      if (posted == null) {
        Matched message = calls.claim(source, tag, comm);
        if (message != null) {
          post(message.receive(into));
        }
      }
      return posted != null;
    }

    /** Posts it in any case. No older one may overlap it. */
    void release() {
      if (!match()) {
        post(calls.receive(into, source, tag, comm, /* fits= */ false));
      }
    }

    void post(Transfer transfer) {
      posted = transfer;
      held.remove(this);
      if (!freeing.isEmpty() && freeing.contains(comm)) {
        free(comm);
      }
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

  private final Set<Long> freeing = new HashSet<>();
  private int turn;

  HeldReceives(MessageCalls calls) {
    this.calls = calls;
  }

  /** Starts a receive; {@code fits} says that its message is sure to fit. */
  Transfer receive(MemorySegment into, int source, int tag, long comm, boolean fits) {
    boolean safe = fits || !MessageCalls.OVERRUNS || Landings.serve(into);
    if (safe && source != Link.ANY_SOURCE && oldest(source, tag, comm) == null) {
      return calls.receive(into, source, tag, comm, fits);
    }
    if (MessageCalls.OVERRUNS && held.size() == CAPACITY) {
      held.getFirst().release();
    }
    held.add(new Receive(into, source, tag, comm));
    return held.getLast();
  }

  /** Finds a message that is left over once the held receives have taken theirs. */
  @Nullable Envelope probe(int source, int tag, long comm) {
    advance();
    Envelope message = calls.probe(source, tag, comm);
    while (message != null && serve(message, comm)) {
      message = calls.probe(source, tag, comm);
    }
    return message;
  }

  @Nullable Matched claim(int source, int tag, long comm) {
    if (oldest(source, tag, comm) == null) {
      advance();
      return calls.claim(source, tag, comm);
    }
    Envelope message = probe(source, tag, comm);
    return message == null ? null : calls.claim(message.source(), message.tag(), comm);
  }

  /**
   * If a held receive fits a message that is here, posts one: not always that receive, or with that
   * message, since it may fit an earlier message, to which an older receive may have the right.
   */
  private boolean serve(Envelope found, long comm) {
    Envelope message = found;
    Receive taker = null;
    Receive rival = oldest(message.source(), message.tag(), comm);
    while (rival != null && !rival.equals(taker)) {
      taker = rival;
      message = requireNonNull(calls.probe(taker.source, taker.tag, comm));
      rival = oldest(message.source(), message.tag(), comm);
    }
    if (taker != null) {
      Matched claimed = requireNonNull(calls.claim(message.source(), message.tag(), comm));
      taker.post(claimed.receive(taker.into));
    }
    return taker != null;
  }

  private @Nullable Receive oldest(int source, int tag, long comm) {
    for (int i = 0; i < held.size(); i++) {
      if (held.get(i).overlaps(source, tag, comm)) {
        return held.get(i);
      }
    }
    return null;
  }

  /** Frees a communicator, as soon as none of its receives is held. */
  void free(long comm) {
    freeing.remove(comm);
    if (oldest(Link.ANY_SOURCE, Link.ANY_TAG, comm) == null) {
      Mpi.callOn("MPI_Comm_free", comm);
    } else {
      freeing.add(comm);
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
