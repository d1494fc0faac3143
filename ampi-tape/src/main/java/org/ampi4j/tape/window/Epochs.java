package org.ampi4j.tape.window;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.LongConsumer;
import org.ampi4j.tape.Arguments;
import org.ampi4j.tape.Communicator;
import org.ampi4j.transport.Transfer;
import org.jspecify.annotations.Nullable;

/**
 * The synchronisation calls of one window. None has a record: what they order is ordered on the
 * tapes, as {@link Windows} explains. A call that the present epochs do not allow throws {@link
 * IllegalStateException}.
 */
public final class Epochs {
  private final Site window;
  private final Communicator comm;
  private final Windows windows;
  private final BitSet locked = new BitSet();
  private final BitSet exclusive = new BitSet();
  private boolean lockedAll;
  private long fences;
  private boolean fenced;
  private long posts;

  /** The targets between start and complete. */
  private @Nullable BitSet started;

  /** The origins' words of completion, between post and its wait. */
  private @Nullable List<Transfer> completions;

  Epochs(Site window) {
    this.window = window;
    comm = window.comm;
    windows = comm.owner().windows();
  }

  /** Completes all accesses of all members, and opens the next epoch. All members call it. */
  public void fence() {
    var _ = window.check("fence");
    require("fence", locked.isEmpty() && started == null && completions == null, inTheWay());
    window.origin.flushAll();
    window.meet("fence");
    fences++;
    fenced = true;
  }

  /** Lets these ranks start an epoch on this one. It does not wait. */
  public void post(int[] origins) {
    var _ = window.check("post");
    require("post", completions == null, "the last post has not been waited for");
    windows.publish();
    posts++;
    completions =
        Arrays.stream(origins).mapToObj(o -> window.mailbox.expect(o, Mailbox.COMPLETE)).toList();
    Arrays.stream(origins).forEach(origin -> window.mailbox.tell(origin, Mailbox.POST));
  }

  /** Opens an epoch on these ranks. It does not wait: the accesses do, in {@link #complete}. */
  public void start(int[] targets) {
    var _ = window.check("start");
    openAccess("start", locked.isEmpty() && started == null);
    BitSet ranks = new BitSet();
    Arrays.stream(targets).forEach(ranks::set);
    started = ranks;
  }

  /** Performs the accesses since {@link #start}, once their targets have posted. */
  public void complete() {
    var _ = window.check("complete");
    BitSet targets = started;
    if (targets == null) {
      throw refused("complete", "there was no start");
    }
    started = null;
    for (int target : targets.stream().toArray()) {
      Transfer post = window.mailbox.expect(target, Mailbox.POST);
      comm.owner().await(post::test, () -> "the post of rank " + target);
      windows.settle();
      window.origin.flush(target);
      windows.publish();
      window.mailbox.tell(target, Mailbox.COMPLETE);
    }
  }

  /** Ends the epoch of {@link #post} if its origins have completed, or waits until they have. */
  public boolean finishPost(String call, boolean wait) {
    var _ = window.check(call);
    List<Transfer> expected = completions;
    if (expected == null) {
      throw refused(call, "there was no post");
    }
    comm.owner().advance();
    if (!wait && !expected.stream().allMatch(Transfer::test)) {
      return false;
    }
    for (Transfer completion : expected) {
      comm.owner().await(completion::test, () -> "the ranks of its post to call complete");
    }
    windows.settle();
    completions = null;
    return true;
  }

  /** Waits for a lock on a rank's memory. */
  public void lock(int rank, boolean alone) {
    Arguments check = window.check("lock");
    check.peer("target", rank, false);
    if (rank == Communicator.PROC_NULL) {
      return;
    }
    openAccess("lock", started == null && !locked.get(rank));
    boolean followsExclusive = window.port.lock(rank, alone);
    locked.set(rank);
    exclusive.set(rank, alone);
    afterLock(alone || followsExclusive);
  }

  /** Only an exclusive lock orders anything, so among shared ones races can still be found. */
  private void afterLock(boolean ordered) {
    if (ordered) {
      windows.settle();
    } else {
      windows.catchUp();
    }
  }

  /** Waits for a shared lock on every rank. */
  public void lockAll() {
    var _ = window.check("lockAll");
    openAccess("lockAll", started == null && locked.isEmpty());
    boolean followsExclusive = false;
    for (int rank = 0; rank < comm.size(); rank++) {
      followsExclusive |= window.port.lock(rank, false);
    }
    locked.set(0, comm.size());
    lockedAll = true;
    afterLock(followsExclusive);
  }

