package org.ampi4j.check.program;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.ampi4j.check.program.Remote.Access;
import org.ampi4j.check.program.Remote.Effect;
import org.ampi4j.check.program.Remote.Plain;

/**
 * The phase of one-sided calls: a window, and rounds of fences, of post and start, and of locks,
 * with local work and two-sided traffic between. Accesses race only where the order cannot matter.
 */
final class Epochs {
  private static final List<Effect> COMMUTING =
      List.of(Effect.SUM, Effect.SUM, Effect.PROD, Effect.MIN, Effect.MAX);
  private static final List<Effect> ATOMIC =
      List.of(Effect.values()).subList(2, Effect.values().length);

  private record Planned(int origin, Access access) {}

  private final Draft draft;
  private final Team team;
  private final List<Draft.Lease> leases = new ArrayList<>();

  private Epochs(Draft draft) {
    this.draft = draft;
    team = Team.draw(draft);
  }

  /** As a {@link Phase.Kind}. */
  static void draw(Draft draft, int length) {
    new Epochs(draft).draw(length);
  }

  private void draw(int length) {
    Team makers = team.origin() == Team.Origin.CREATE_GROUP ? team : Team.world(draft.ranks());
    makers.members().forEach(r -> draft.step(r, () -> "create " + team, p -> p.create(team)));
    all(new Remote.Open(team, draft.chance(0.3)));
    for (int left = 1 + length / 3; left > 0; left--) {
      switch (draft.upTo(5)) {
        case 0 -> fences();
        case 1 -> posts();
        case 2 -> sharedLocks();
        case 3 -> racingLocks();
        case 4 -> relay();
        default -> Traffic.draw(draft, 2);
      }
      leases.forEach(Draft.Lease::release);
      leases.clear();
      IntStream.range(0, draft.ranks()).forEach(draft::compute);
    }
    all(Plain.FREE);
    team.members().forEach(r -> draft.step(r, () -> "free " + team, p -> p.free(team)));
  }

  private void fences() {
    all(Plain.FENCE);
    plan().forEach(this::issue);
    all(Plain.FENCE);
  }

  private void posts() {
    List<Planned> plan = plan();
    List<int[]> edges = new ArrayList<>();
    plan.forEach(planned -> edges.add(new int[] {planned.origin, planned.access.target()}));
    edges.add(new int[] {anyMember(), anyMember()});
    each(member -> new Remote.Post(neighbours(edges, 1, member)));
    each(member -> new Remote.Start(neighbours(edges, 0, member)));
    plan.forEach(this::issue);
    all(Plain.COMPLETE);
    each(_ -> draft.chance(0.5) ? Plain.WAIT : Plain.TEST);
  }

  private static List<Integer> neighbours(List<int[]> edges, int end, int member) {
    return edges.stream().filter(e -> e[end] == member).map(e -> e[1 - end]).distinct().toList();
  }

  private void sharedLocks() {
    barrier();
    List<Planned> plan = plan();
    forEachMember(
        member -> {
          List<Planned> own = plan.stream().filter(planned -> planned.origin == member).toList();
          TreeSet<Integer> targets = new TreeSet<>();
          own.forEach(planned -> targets.add(planned.access.target()));
          boolean whole = draft.chance(0.5);
          if (whole) {
            call(member, Plain.LOCK_ALL);
          } else {
            targets.forEach(target -> call(member, new Remote.Lock(target, draft.chance(0.3))));
          }
          for (Planned planned : own) {
            issue(planned);
            if (draft.chance(0.3)) {
              int target = planned.access.target();
              call(member, draft.chance(0.5) ? Plain.FLUSH_ALL : new Remote.Flush(target));
            }
          }
          if (whole) {
            call(member, Plain.UNLOCK_ALL);
          } else {
            targets.forEach(target -> call(member, new Remote.Unlock(target)));
          }
        });
    barrier();
  }

  /** Ranks race to multiply one cell, each by a get, a product of its own and a put. */
  private void racingLocks() {
    barrier();
    int target = anyMember();
    Draft.Lease held = lease(target);
    Cells cell = held.any(1, true);
    if (granted(List.of(held))) {
      for (int left = 2 + draft.upTo(2); left > 0; left--) {
        multiplyUnderLock(anyMember(), target, cell);
      }
    }
    barrier();
  }

  private void multiplyUnderLock(int origin, int target, Cells cell) {
    Draft.Lease own = lease(origin);
    Cells work = own.any(2, true);
    Cells factor = own.any(1, false);
    if (!granted(List.of(own))) {
      return;
    }
    int rank = rank(origin);
    int product = work.indices().getFirst();
    int zero = work.indices().getLast();
    int by = factor.indices().getFirst();
    combine(Effect.PROD, origin, factor, target, cell);
    draft.constant(rank, zero, 0);
    call(origin, new Remote.Lock(target, true));
    call(origin, new Access(Effect.GET, null, work.slice(0, 1), target, cell));
    call(origin, new Remote.Flush(target));
    draft.step(
        rank,
        () -> "x%d *= x%d".formatted(product, by),
        p -> p.multiplyAdd(product, product, by, zero));
    call(origin, new Access(Effect.PUT, work.slice(0, 1), null, target, cell));
    call(origin, new Remote.Unlock(target));
    draft.constant(rank, product, draft.number());
  }

