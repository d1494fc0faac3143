package org.ampi4j.tape.window;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import org.ampi4j.tape.Communicator;
import org.ampi4j.tape.wire.Block;
import org.ampi4j.tape.wire.Housekeeping;
import org.ampi4j.transport.Accumulation;
import org.ampi4j.transport.Exposure;
import org.ampi4j.types.Primitive;

/**
 * The transport's window, and the words in it by which ranks take turns. Each rank exposes a
 * control block: the word of the program's lock, and its {@link Directory}.
 */
final class Port {
  private static final long LOCK = 0;
  private static final long DIRECTORY = Long.BYTES;

  /**
   * The low half of the lock's word is this, or the number of shared holders. Adding 1 to it clears
   * it, and so the high half counts the exclusive locks that have ended.
   */
  private static final long EXCLUSIVE = 0xFFFF_FFFFL;

  private record Peer(long page, long turnstile, long control) {}

  final Exposure exposure;

  private final Communicator comm;
  private final Turnstiles turnstiles;
  private final int slot;
  private final Block control;
  private final Block scratch;
  private final Peer[] peers;
  private final int firstTicket;

  /** The high half of each rank's lock word, when this rank last took that lock. */
  private final long[] rounds;

  /** All members make one together. */
  Port(Communicator comm, Turnstiles turnstiles) {
    this.comm = comm;
    this.turnstiles = turnstiles;
    slot = turnstiles.take();
    firstTicket = ended();
    control = comm.owner().pool().zeros(DIRECTORY + Directory.BYTES);
    scratch = comm.owner().pool().take(2L * Long.BYTES + Turnstiles.BYTES);
    exposure = comm.hidden().expose();
    long page = exposure.attach(turnstiles.page());
    long[] mine = {page, page + (long) slot * Long.BYTES, exposure.attach(control.memory())};
    exposure.sync();
    long[][] all = Housekeeping.allGather(comm, "creation of a window", mine);
    peers = new Peer[all.length];
    rounds = new long[all.length];
    for (int rank = 0; rank < all.length; rank++) {
      peers[rank] = new Peer(all[rank][0], all[rank][1], all[rank][2]);
    }
  }

  int firstTicket() {
    return firstTicket;
  }

  /** The first ticket whose visit to this rank has not ended. */
  int ended() {
    return turnstiles.ended(slot);
  }

  MemorySegment ownDirectory() {
    return control.memory().asSlice(DIRECTORY);
  }

  long directoryOf(int target) {
    return peers[target].control + DIRECTORY;
  }

  /** Waits for the turn at a rank, and gives its ticket. No visitor waits for anything else. */
  int enter(int target) {
    long word = peers[target].turnstile;
    long before = fetch(Accumulation.SUM, Turnstiles.TICKET, target, word);
    int ticket = (int) (before >>> 32);
    if ((int) before != ticket) {
      comm.owner()
          .await(
              () -> (int) fetch(Accumulation.NO_OP, 0, target, word) == ticket,
              () -> "its turn at the window of rank " + target);
    }
    return ticket;
  }

  /** Starts to read a rank's turnstiles; once that is flushed, they give {@link #stamp}. */
  void askStamp(int target) {
    exposure.get(pageCopy(), target, peers[target].page);
  }

  int stamp() {
    return Turnstiles.stamp(pageCopy());
  }

  private MemorySegment pageCopy() {
    return scratch.memory().asSlice(2L * Long.BYTES);
  }

  void leave(int target, int ticket) {
    var _ = fetch(Accumulation.SUM, Turnstiles.exit(ticket), target, peers[target].turnstile);
  }

  /**
   * Takes the program's lock, and says whether an exclusive one has ended since this rank last took
   * it. A waiting exclusive lock does not keep shared ones out.
   */
  boolean lock(int target, boolean exclusive) {
    long before = rounds[target];
    long word = peers[target].control + LOCK;
    comm.owner()
        .await(
            () -> {
              for (long seen = rounds[target]; admits(seen & EXCLUSIVE, exclusive); ) {
                long next = seen + (exclusive ? EXCLUSIVE : 1);
                long found = exposure.compareAndSwap(seen, next, Primitive.LONG, target, word);
                if (found == seen) {
                  rounds[target] = seen & ~EXCLUSIVE;
                  return true;
                }
                seen = found;
              }
              return false;
            },
            () -> "%s lock on rank %d".formatted(exclusive ? "an exclusive" : "a shared", target));
    return rounds[target] != before;
  }

  private static boolean admits(long holders, boolean exclusive) {
    return exclusive ? holders == 0 : holders != EXCLUSIVE;
  }

  void unlock(int target, boolean exclusive) {
    var _ = fetch(Accumulation.SUM, exclusive ? 1 : -1, target, peers[target].control);
  }

  private long fetch(Accumulation op, long operand, int target, long address) {
    MemorySegment data = scratch.memory().asSlice(0, Long.BYTES);
    MemorySegment old = scratch.memory().asSlice(Long.BYTES, Long.BYTES);
    data.set(JAVA_LONG, 0, operand);
    exposure.getAccumulate(data, old, Primitive.LONG, op, target, address);
    exposure.flush(target);
    return old.get(JAVA_LONG, 0);
  }

  void free() {
    exposure.free();
    turnstiles.giveBack(slot);
    control.release();
    scratch.release();
  }
}
