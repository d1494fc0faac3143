package org.ampi4j.reverse;

import java.util.IdentityHashMap;
import java.util.Objects;
import org.ampi4j.tape.Communicator;
import org.ampi4j.tape.record.Call;
import org.ampi4j.tape.wire.Courier;
import org.ampi4j.tape.wire.Rank;
import org.jspecify.annotations.Nullable;

/**
 * BW: one reverse sweep. The tool hands it the records last to first, and it performs the transpose
 * of each. Adjoints are sent without blocking, and awaited only at the mirror image of the moment
 * when the data left, so a sweep waits for nothing that the forward run did not wait for.
 */
public final class Reverse {
  final Rank owner;
  final Courier courier;
  final int lanes;
  final boolean secondOrder;

  // The adjoints of collectives that are under way. That of a blocking one is awaited next, so the
  // latest stays out of the map.
  private final IdentityHashMap<Call.Ran, ReverseCollectives> open = new IdentityHashMap<>();
  private @Nullable ReverseCollectives latest;

  /**
   * Starts a sweep, on all ranks of {@code scope}, whose ledgers have been checked.
   *
   * @param lanes the adjoints that each number has
   * @param secondOrder whether lane 1 + k is the derivative of lane 0 along the forward sweep's
   *     tangent k; otherwise the lanes are independent
   */
  public Reverse(Communicator scope, int lanes, boolean secondOrder) {
    this(scope.owner(), new Courier(scope), lanes, secondOrder);
  }

  private Reverse(Rank owner, Courier courier, int lanes, boolean secondOrder) {
    this.owner = owner;
    this.courier = courier;
    this.lanes = lanes;
    this.secondOrder = secondOrder;
  }

  /** A sweep of another tape, which one record of this sweep makes. It is not finished. */
  public Reverse nested(int lanes, boolean secondOrder) {
    return new Reverse(owner, courier, lanes, secondOrder);
  }

  /** Reverses one record. */
  public void reverse(Call call) {
    switch (call) {
      case Call.ReceiveCompleted received -> ReverseMessages.reverse(received, this);
      case Call.SendStarted sent -> ReverseMessages.reverse(sent, this);
      case Call.CollectiveCompleted completed -> ReverseCollectives.reverse(completed, this);
      case Call.CollectiveStarted started -> ReverseCollectives.reverse(started, this);
      case Call.Updated updated -> ReverseWindows.reverse(updated, this);
      case Call.External external -> external.reverse().run();
    }
  }

  /**
   * Ends the sweep once its last adjoints have left, so that no rank waits on this one's progress.
   */
  public void finish() {
    owner.flush();
    courier.close();
  }

  void started(ReverseCollectives run) {
    if (latest != null) {
      open.put(latest.ran(), latest);
    }
    latest = run;
  }

  /** The run that was started for a collective, which is then forgotten. */
  @SuppressWarnings("ReferenceEquality") // both records of a collective hold the same object
  ReverseCollectives take(Call.Ran ran) {
    ReverseCollectives run = latest;
    if (run == null || run.ran() != ran) {
      return Objects.requireNonNull(open.remove(ran));
    }
    latest = null;
    return run;
  }

  /** The room for the adjoints of so many numbers. */
  long bytes(long actives) {
    return actives * lanes * Double.BYTES;
  }
}