  /** Only passive messages order the turns, and in its turn a rank may touch any cell of any. */
  private void relay() {
    barrier();
    all(Plain.LOCK_ALL);
    int runner = 0;
    pass(IntStream.range(0, team.size()).boxed().toList(), runner);
    for (int left = 2 + draft.upTo(4); left > 0; left--) {
      int origin = runner;
      int target = anyMember();
      List<Planned> turn = new ArrayList<>();
      draft.compute(rank(origin));
      chain(turn, origin, target, draft.oneOf(Effect.values()));
      turn.forEach(planned -> call(origin, planned.access));
      call(origin, new Remote.Flush(target));
      // Releasing may add local work, which must come in its rank's own turn.
      List<Draft.Lease> held = List.copyOf(leases);
      leases.clear();
      if (!held.isEmpty()) {
        held.getLast().release();
        pass(List.of(origin), target);
        held.getFirst().release();
        runner = target;
      }
      int next = anyMember();
      pass(List.of(runner), next);
      runner = next;
    }
    all(Plain.UNLOCK_ALL);
    barrier();
  }

  private void pass(List<Integer> senders, int to) {
    for (int from : senders) {
      if (from != to) {
        Data none = new Data.Passive(List.of());
        Move send = new Move.Send(team, none, to, 0, Move.Protocol.STANDARD, false);
        Move receive = new Move.Receive(team, none, from, 0, Move.Lookout.NONE, false);
        draft.step(rank(from), () -> "run " + send, player -> player.run(send));
        draft.step(rank(to), () -> "run " + receive, player -> player.run(receive));
      }
    }
  }

  /** By messages, so that nothing but they order the epochs on both sides. */
  private void barrier() {
    pass(IntStream.range(0, team.size()).boxed().toList(), 0);
    forEachMember(member -> pass(List.of(0), member));
  }

  /** Accesses that can share an epoch. They have taken effect in the model. */
  private List<Planned> plan() {
    List<Planned> plan = new ArrayList<>();
    for (int left = 1 + draft.upTo(team.size() + 2); left > 0; left--) {
      if (draft.chance(0.3)) {
        crowd(plan);
      } else {
        chain(
            plan,
            anyMember(),
            anyMember(),
            draft.oneOf(List.of(Effect.GET, Effect.PUT, Effect.SUM)));
      }
    }
    return plan;
  }

  /** Several ranks accumulate into the same cells. */
  private void crowd(List<Planned> plan) {
    int target = anyMember();
    Effect effect = draft.oneOf(COMMUTING);
    Draft.Lease held = lease(target);
    Cells cells = held.any(1 + draft.upTo(2), true);
    for (int left = granted(List.of(held)) ? 2 + draft.upTo(1) : 0; left > 0; left--) {
      int origin = anyMember();
      Draft.Lease own = lease(origin);
      Cells operand = own.any(cells.size(), false);
      if (granted(List.of(own))) {
        combine(effect, origin, operand, target, cells);
        plan.add(new Planned(origin, new Access(effect, operand, null, target, cells)));
      }
    }
  }

  /**
   * One get or put or, for any other effect, atomic accesses of one rank, which keep their order.
   */
  private void chain(List<Planned> plan, int origin, int target, Effect first) {
    boolean atomic = ATOMIC.contains(first);
    Draft.Lease held = lease(target);
    Draft.Lease own = lease(origin);
    Cells cells = held.any(1 + draft.upTo(2), first != Effect.GET);
    List<Access> accesses = new ArrayList<>();
    for (int left = atomic ? 1 + draft.upTo(2) : 1; left > 0; left--) {
      Effect effect = atomic ? draft.oneOf(ATOMIC) : first;
      boolean reads = effect == Effect.GET || effect == Effect.NO_OP;
      Cells operand = reads ? null : own.any(cells.size(), false);
      Cells result = reads || (atomic && draft.chance(0.5)) ? own.any(cells.size(), true) : null;
      accesses.add(new Access(effect, operand, result, target, cells));
    }
    if (!granted(List.of(held, own))) {
      return;
    }
    for (Access access : accesses) {
      if (access.result() != null) {
        draft.model().set(rank(origin), access.result(), draft.model().get(rank(target), cells));
      }
      if (access.operand() != null) {
        combine(access.effect(), origin, access.operand(), target, cells);
      }
      plan.add(new Planned(origin, access));
    }
  }

  private void combine(Effect effect, int origin, Cells operand, int target, Cells cells) {
    Model model = draft.model();
    for (int k = 0; k < cells.size(); k++) {
      Model.Term old = model.get(rank(target), cells.indices().get(k));
      Model.Term given = model.get(rank(origin), operand.indices().get(k));
      Model.Term result =
          switch (effect) {
            case GET, NO_OP -> old;
            case PUT, REPLACE -> given;
            case SUM -> model.sum(old, given);
            case PROD -> model.product(old, given);
            case MIN -> model.extreme(old, given, -1);
            case MAX -> model.extreme(old, given, 1);
          };
      model.set(rank(target), cells.indices().get(k), result);
    }
  }

  private void issue(Planned planned) {
    call(planned.origin, planned.access);
    if (draft.chance(0.5)) {
      draft.compute(rank(planned.origin));
    }
  }

  private boolean granted(List<Draft.Lease> wanted) {
    return draft.granted(wanted) && leases.addAll(wanted);
  }

  private Draft.Lease lease(int member) {
    return draft.lease(rank(member));
  }

  private int rank(int member) {
    return team.members().get(member);
  }

  private int anyMember() {
    return draft.upTo(team.size() - 1);
  }

  private void forEachMember(IntConsumer action) {
    IntStream.range(0, team.size()).forEach(action);
  }

  private void all(Remote call) {
    each(_ -> call);
  }

  private void each(IntFunction<Remote> call) {
    forEachMember(member -> call(member, call.apply(member)));
  }

  private void call(int member, Remote call) {
    draft.step(rank(member), call::toString, player -> player.remote(call));
  }
}
