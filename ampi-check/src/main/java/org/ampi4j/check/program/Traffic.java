package org.ampi4j.check.program;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * The phase of two-sided and collective calls. A call is drawn with all its sides, takes effect in
 * the model and leases its cells at once; its sides then start, and complete, at any later moments.
 * A rank waits only for what has started on all sides earlier in the draft, so nothing deadlocks.
 */
final class Traffic {
  private record Open(int rank, Move move, BooleanSupplier ready, Runnable done) {}

  final Draft draft;

  /** Starts that are still to come. One that has been overtaken does nothing. */
  final List<Runnable> agenda = new ArrayList<>();

  private final List<Team> teams = new ArrayList<>();
  private final List<Open> open = new ArrayList<>();

  private Traffic(Draft draft) {
    this.draft = draft;
    teams.add(Team.world(draft.ranks()));
  }

  /** As a {@link Phase.Kind}. */
  static void draw(Draft draft, int length) {
    new Traffic(draft).draw(length);
  }

  private void draw(int length) {
    Messages messages = new Messages(this);
    CollectiveCalls collectives = new CollectiveCalls(this);
    double eagerness = draft.oneOf(List.of(0.3, 0.6, 0.8));
    for (int k = 0; k < length; k++) {
      Team team = draft.chance(0.3) ? teams.getLast() : draft.oneOf(teams);
      int choice = draft.upTo(99);
      if (choice < 30) {
        messages.drawBurst(team);
      } else if (choice < 37) {
        messages.drawFunnel(team);
      } else if (choice < 43) {
        messages.drawShift(team);
      } else if (choice < 45) {
        messages.drawVoid(team);
      } else if (choice < 85) {
        collectives.draw(team);
      } else {
        collectives.startAll(teams.getFirst());
        create(Team.draw(draft));
      }
      while (draft.chance(eagerness)) {
        proceed();
      }
    }
    while (!agenda.isEmpty()) {
      proceed();
    }
    boolean freeFirst = draft.chance(0.5);
    while (!freeFirst && !open.isEmpty()) {
      proceed();
    }
    for (Team team : teams.subList(1, teams.size())) {
      team.members()
          .forEach(rank -> draft.step(rank, () -> "free " + team, player -> player.free(team)));
    }
    while (!open.isEmpty()) {
      proceed();
    }
  }

  private void create(Team team) {
    teams.add(team);
    for (int rank :
        (team.origin() == Team.Origin.CREATE_GROUP ? team : teams.getFirst()).members()) {
      draft.step(rank, () -> "create " + team, player -> player.create(team));
    }
  }

  private void proceed() {
    if (!agenda.isEmpty() && draft.chance(0.55)) {
      agenda.remove(draft.upTo(agenda.size() - 1)).run();
    } else if (draft.chance(0.5)) {
      completeSome();
    } else {
      draft.compute(draft.upTo(draft.ranks() - 1));
    }
  }

  private void completeSome() {
    List<Open> ready =
        draft.shuffled(open.stream().filter(call -> call.ready.getAsBoolean()).toList());
    if (ready.isEmpty()) {
      return;
    }
    int rank = ready.getFirst().rank;
    List<Open> chosen =
        ready.stream().filter(call -> call.rank == rank).limit(1L + draft.upTo(3)).toList();
    open.removeIf(call -> chosen.stream().anyMatch(call::equals));
    Player.Completion how = draft.oneOf(Player.Completion.values());
    List<Move> moves = chosen.stream().map(Open::move).toList();
    draft.step(rank, () -> how + " " + moves, player -> player.complete(how, moves));
    chosen.forEach(call -> call.done.run());
  }

  /** Adds a blocking call. */
  void run(int rank, Move move) {
    draft.step(rank, () -> "run " + move, player -> player.run(move));
  }

  /**
   * Adds a start. Its completion comes some time after {@code ready} holds, and then {@code done}
   * runs.
   */
  void start(int rank, Move move, BooleanSupplier ready, Runnable done) {
    draft.step(rank, () -> "start " + move, player -> player.start(move));
    open.add(new Open(rank, move, ready, done));
  }

  /** Adds a check of what a receive got. */
  void expect(int rank, Move move, Player.Receipt expected) {
    draft.step(
        rank,
        () -> "expect " + expected,
        player -> {
          if (!player.receipt(move).equals(expected)) {
            throw new AssertionError(
                "rank %d: %s gave %s, not %s"
                    .formatted(rank, move, player.receipt(move), expected));
          }
        });
  }
}
