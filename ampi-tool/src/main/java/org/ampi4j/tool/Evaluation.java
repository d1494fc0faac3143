package org.ampi4j.tool;

import org.ampi4j.tape.record.Ledger;
import org.ampi4j.tape.wire.Housekeeping;

/**
 * A mode with derivatives, which all ranks of a communicator open together, and whose calls must
 * match.
 */
abstract sealed class Evaluation extends Mode implements AutoCloseable
    permits Tangents, Recording, Forward {
  final org.ampi4j.tape.Communicator scope;
  private final Ledger ledger;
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
    scope.retain();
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
    beneath.exchange().close();
    scope.release();
    return true;
  }

  @Override
  public abstract void close();
}
