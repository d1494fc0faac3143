package org.ampi4j.tool;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.ampi4j.tape.record.CallTape;
import org.ampi4j.tape.record.Ledger;
import org.ampi4j.tape.record.Recorder;
import org.ampi4j.tape.wire.Encoding;
import org.ampi4j.tape.wire.Exchange;
import org.ampi4j.types.AmpiException;

/**
 * FW: the forward sweep of transformed source. Its active buffers are by name. Each run, start,
 * wait and test is pushed on a stack, and must be popped by its counterpart in {@link Reverse};
 * make calls that need none in {@link Mode#plain}. All ranks of a communicator make one, and keep
 * their active messages among them.
 */
public final class Forward extends Evaluation {
  /** One run, start, wait or test, with the records that it left. */
  record Frame(
      Request.Stage stage, List<Invocation> calls, List<org.ampi4j.tape.record.Call> records) {}

  final Deque<Frame> frames = new ArrayDeque<>();
  private final Pending pending;
  private long bytes;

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
  void track(Request.Stage stage, List<Request> requests) {
    List<Invocation> calls = requests.stream().map(request -> request.invocation).toList();
    frames.push(new Frame(stage, calls, List.copyOf(pending.records)));
    pending.records.clear();
    bytes +=
        calls.stream()
            .flatMap(call -> call.named.values().stream())
            .mapToLong(NamedArgument::savedBytes)
            .sum();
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
    agreeOnLanes(scope, "reverse", lanes);
    checkCalls();
    return new Reverse(this, lanes);
  }

  /** The memory, roughly, of all that it has recorded and saved. */
  public long bytes() {
    return bytes + pending.all.bytes();
  }

  /** Frees the records. It waits for no rank. */
  @Override
  public void close() {
    if (end()) {
      frames.clear();
      pending.all.clear();
    }
  }

  /** Takes the records of the call under way. */
  private static final class Pending implements Recorder {
    final List<org.ampi4j.tape.record.Call> records = new ArrayList<>();
    final CallTape all = new CallTape(() -> 0);

    @Override
    public void record(org.ampi4j.tape.record.Call call) {
      records.add(call);
      all.record(call);
    }

    @Override
    public void keep(long bytes, Runnable release) {
      all.keep(bytes, release);
    }
  }
}
