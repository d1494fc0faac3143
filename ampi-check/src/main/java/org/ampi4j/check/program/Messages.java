package org.ampi4j.check.program;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ampi4j.check.program.Move.Lookout;
import org.ampi4j.check.program.Move.Protocol;
import org.ampi4j.check.program.Player.Receipt;

/** Draws the point-to-point calls of a phase, such that MPI's matching rules pair them as meant. */
final class Messages {
  /** Tags below this are for all senders. Each sender has one more, so that any source means it. */
  private static final int SHARED_TAGS = 2;

  private static final Receipt NOTHING = new Receipt(Move.NOBODY, Move.ANY, 0, List.of());

  private final Traffic traffic;
  private final Draft draft;
  private final List<Message> drawn = new ArrayList<>();
  private final List<Funnel> funnels = new ArrayList<>();

  Messages(Traffic traffic) {
    this.traffic = traffic;
    draft = traffic.draft;
  }

  /** On some teams only the first member sends, so a receive may leave both source and tag open. */
  private static boolean hasOneSender(Team team) {
    return team.size() == 1 || team.id() % 4 == 1;
  }

  /** A few messages between two members, or from one to itself. */
  void drawBurst(Team team) {
    int from = hasOneSender(team) ? 0 : draft.upTo(team.size() - 1);
    int to = draft.upTo(team.size() - 1);
    for (int left = 1 + draft.upTo(2); left > 0; left--) {
      Message message = new Message(team, from, to);
      if (draft.granted(List.of(message.sender, message.receiver))) {
        message.enter();
      }
    }
  }

  private final class Message {
    final Team team;
    final int from;
    final int to;
    final int tag;
    final boolean anyTag;
    final int count = draft.upTo(3);
    final Draft.Lease sender;
    final Draft.Lease receiver;
    final Data sent;
    final Data received;
    boolean sendStarted;
    boolean receiveStarted;

    Message(Team team, int from, int to) {
      this.team = team;
      this.from = from;
      this.to = to;
      tag = draft.chance(0.4) ? SHARED_TAGS + from : draft.upTo(SHARED_TAGS - 1);
      anyTag =
          draft.chance(0.3) && funnels.stream().noneMatch(funnel -> funnel.isPosting(team, to));
      sender = draft.lease(team.members().get(from));
      receiver = draft.lease(team.members().get(to));
      int room = count + (draft.chance(0.3) ? 1 + draft.upTo(1) : 0);
      boolean passive = draft.chance(0.2);
      sent = passive ? passive(count) : sender.any(count, false);
      received = passive ? passive(room) : receiver.any(room, true);
    }

    void enter() {
      if (sent instanceof Cells source && received instanceof Cells target) {
        Model model = draft.model();
        model.set(team.members().get(to), target, model.get(team.members().get(from), source));
      }
      drawn.add(this);
      traffic.agenda.add(() -> send(draft.chance(0.4)));
      traffic.agenda.add(() -> receive(draft.chance(0.4)));
    }

    /**
     * The earlier messages that could be mistaken for this one unless both sides keep their order.
     */
    Stream<Message> rivals() {
      return drawn.stream()
          .takeWhile(other -> !other.equals(this))
          .filter(other -> other.team.equals(team) && other.from == from && other.to == to)
          .filter(other -> other.tag == tag || other.anyTag || anyTag);
    }

    void send(boolean wantsToBlock) {
      if (sendStarted) {
        return;
      }
      rivals().forEach(rival -> rival.send(false));
      sendStarted = true;
      Protocol protocol =
          draft.oneOf(List.of(Protocol.values()).subList(0, receiveStarted ? 4 : 3));
      boolean buffered = protocol == Protocol.BUFFERED;
      boolean blocking = wantsToBlock && (from != to || receiveStarted || buffered);
      Move move = new Move.Send(team, sent, to, tag, protocol, !blocking && draft.chance(0.25));
      int rank = team.members().get(from);
      if (!blocking) {
        traffic.start(rank, move, () -> receiveStarted || buffered, sender::release);
        return;
      }
      traffic.run(rank, move);
      if (!buffered) {
        receive(draft.chance(0.5));
      }
      sender.release();
    }

