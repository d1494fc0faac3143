package org.ampi4j.tool;

import org.ampi4j.tape.Arguments;
import org.ampi4j.tape.record.Ledger;
import org.ampi4j.tape.window.Regime;
import org.ampi4j.tape.wire.Housekeeping;

/**
 * A mode with derivatives, which all ranks of a communicator open together, and whose calls must
 * match.
 */
abstract sealed class Evaluation extends Mode implements AutoCloseable
    permits Tangents, Recording, Forward {
  final org.ampi4j.tape.Communicator scope;
  private final Ledger ledger;
  private final Regime regime;
  final AccessEncoding accessEncoding;
  private int windows;
  private boolean closed;

  Evaluation(
      Communicator comm,
      Ledger ledger,
      org.ampi4j.tape.Mode beneath,
      Invocation.Use use,
      int lanes) {
    super(comm.raw.owner(), beneath, use, lanes);
    this.ledger = ledger;
    scope = comm.raw;
    scope.requireUsable(getClass().getSimpleName());
    Regime usual = Regime.of(scope, beneath);
    accessEncoding = new AccessEncoding(usual.encoding());
    regime = new Regime(scope, accessEncoding, ledger, usual.recorder());
    if (owner.windows().isIdle()) {
      owner.windows().begin(regime);
    }
    scope.retain();
  }

  @Override
  void countWindow(Arguments check, int change) {
    if (change >= 0 && !owner.windows().isUnder(regime)) {
      throw new IllegalStateException(
          check.comm().where(check.call())
              + ": only a mode that began with no other evaluation, and no active or dynamic window, open on its rank can have windows");
    }
    windows += change;
  }

  final boolean hasWindows() {
    return windows > 0;
  }

  /** A window that outlasts its evaluation loses its derivatives, so none may. */
  final void requireNoWindows(String call) {
    if (hasWindows()) {
      throw new IllegalStateException(
          scope.where(call) + ": a window of this mode is still open; free it first");
    }
  }

  @Override
  void requireUsable(String call) {
    super.requireUsable(call);
    if (closed) {
      throw new IllegalStateException(
          "%s: the %s has ended".formatted(scope.where(call), getClass().getSimpleName()));
    }
  }

  /** Throws on all ranks unless their calls match and no request is open. */
  final void checkCalls() {
    var _ = ledger.check(scope, beneath.exchange());
  }

  /** Throws on all ranks unless they give one and the same positive number of lanes. */
  static void agreeOnLanes(org.ampi4j.tape.Communicator scope, String call, int lanes) {
    double[] most = Housekeeping.max(scope, call, lanes, -lanes);
    if (most[0] != -most[1] || lanes < 1) {
      throw new IllegalArgumentException(
          "%s: all ranks must give one positive number of lanes, but give %.0f to %.0f"
              .formatted(scope.where(call), -most[1], most[0]));
    }
  }

  /** Says whether it was still open. */
  final boolean end() {
    if (closed) {
      return false;
    }
    requireUsable("close");
    closed = true;
    if (owner.windows().isUnder(regime)) {
      owner.windows().end();
    }
    beneath.exchange().close();
    scope.release();
    return true;
  }

  @Override
  public abstract void close();
}
