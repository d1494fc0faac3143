package org.ampi4j.tool;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.ampi4j.tape.Arguments;
import org.ampi4j.tape.record.Ledger;
import org.ampi4j.tape.wire.Encoding;
import org.ampi4j.tape.wire.Exchange;
import org.ampi4j.types.AmpiException;
import org.jspecify.annotations.Nullable;

/**
 * FW: the forward sweep of transformed source. Its active buffers are by name. Each run, start,
 * wait and test, and each call of a {@link Window}, is pushed on a stack, and must be popped by its
 * counterpart in {@link Reverse}; make calls that need none in {@link Mode#plain}. All ranks of a
 * communicator make one, and keep their active messages among them.
 */
public final class Forward extends Evaluation {
  /** The one, if any, that has a window on the rank of this thread. */
  private static final ThreadLocal<@Nullable Forward> EXPOSED = new ThreadLocal<>();

  final Deque<Pending.Frame> frames = new ArrayDeque<>();
  final Pending pending;

  /** Starts a forward sweep. */
  public Forward(Communicator comm) {
    this(comm, new Ledger(), new Pending());
  }

  private Forward(Communicator comm, Ledger ledger, Pending pending) {
    super(
        comm,
        ledger,
        new org.ampi4j.forward.Forward(new Exchange(Encoding.VALUES, ledger), pending),
        Invocation.Use.ADJOINTS_BY_NAME,
        0);
    this.pending = pending;
  }

  @Override
  void requireUsable(String call) {
    super.requireUsable(call);
    if (hasWindows() && !pending.isEmpty()) {
      throw new IllegalStateException(
          scope.where(call)
              + ": its windows were accessed during a call that has no reverse, such as one of core's");
    }
  }

  @Override
  void track(Request.Stage stage, List<Request> requests) {
    frames.push(pending.cut(stage, requests));
  }

  @Override
  void countWindow(Arguments check, int change) {
    super.countWindow(check, change);
    if (hasWindows()) {
      EXPOSED.set(this);
    } else {
      EXPOSED.remove();
    }
  }

  /**
   * Follows any call that is no forward one, during which other ranks' accesses may have been
   * recorded.
   */
  static void noteOtherCall() {
    Forward exposed = EXPOSED.get();
    if (exposed != null) {
      exposed.track(Request.Stage.WINDOWS, List.of());
    }
  }

  /** As {@link #noteOtherCall}, for the call that gave this result. */
  static <T extends @Nullable Object> T otherCall(T result) {
    noteOtherCall();
    return result;
  }

  /**
   * Turns to the reverse sweep, on all ranks. Forward calls may still be made during it, to
   * recompute, and are then reversed first.
   *
   * @param lanes how many adjoints each number has
   * @throws AmpiException on all ranks, if their calls do not match or a request is open
   */
  public Reverse reverse(int lanes) {
    requireUsable("reverse");
    requireNoWindows("reverse");
    agreeOnLanes(scope, "reverse", lanes);
    checkCalls();
    return new Reverse(this, lanes);
  }

  /** The memory, roughly, of all that it has recorded and saved. */
  public long bytes() {
    return pending.all.bytes();
  }

  /** Frees the records. It waits for no rank. */
  @Override
  public void close() {
    if (equals(EXPOSED.get())) {
      EXPOSED.remove();
    }
    var _ = pending.cut(Request.Stage.WINDOWS, List.of());
    if (end()) {
      frames.clear();
      pending.all.clear();
    }
  }
}
