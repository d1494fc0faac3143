package org.ampi4j.check.program;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * Messages that race for one member's receives from any source. Which receive gets which is up to
 * the run. Afterwards the receiver files each by its real source, so the result is not.
 */
final class Funnel {
  private final Traffic traffic;
  private final Draft draft;
  private final Team team;
  private final int to;
  private final int rank;
  private final int tag;
  private final Draft.Lease receiver;
  private final List<Integer> senders = new ArrayList<>();
  private final List<Draft.Lease> leases = new ArrayList<>();
  private final List<Cells> sources = new ArrayList<>();
  private final List<Cells> slots = new ArrayList<>();
  private final List<Cells> files = new ArrayList<>();
  private final List<Move> receives = new ArrayList<>();
  private int sendsStarted;
  private int receivesDone;

  Funnel(Traffic traffic, Team team) {
    this.traffic = traffic;
    this.team = team;
    draft = traffic.draft;
    to = draft.upTo(team.size() - 1);
    rank = team.members().get(to);
    tag = draft.freshNumber();
    receiver = draft.lease(rank);
  }

  /** Whether a receive of any tag could now take one of its messages. */
  boolean isPosting(Team on, int member) {
    return on.equals(team) && member == to && receives.size() < senders.size();
  }

  /** Says whether there were cells for it. */
  boolean draw() {
    int count = 1 + draft.upTo(1);
    for (int left = 2 + draft.upTo(2); left > 0; left--) {
      senders.add(draft.upTo(team.size() - 1));
      leases.add(draft.lease(team.members().get(senders.getLast())));
      sources.add(leases.getLast().any(count, false));
      slots.add(receiver.any(count, true));
      files.add(receiver.any(count, true));
    }
    if (!draft.granted(Stream.concat(leases.stream(), Stream.of(receiver)).toList())) {
      return false;
    }
    Model model = draft.model();
    for (int k = 0; k < senders.size(); k++) {
      List<Model.Term> terms = model.get(team.members().get(senders.get(k)), sources.get(k));
      model.set(rank, files.get(k), terms.stream().map(model::sine).toList());
      traffic.agenda.add(this::send);
      traffic.agenda.add(this::receive);
    }
    return true;
  }

  private void send() {
    int k = sendsStarted++;
    int from = team.members().get(senders.get(k));
    Move.Protocol protocol = draft.oneOf(List.of(Move.Protocol.values()).subList(0, 3));
    Move move = new Move.Send(team, sources.get(k), to, tag, protocol, false);
    // Any message may be the one that the last receive gets.
    BooleanSupplier ready = () -> protocol == Move.Protocol.BUFFERED || !isPosting(team, to);
    if (ready.getAsBoolean() && draft.chance(0.6)) {
      traffic.run(from, move);
      leases.get(k).release();
    } else {
      traffic.start(from, move, ready, leases.get(k)::release);
    }
  }

  private void receive() {
    int k = receives.size();
    BooleanSupplier ready = () -> sendsStarted > k;
    boolean mayWait = ready.getAsBoolean() && draft.chance(0.6);
    Move.Lookout lookout = mayWait ? draft.oneOf(Move.Lookout.values()) : Move.Lookout.NONE;
    Move move = new Move.Receive(team, slots.get(k), Move.ANY, tag, lookout, false);
    receives.add(move);
    if (mayWait) {
      traffic.run(rank, move);
      received();
    } else {
      traffic.start(rank, move, ready, this::received);
    }
  }

  private void received() {
    if (++receivesDone == senders.size()) {
      draft.step(
          rank,
          () -> "file the messages with tag %d from %s in %s".formatted(tag, senders, files),
          this::file);
      slots.forEach(
          slot -> slot.indices().forEach(cell -> draft.constant(rank, cell, draft.number())));
      receiver.release();
    }
  }

  /** One sender's messages arrive in the order in which the receives were posted. */
  private void file(Player player) {
    List<Integer> awaited = new ArrayList<>(senders);
    for (int k = 0; k < receives.size(); k++) {
      int message = awaited.indexOf(player.receipt(receives.get(k)).source());
      if (message < 0) {
        throw new AssertionError(
            "rank %d: nobody sent %s".formatted(rank, player.receipt(receives.get(k))));
      }
      awaited.set(message, Integer.MIN_VALUE);
      for (int i = 0; i < slots.get(k).size(); i++) {
        player.sine(files.get(message).indices().get(i), slots.get(k).indices().get(i));
      }
    }
  }
}
