package org.ampi4j.transport;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A passive communicator that moves bytes by MPI's matching rules. Arguments are the caller's to
 * check. Segments are native, from a shared arena, and stay untouched and alive until their
 * transfer is complete; they may be empty or longer than 2 GiB.
 */
public interface Link {
  /** Makes a receive or probe match every sender. */
  int ANY_SOURCE = -1;

  /** Makes a receive or probe match every tag. */
  int ANY_TAG = -1;

  /** The largest tag that every transport accepts. */
  int MAX_TAG = (1 << 23) - 1;

  /** The caller's number among the members, from 0. */
  int rank();

  /** The number of members. */
  int size();

  /** Starts a send. A synchronous one completes only after a receive has matched it. */
  Transfer send(MemorySegment data, int destination, int tag, boolean synchronous);

  /** Starts a receive of at most {@code into.byteSize()} bytes. */
  Transfer receive(MemorySegment into, int source, int tag);

  /**
   * As {@link #receive}, but faster, for a message that is sure to fit. A longer one may be written
   * past the end of {@code into}.
   */
  default Transfer receiveFitting(MemorySegment into, int source, int tag) {
    return receive(into, source, tag);
  }

  /** The message that a receive posted now would match, or null. Does not block. */
  @Nullable Envelope probe(int source, int tag);

  /** As {@link #probe}, but takes the message out of matching. */
  @Nullable Matched claim(int source, int tag);

  /**
   * A new link of the given ranks of this one, in that order. Only they call it, and it may block
   * until all have. It may use messages with {@code tag} on this link.
   */
  Link subset(int[] members, int tag);

  /** A new exposure, with nothing attached. All members call it, and it blocks until all have. */
  Exposure expose();

  /** Frees the link without waiting for other ranks. Transfers under way still complete. */
  void free();
}
