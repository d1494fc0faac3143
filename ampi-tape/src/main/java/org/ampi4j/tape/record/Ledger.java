package org.ampi4j.tape.record;

import java.util.HashMap;
import java.util.Map;
import org.ampi4j.tape.Communicator;
import org.ampi4j.tape.Outcome;
import org.ampi4j.tape.schedule.Collective;
import org.ampi4j.tape.schedule.Schedule.Slot;
import org.ampi4j.tape.schedule.Step;
import org.ampi4j.tape.wire.Exchange;
import org.ampi4j.tape.wire.Housekeeping;
import org.ampi4j.types.AmpiException;
import org.ampi4j.types.Reduction;
import org.jspecify.annotations.Nullable;

/**
 * One rank's account of the messages of an evaluation. A sender adds the hash of each active
 * message and its receiver subtracts it, so the ranks' tapes match if the sum over all ranks is
 * zero.
 */
public final class Ledger {
  private static final int RECENT = 16;

  private final @Nullable Line[] recent = new Line[RECENT];
  private final Map<Line.Key, Line> sent = new HashMap<>();
  private final Map<Line.Key, Line> received = new HashMap<>();
  private final String call;
  private long balance;
  private boolean anyActive;

  /** A ledger whose ranks need not say what they evaluate. */
  public Ledger() {
    this("");
  }

  /** The ledger of a call, such as "gradient", that all ranks must be making. */
  public Ledger(String call) {
    this.call = call;
  }

  public void sent(Communicator comm, String call, Outcome message, long actives) {
    Line line = line(true, comm, message.peer(), message.tag());
    enter(line, 1, call, message.position(), message.bytes(), actives);
  }

  public void received(Communicator comm, String call, Outcome message, long actives) {
    Line line = line(false, comm, message.peer(), message.tag());
    enter(line, -1, call, message.position(), message.bytes(), actives);
  }

  /** Enters the messages of a collective. */
  public void joined(Collective call) {
    for (Step step : call.schedule().steps()) {
      switch (step) {
        case Step.Send(Slot slot, int peer) -> enter(call, true, peer, slot);
        case Step.Receive(Slot slot, int peer) -> enter(call, false, peer, slot);
        case Step.Combine _ -> {}
      }
    }
  }

  private void enter(Collective call, boolean sending, int peer, Slot slot) {
    Line line = line(sending, call.comm(), peer, Line.COLLECTIVES);
    enter(line, sending ? 1 : -1, call.signature(), line.count(), slot.bytes(), slot.actives());
  }

  private void enter(Line line, int sign, String call, long position, long bytes, long actives) {
    balance += sign * line.enter(call, position, bytes, actives);
    anyActive |= actives > 0;
  }

  private Line line(boolean sending, Communicator comm, int peer, int tag) {
    int here = comm.worldRank(comm.rank());
    int there = comm.worldRank(peer);
    int source = sending ? here : there;
    int destination = sending ? there : here;
    int slot = 2 * ((there + 5 * tag) & (RECENT / 2 - 1)) + (sending ? 0 : 1);
    Line line = recent[slot];
    if (line == null || !line.key().is(comm.id(), source, destination, tag)) {
      Line.Key key = new Line.Key(comm.id(), source, destination, tag);
      line = (sending ? sent : received).computeIfAbsent(key, Line::new);
      recent[slot] = line;
    }
    return line;
  }

  /**
   * Checks with all ranks of {@code scope} that their messages match and no request is open.
   *
   * @return whether any rank sent anything active
   * @throws AmpiException on every rank, with the same words, if not
   */
  public boolean check(Communicator scope, Exchange exchange) {
    String request = exchange.describeOpen();
    String open = request != null ? request : scope.owner().windows().describeOpen();
    long[] mine = {balance, open == null ? 0 : 1, anyActive ? 1 : 0};
    String purpose =
        call.isEmpty()
            ? "the check that the ranks' calls match"
            : "the check before the result of " + call;
    long[] sums = Housekeeping.allReduce(scope, purpose, Reduction.SUM, mine);
    if (sums[0] != 0 || sums[1] != 0) {
      scope.owner().watchdog().excuse();
      throw new AmpiException(Audit.explain(scope, open, sent, received));
    }
    return sums[2] > 0;
  }
}
