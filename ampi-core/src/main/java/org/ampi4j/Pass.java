package org.ampi4j;

import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.ampi4j.core.Recording;
import org.ampi4j.forward.Forward;
import org.ampi4j.reverse.Reverse;
import org.ampi4j.tangent.Bundled;
import org.ampi4j.tangent.Shadowed;
import org.ampi4j.tape.Communicator;
import org.ampi4j.tape.Mode;
import org.ampi4j.tape.ReverseBuffer;
import org.ampi4j.tape.record.Ledger;
import org.ampi4j.tape.trace.Trace;
import org.ampi4j.tape.window.Regime;
import org.ampi4j.tape.wire.Encoding;
import org.ampi4j.tape.wire.Exchange;

/** An evaluation that all ranks of a communicator make together, with the mode of its calls. */
final class Pass implements AutoCloseable {
  final Evaluation evaluation;

  private final RankState state;
  private final Communicator scope;
  private final Ledger ledger;
  private final Mode mode;

  /** When the sweep under way began. */
  private long since = System.nanoTime();

  private Pass(Comm comm, String call, int tangents, boolean recorded, TangentMode transport) {
    state = comm.state;
    scope = comm.raw;
    ledger = new Ledger(call);
    scope.requireUsable(call);
    if (state.evaluation != null) {
      throw new IllegalStateException(
          scope.where(call)
              + ": an evaluation or tape is under way on this rank, and they do not nest");
    }
    evaluation = new Evaluation(state, tangents, recorded);
    if (transport == TangentMode.SHADOWED) {
      mode = new Shadowed(scope, tangents, ledger);
    } else {
      Exchange exchange =
          new Exchange(tangents == 0 ? Encoding.VALUES : new Bundled(tangents), ledger);
      mode = evaluation.recording == null ? exchange : new Forward(exchange, evaluation.recording);
    }
    scope.retain();
    state.evaluation = evaluation;
    state.mode = mode;
    try {
      state.rank.windows().begin(Regime.of(scope, mode));
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  static Pass plain(Comm comm, String call) {
    return new Pass(comm, call, 0, false, TangentMode.BUNDLED);
  }

  static Pass tangent(Comm comm, String call, int lanes, TangentMode mode) {
    return new Pass(comm, call, lanes, false, mode);
  }

  /** A recorded pass; with tangents, its reverse sweep is of second order. */
  static Pass recorded(Comm comm, String call, int tangents) {
    return new Pass(comm, call, tangents, true, TangentMode.BUNDLED);
  }

  Recording recording() {
    return Objects.requireNonNull(evaluation.recording);
  }

  /**
   * Makes an array's cells independent variables; a sweep leaves their adjoints in {@code into}.
   */
  void input(RealArray array, double[] into) {
    ReverseBuffer.Target target = CellBuffer.of(array).received(array.length());
    recording().external(() -> target.take(MemorySegment.ofArray(into)));
  }

  /** Has a sweep add {@code seeds} to the adjoints of a buffer's numbers as they are now. */
  void output(ReverseBuffer numbers, double[] seeds) {
    ReverseBuffer.Source source = numbers.sent();
    recording().external(() -> source.add(MemorySegment.ofArray(seeds)));
  }

  /** One number as a buffer. */
  FieldBuffer buffer(Real number) {
    return new FieldBuffer(new Fields(new Real[] {number}), evaluation);
  }

  /**
   * Ends the forward run on all ranks by checking that their calls match.
   *
   * @return whether any rank sent anything active
   */
  boolean check() {
    if (mode instanceof Shadowed shadowed) {
      shadowed.finish();
    }
    state.rank.windows().meet(scope, "end of an evaluation");
    boolean communicated = ledger.check(scope, mode.exchange());
    draw("forward sweep");
    return communicated;
  }

  private void draw(String sweep) {
    Trace trace = state.rank.trace();
    if (trace != null) {
      trace.slice(sweep, since);
      since = System.nanoTime();
    }
  }

  /** Sweeps a checked recording backwards, on all ranks. */
  void reverse(int lanes) {
    Reverse sweep = new Reverse(scope, lanes, evaluation.tangents > 0);
    // A user's op runs again in the sweep, and must not add to the tape that is being read.
    evaluation.pause();
    state.sweep = sweep;
    try {
      recording().reverse(lanes, sweep::reverse);
      sweep.finish();
      state.rank.windows().meet(scope, "end of a sweep");
      draw("reverse sweep");
    } finally {
      state.sweep = null;
      evaluation.resume();
    }
  }

  TapeStatistics statistics() {
    return new TapeStatistics(recording().costs());
  }

  @Override
  public void close() {
    try {
      state.rank.windows().end();
    } finally {
      mode.exchange().close();
      state.evaluation = null;
      state.mode = state.rank.plain();
      evaluation.end();
      scope.release();
    }
  }
}