  /** Completes the accesses to a rank, and gives up its lock. */
  public void unlock(int rank) {
    require("unlock", !lockedAll, "the locks are those of lockAll; call unlockAll");
    flush("unlock", rank);
    if (rank != Communicator.PROC_NULL) {
      release(rank);
    }
  }

  /** Completes all accesses, and gives up the locks of {@link #lockAll}. */
  public void unlockAll() {
    var _ = window.check("unlockAll");
    require("unlockAll", lockedAll, "there was no lockAll");
    window.origin.flushAll();
    lockedAll = false;
    for (int rank = 0; rank < comm.size(); rank++) {
      release(rank);
    }
  }

  private void release(int rank) {
    windows.publish();
    window.port.unlock(rank, exclusive.get(rank));
    locked.clear(rank);
    exclusive.clear(rank);
  }

  /** Completes the accesses to a rank that is locked. */
  public void flush(String call, int rank) {
    window.check(call).peer("target", rank, false);
    if (rank != Communicator.PROC_NULL) {
      if (!locked.get(rank)) {
        throw refused(call, "rank %d is not locked".formatted(rank));
      }
      window.origin.flush(rank);
    }
  }

  /** Completes the accesses to all ranks that are locked. */
  public void flushAll() {
    var _ = window.check("flushAll");
    require("flushAll", !locked.isEmpty(), "no rank is locked");
    window.origin.flushAll();
  }

  /** Orders this rank's own reads and writes with accesses that it knows of by other means. */
  public void sync() {
    var _ = window.check("sync");
    windows.publish();
    comm.owner().advance();
    windows.settle();
  }

  /** What stays open between accesses: the epoch of a fence, or shared locks. */
  record Standing(boolean fenced, BitSet locked, boolean lockedAll) {}

  Standing standing() {
    return new Standing(fenced, (BitSet) locked.clone(), lockedAll);
  }

  /** Notes that all members have met on another window, which stood in for this one. */
  void renew(boolean fenced) {
    fences++;
    this.fenced = fenced;
  }

  /** Takes up another window's locks, just after all members have met. */
  void resume(Standing standing) {
    standing.locked.stream().forEach(rank -> window.port.lock(rank, false));
    locked.or(standing.locked);
    lockedAll = standing.lockedAll;
  }

  /** Closes all epochs, and performs no access. */
  void abandon() {
    Arrays.stream(locked.stream().toArray()).forEach(this::release);
    lockedAll = false;
    started = null;
    completions = null;
  }

  private void openAccess(String call, boolean free) {
    require(call, free, inTheWay());
    require(
        call,
        !fenced || window.origin.describeOpen() == null,
        "accesses since the last fence are open; call fence first");
    fenced = false;
  }

  private String inTheWay() {
    return !locked.isEmpty()
        ? "a lock is held; unlock it first"
        : started != null
            ? "a start is open; call complete first"
            : "a post is open; wait for it first";
  }

  private void require(String call, boolean condition, String problem) {
    if (!condition) {
      throw refused(call, problem);
    }
  }

  private IllegalStateException refused(String call, String problem) {
    return new IllegalStateException(comm.where(call) + ": " + problem);
  }

  /** The epoch of an access that starts now. */
  long of(String call, int target) {
    if (locked.get(target)) {
      return windows.heard();
    }
    if (started != null && started.get(target)) {
      return Item.POSTED;
    }
    if (!fenced) {
      throw refused(
          call, "no epoch is open on rank %d; call fence, start or lock first".formatted(target));
    }
    return Conflicts.epoch(comm.id(), Conflicts.FENCE, fences);
  }

  long posted() {
    return Conflicts.epoch(comm.id(), Conflicts.POST, posts);
  }

  /** The epochs in which other ranks' accesses would race with what this one does now. */
  void forEachLocalEpoch(LongConsumer action) {
    if (fenced) {
      action.accept(Conflicts.epoch(comm.id(), Conflicts.FENCE, fences));
    }
    if (completions != null) {
      action.accept(posted());
    }
    action.accept(windows.heard());
  }

  /** Words for what is open and could keep another rank waiting, or null. */
  @Nullable String describeOpen() {
    if (!exclusive.isEmpty()) {
      return "exclusive lock on rank " + exclusive.nextSetBit(0);
    }
    return started != null ? "epoch of start" : completions != null ? "epoch of post" : null;
  }
}
