package org.ampi4j.reverse;

import java.util.HashMap;
import java.util.Map;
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

  /** Which collective a record belongs to. */
  private record Key(Communicator comm, long sequence) {
    Key(Call.OfCollective call) {
      this(call.ran().comm(), call.sequence());
    }
  }

  /** The adjoints of collectives that go on in the background. */
  private final Map<Key, ReverseCollectives> open = new HashMap<>();

  /** That of a blocking collective, whose other record is nearly always the next. */
  private @Nullable ReverseCollectives blocking;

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
    if (blocking != null
        && !(call instanceof Call.CollectiveStarted started
            && new Key(started).equals(new Key(blocking.call())))) {
      launch(blocking);
      blocking = null;
    }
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
    courier.close();
  }

  void started(ReverseCollectives run) {
    if (run.call().ran().blocking()) {
      blocking = run;
    } else {
      launch(run);
    }
  }

  private void launch(ReverseCollectives run) {
    open.put(new Key(run.call()), run);
    owner.launch(run);
  }

  /** The run that was started for a collective, which is then forgotten. */
  ReverseCollectives take(Call.CollectiveStarted call) {
    ReverseCollectives run = blocking;
    blocking = null;
    return run != null ? run : Objects.requireNonNull(open.remove(new Key(call)));
  }

  /** The room for the adjoints of so many numbers. */
  long bytes(long actives) {
    return actives * lanes * Double.BYTES;
  }
}