    void receive(boolean wantsToBlock) {
      if (receiveStarted) {
        return;
      }
      rivals().forEach(rival -> rival.receive(false));
      receiveStarted = true;
      boolean mayWait = wantsToBlock && (from != to || sendStarted);
      Lookout lookout = mayWait && draft.chance(0.5) ? draft.oneOf(Lookout.values()) : Lookout.NONE;
      boolean blocking = mayWait && (lookout == Lookout.NONE || draft.chance(0.5));
      boolean anySource =
          (hasOneSender(team) || (tag >= SHARED_TAGS && !anyTag)) && draft.chance(0.7);
      Move move =
          new Move.Receive(
              team,
              received,
              anySource ? Move.ANY : from,
              anyTag ? Move.ANY : tag,
              lookout,
              !mayWait && draft.chance(0.25));
      int rank = team.members().get(to);
      Runnable done =
          () -> {
            traffic.expect(rank, move, new Receipt(from, tag, count, passiveResult()));
            receiver.release();
          };
      if (blocking) {
        traffic.run(rank, move);
      } else {
        traffic.start(rank, move, () -> sendStarted, done);
      }
      if (mayWait) {
        send(draft.chance(0.5));
      }
      if (blocking) {
        done.run();
      }
    }

    private List<Double> passiveResult() {
      return sent instanceof Data.Passive(List<Double> values)
              && received instanceof Data.Passive(List<Double> before)
          ? Stream.concat(values.stream(), before.stream().skip(count)).toList()
          : List.of();
    }
  }

  private Data passive(int count) {
    return new Data.Passive(Stream.generate(draft::number).limit(count).toList());
  }

  private void startAll(Team team) {
    for (Message message : drawn) {
      if (message.team.equals(team)) {
        message.send(false);
        message.receive(false);
      }
    }
  }

  /** Messages that race for one member's receives from any source. */
  void drawFunnel(Team team) {
    if (!hasOneSender(team)) {
      startAll(team);
      Funnel funnel = new Funnel(traffic, team);
      if (funnel.draw()) {
        funnels.add(funnel);
      }
    }
  }

  /** Every member does a sendRecv along a permutation, of which some arrows are cut. */
  void drawShift(Team team) {
    if (hasOneSender(team) && team.size() > 1) {
      return;
    }
    startAll(team);
    List<Integer> next = draft.shuffled(IntStream.range(0, team.size()).boxed().toList());
    next.replaceAll(to -> draft.chance(0.15) ? Move.NOBODY : to);
    int count = draft.upTo(3);
    int tag = draft.upTo(SHARED_TAGS - 1);
    List<Draft.Lease> leases = team.members().stream().map(draft::lease).toList();
    List<Cells> targets = leases.stream().map(lease -> lease.any(count, true)).toList();
    List<Cells> sources =
        IntStream.range(0, team.size())
            .mapToObj(m -> draft.chance(0.4) ? targets.get(m) : leases.get(m).any(count, false))
            .toList();
    if (!draft.granted(leases)) {
      return;
    }
    List<List<Model.Term>> terms =
        IntStream.range(0, team.size())
            .mapToObj(m -> draft.model().get(team.members().get(m), sources.get(m)))
            .toList();
    for (int m = 0; m < team.size(); m++) {
      int rank = team.members().get(m);
      int from = next.contains(m) ? next.indexOf(m) : Move.NOBODY;
      Move move =
          new Move.SendRecv(
              new Move.Send(team, sources.get(m), next.get(m), tag, Protocol.STANDARD, false),
              new Move.Receive(team, targets.get(m), from, tag, Lookout.NONE, false));
      traffic.run(rank, move);
      traffic.expect(
          rank, move, from == Move.NOBODY ? NOTHING : new Receipt(from, tag, count, List.of()));
      draft.model().set(rank, targets.get(m), from == Move.NOBODY ? List.of() : terms.get(from));
      leases.get(m).release();
    }
  }

  /** A send to nobody, or a receive from nobody. */
  void drawVoid(Team team) {
    int rank = draft.oneOf(team.members());
    Draft.Lease lease = draft.lease(rank);
    Cells cells = lease.any(2, true);
    if (!draft.granted(List.of(lease))) {
      return;
    }
    Move move =
        draft.chance(0.5)
            ? new Move.Send(team, cells, Move.NOBODY, 0, draft.oneOf(Protocol.values()), false)
            : new Move.Receive(team, cells, Move.NOBODY, 0, draft.oneOf(Lookout.values()), false);
    traffic.start(
        rank,
        move,
        () -> true,
        () -> {
          if (move instanceof Move.Receive) {
            traffic.expect(rank, move, NOTHING);
          }
          lease.release();
        });
  }
}
