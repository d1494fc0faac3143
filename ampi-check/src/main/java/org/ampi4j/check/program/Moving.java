package org.ampi4j.check.program;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.ampi4j.check.program.Move.Form;
import org.ampi4j.check.program.Move.Pattern;
import org.ampi4j.check.program.Team.Edge;
import org.jspecify.annotations.Nullable;

/**
 * Draws one collective that only moves data. In the model it is a list of blocks that are copied.
 */
final class Moving {
  private final Draft draft;
  private final Team team;
  private final Pattern pattern;
  private final List<Draft.Lease> leases;
  private final int root;
  private final Form form;
  private final boolean inPlace;
  private final List<Edge> edges;
  private final int evenCount;

  /** By sender and block. */
  private final Map<List<Integer>, Integer> counts = new HashMap<>();

  Moving(Draft draft, Team team, Pattern pattern, List<Draft.Lease> leases) {
    this.draft = draft;
    this.team = team;
    this.pattern = pattern;
    this.leases = leases;
    root = draft.upTo(team.size() - 1);
    form =
        draft.oneOf(
            switch (pattern) {
              case BARRIER, BCAST -> List.of(Form.EVEN);
              case ALL_TO_ALL, NEIGHBOR_ALL_TO_ALL -> List.of(Form.values());
              default -> List.of(Form.EVEN, Form.VARYING);
            });
    inPlace =
        switch (pattern) {
          case GATHER, SCATTER, ALL_GATHER, ALL_TO_ALL -> draft.chance(0.4);
          default -> false;
        };
    evenCount = draft.chance(0.1) ? 0 : 1 + draft.upTo(1);
    edges = edges();
  }

  private List<Edge> edges() {
    List<Integer> all = IntStream.range(0, team.size()).boxed().toList();
    return switch (pattern) {
      case BCAST -> all.stream().filter(m -> m != root).map(m -> new Edge(root, 0, m, 0)).toList();
      case GATHER -> all.stream().map(m -> new Edge(m, 0, root, m)).toList();
      case SCATTER -> all.stream().map(m -> new Edge(root, m, m, 0)).toList();
      case ALL_GATHER ->
          all.stream().flatMap(a -> all.stream().map(b -> new Edge(a, 0, b, a))).toList();
      case ALL_TO_ALL ->
          all.stream().flatMap(a -> all.stream().map(b -> new Edge(a, b, b, a))).toList();
      case NEIGHBOR_ALL_GATHER ->
          team.edges().stream().map(e -> new Edge(e.from(), 0, e.to(), e.received())).toList();
      case NEIGHBOR_ALL_TO_ALL -> team.edges();
      default -> List.of();
    };
  }

  /** Each member's call; none if there were not enough cells. */
  List<Move.Collective> draw() {
    List<Move.Collective> moves = IntStream.range(0, team.size()).mapToObj(this::move).toList();
    if (!draft.granted(leases)) {
      return List.of();
    }
    Model model = draft.model();
    List<List<Model.Term>> sent =
        edges.stream()
            .map(
                e ->
                    model.get(
                        team.members().get(e.from()),
                        requireNonNull(moves.get(e.from()).send()).block(e.sent())))
            .toList();
    for (int k = 0; k < edges.size(); k++) {
      Edge edge = edges.get(k);
      Cells target = requireNonNull(moves.get(edge.to()).receive()).block(edge.received());
      model.set(team.members().get(edge.to()), target, sent.get(k));
    }
    return moves;
  }

  private Move.Collective move(int m) {
    int n = team.size();
    @Nullable Share send = null;
    @Nullable Share receive = null;
    switch (pattern) {
      case BCAST -> {
        send = m == root ? whole(m, true) : null;
        receive = m == root ? null : whole(m, false);
      }
      case GATHER, ALL_GATHER -> {
        receive = m == root || pattern == Pattern.ALL_GATHER ? cut(m, n, false) : null;
        send = inPlace && receive != null ? new Share.Whole(receive.block(m)) : whole(m, true);
      }
      case SCATTER -> {
        send = m == root ? cut(m, n, true) : null;
        receive = inPlace && send != null ? new Share.Whole(send.block(m)) : whole(m, false);
      }
      case ALL_TO_ALL -> {
        receive = cut(m, n, false);
        send = inPlace ? receive : cut(m, n, true);
      }
      case NEIGHBOR_ALL_GATHER, NEIGHBOR_ALL_TO_ALL -> {
        receive = cut(m, team.degree(m, false), false);
        send =
            pattern == Pattern.NEIGHBOR_ALL_GATHER
                ? whole(m, true)
                : cut(m, team.degree(m, true), true);
      }
      default -> {}
    }
    return new Move.Collective(
        team, pattern, form, inPlace, send, receive, Move.Combiner.SUM, List.of(), root);
  }

  private int count(int m, int block, boolean sending) {
    if (form == Form.EVEN) {
      return evenCount;
    }
    if (!sending) {
      return edges.stream()
          .filter(e -> e.to() == m && e.received() == block)
          .mapToInt(e -> count(e.from(), e.sent(), true))
          .findFirst()
          .orElse(1);
    }
    boolean mirrored = inPlace && pattern == Pattern.ALL_TO_ALL && block < m;
    return counts.computeIfAbsent(
        mirrored ? List.of(block, m) : List.of(m, block), _ -> draft.upTo(2));
  }

  private Share whole(int m, boolean sending) {
    return new Share.Whole(leases.get(m).any(count(m, 0, sending), !sending));
  }

  private Share cut(int m, int blocks, boolean sending) {
    Draft.Lease lease = leases.get(m);
    List<Integer> lengths = IntStream.range(0, blocks).mapToObj(b -> count(m, b, sending)).toList();
    return switch (form) {
      case EVEN -> new Share.Even(lease.even(blocks * evenCount, 1, !sending), evenCount);
      case SEPARATE ->
          new Share.Separate(lengths.stream().map(length -> lease.any(length, !sending)).toList());
      case VARYING -> varying(lease, lengths, sending);
    };
  }

  /** Blocks side by side, or in any order with gaps; those that are only read may overlap. */
  private Share varying(Draft.Lease lease, List<Integer> lengths, boolean sending) {
    boolean packed = draft.chance(0.25);
    List<Integer> order = IntStream.range(0, lengths.size()).boxed().toList();
    List<Integer> displacements = new ArrayList<>(order);
    int end = 0;
    for (int block : packed ? order : draft.shuffled(order)) {
      int at =
          packed || draft.chance(0.7)
              ? end
              : sending && draft.chance(0.5) ? draft.upTo(end) : end + 1;
      displacements.set(block, at);
      end = Math.max(end, at + lengths.get(block));
    }
    return new Share.Varying(lease.even(end, 1, !sending), lengths, displacements, packed);
  }
}
