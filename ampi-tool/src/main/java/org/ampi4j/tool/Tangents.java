package org.ampi4j.tool;

import org.ampi4j.tangent.Bundled;
import org.ampi4j.tangent.Shadowed;
import org.ampi4j.tape.record.Ledger;
import org.ampi4j.tape.wire.Exchange;
import org.ampi4j.types.AmpiException;

/**
 * Tangent mode: each active number travels with a tangent in each lane. Its buffers are by type,
 * with a {@link TangentBinding}, or by name, {@linkplain Buffer#withShadows with shadows}. All
 * ranks of a communicator make it together, keep their active messages among them, and {@link
 * #finish} together.
 */
public final class Tangents extends Evaluation {
  private Tangents(Communicator comm, Ledger ledger, org.ampi4j.tape.Mode beneath, int lanes) {
    super(comm, ledger, beneath, Invocation.Use.TANGENTS, lanes);
  }

  /** TLM: tangents travel in one message with their values. */
  public static Tangents bundled(Communicator comm, int lanes) {
    agreeOnLanes(comm.check("bundled").comm(), "Tangents.bundled", lanes);
    Ledger ledger = new Ledger();
    return new Tangents(comm, ledger, new Exchange(new Bundled(lanes), ledger), lanes);
  }

  /**
   * TLS: the program's messages are those of a plain run, and tangents follow on a private
   * communicator.
   */
  public static Tangents shadowed(Communicator comm, int lanes) {
    agreeOnLanes(comm.check("shadowed").comm(), "Tangents.shadowed", lanes);
    Ledger ledger = new Ledger();
    return new Tangents(comm, ledger, new Shadowed(comm.raw, lanes, ledger), lanes);
  }

  /**
   * Ends the mode. The tangents that it delivered are right only if this returns.
   *
   * @throws AmpiException on all ranks, if their calls do not match or a request is open
   */
  public void finish() {
    requireUsable("finish");
    requireNoWindows("finish");
    try {
      if (beneath instanceof Shadowed shadowed) {
        shadowed.finish();
      }
      checkCalls();
    } finally {
      var _ = end();
    }
  }

  /**
   * Ends the mode after a failure, without waiting for any rank.
   *
   * @throws IllegalStateException if {@link #finish} was not called, so that it cannot be forgotten
   */
  @Override
  public void close() {
    if (end()) {
      throw new IllegalStateException(
          scope.where("close") + ": the tangents were not checked; call finish first");
    }
  }
}
