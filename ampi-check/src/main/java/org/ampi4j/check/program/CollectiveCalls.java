package org.ampi4j.check.program;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Draws the collectives of a phase, and starts those of a team in one order on all its members. */
final class CollectiveCalls {
  private final Traffic traffic;
  private final Draft draft;

  /** By team, the starts of its last collective. */
  private final Map<Team, List<Runnable>> starts = new HashMap<>();

  CollectiveCalls(Traffic traffic) {
    this.traffic = traffic;
    draft = traffic.draft;
  }

  /** Has the members start a team's last collective, if they have not. */
  void startAll(Team team) {
    starts.getOrDefault(team, List.of()).forEach(Runnable::run);
  }

  void draw(Team team) {
    Move.Pattern pattern =
        team.hasTopology() && draft.chance(0.6)
            ? draft.oneOf(
                List.of(Move.Pattern.NEIGHBOR_ALL_GATHER, Move.Pattern.NEIGHBOR_ALL_TO_ALL))
            : draft.oneOf(
                Stream.of(Move.Pattern.values())
                    .filter(any -> !any.call.startsWith("neighbor"))
                    .toList());
    List<Draft.Lease> leases = team.members().stream().map(draft::lease).toList();
    List<Move.Collective> moves =
        pattern.reduces()
            ? new Reducing(draft, team, pattern, leases).draw()
            : new Moving(draft, team, pattern, leases).draw();
    if (moves.isEmpty()) {
      return;
    }
    startAll(team);
    if (draft.chance(0.5)) {
      for (int m = 0; m < team.size(); m++) {
        traffic.run(team.members().get(m), moves.get(m));
        leases.get(m).release();
      }
      return;
    }
    Set<Integer> started = new HashSet<>();
    List<Runnable> each =
        IntStream.range(0, team.size())
            .<Runnable>mapToObj(
                m ->
                    () -> {
                      if (started.add(m)) {
                        traffic.start(
                            team.members().get(m),
                            moves.get(m),
                            () -> started.size() == team.size(),
                            leases.get(m)::release);
                      }
                    })
            .toList();
    starts.put(team, each);
    traffic.agenda.addAll(each);
  }
}
