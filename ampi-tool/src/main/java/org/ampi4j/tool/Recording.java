package org.ampi4j.tool;

import java.util.function.Consumer;
import org.ampi4j.tape.record.CallTape;
import org.ampi4j.tape.record.Ledger;
import org.ampi4j.tape.record.Recorder;
import org.ampi4j.tape.wire.Encoding;
import org.ampi4j.tape.wire.Exchange;
import org.ampi4j.types.AmpiException;
import org.jspecify.annotations.Nullable;

/**
 * Reverse mode for an overloading tool. Its active buffers have an {@link AdjointBinding}. Whenever
 * a call reads or writes active numbers, it hands the tool a callback to place at the end of the
 * tool's own tape. All ranks of a communicator make one, and keep their active messages among them.
 */
public final class Recording extends Evaluation {
  private final Callbacks callbacks;

  /** Starts to record. {@code tape} appends a callback to the tool's tape. */
  public Recording(Communicator comm, Consumer<Runnable> tape) {
    this(comm, new Ledger(), new Callbacks(tape));
  }

  private Recording(Communicator comm, Ledger ledger, Callbacks callbacks) {
    super(
        comm,
        ledger,
        new org.ampi4j.forward.Forward(new Exchange(Encoding.VALUES, ledger), callbacks),
        Invocation.Use.ADJOINTS_BY_TYPE,
        0);
    this.callbacks = callbacks;
  }

  /**
   * Runs the tool's reverse sweep, on all ranks, also on those that seed nothing. The sweep must
   * run every callback once, last to first, in its place among the tool's own operations. It can be
   * repeated.
   *
   * @param lanes how many adjoints each number has
   * @throws AmpiException on all ranks, before the sweep, if their calls do not match or a request
   *     is open
   * @throws IllegalStateException if the sweep skips a callback, or runs one out of turn
   */
  public void reverse(int lanes, Runnable sweep) {
    requireUsable("reverse");
    requireNoWindows("reverse");
    agreeOnLanes(scope, "reverse", lanes);
    checkCalls();
    var transposer = new org.ampi4j.reverse.Reverse(scope, lanes, false);
    callbacks.transposer = transposer;
    callbacks.left = callbacks.records.size();
    try {
      sweep.run();
    } finally {
      callbacks.transposer = null;
    }
    if (callbacks.left > 0) {
      throw new IllegalStateException(
          "%s: the tool's sweep left out the first %d of its %d callbacks"
              .formatted(scope.where("reverse"), callbacks.left, callbacks.records.size()));
    }
    transposer.finish();
  }

  @Override
  void requireUsable(String call) {
    super.requireUsable(call);
    if (callbacks.transposer != null) {
      throw new IllegalStateException(scope.where(call) + ": the reverse sweep is under way");
    }
  }

  /** The memory of its records, roughly, with the operands that they keep. */
  public long bytes() {
    return callbacks.records.bytes();
  }

  /** Frees the records. It waits for no rank. */
  @Override
  public void close() {
    if (end()) {
      callbacks.records.clear();
    }
  }

  private static final class Callbacks implements Recorder {
    final CallTape records = new CallTape();
    private final Consumer<Runnable> tape;
    org.ampi4j.reverse.@Nullable Reverse transposer;
    int left;

    Callbacks(Consumer<Runnable> tape) {
      this.tape = tape;
    }

    @Override
    public void record(org.ampi4j.tape.record.Call call) {
      int index = records.size();
      records.record(call);
      tape.accept(() -> reverse(index));
    }

    private void reverse(int index) {
      if (transposer == null) {
        throw new IllegalStateException(
            "a callback of a Recording runs only inside its reverse method");
      }
      if (index != left - 1) {
        throw new IllegalStateException(
            "the tool's sweep ran callback %d when %d was due; it must run each once, last to first"
                .formatted(index + 1, left));
      }
      transposer.reverse(records.call(--left));
    }

    @Override
    public void keep(long bytes, Runnable release) {
      records.keep(bytes, release);
    }
  }
}
