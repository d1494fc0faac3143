package org.ampi4j.check.program;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.stream.IntStream;
import org.ampi4j.check.program.Model.Term;
import org.ampi4j.check.program.Move.Combiner;
import org.ampi4j.check.program.Move.Pattern;

/** Draws one reduction. In the model it is a plain loop over the members in order. */
final class Reducing {
  private final Draft draft;
  private final Team team;
  private final Pattern pattern;
  private final List<Draft.Lease> leases;
  private final Combiner op;
  private final int width;
  private final int root;
  private final boolean inPlace;
  private final boolean scatters;

  /** The elements of each member's result. */
  private final List<Integer> counts;

  Reducing(Draft draft, Team team, Pattern pattern, List<Draft.Lease> leases) {
    this.draft = draft;
    this.team = team;
    this.pattern = pattern;
    this.leases = leases;
    op = draft.oneOf(Combiner.values());
    width = op == Combiner.COMPOSE || op == Combiner.COMPOSE_BY_RULE ? 2 : 1;
    root = draft.upTo(team.size() - 1);
    inPlace = draft.chance(0.4);
    scatters = pattern == Pattern.REDUCE_SCATTER || pattern == Pattern.REDUCE_SCATTER_BLOCK;
    int even = draft.chance(0.1) ? 0 : 1 + draft.upTo(scatters ? 2 - width : 2);
    counts =
        team.members().stream()
            .map(_ -> pattern == Pattern.REDUCE_SCATTER ? draft.upTo(2) : even)
            .toList();
  }

  /** Where a member's result starts in the operands. */
  private int start(int m) {
    return scatters ? counts.subList(0, m).stream().mapToInt(Integer::intValue).sum() : 0;
  }

  /** Each member's call; none if there were not enough cells. */
  List<Move.Collective> draw() {
    int n = team.size();
    List<Move.Collective> moves = IntStream.range(0, n).mapToObj(this::move).toList();
    if (!draft.granted(leases)) {
      return List.of();
    }
    List<List<Term>> operands =
        IntStream.range(0, n)
            .mapToObj(
                m ->
                    draft
                        .model()
                        .get(team.members().get(m), requireNonNull(moves.get(m).send()).block(0)))
            .toList();
    for (int m = 0; m < n; m++) {
      Share result = moves.get(m).receive();
      int from = start(m) * width;
      int to = from + counts.get(m) * width;
      int members = pattern == Pattern.SCAN ? m + 1 : pattern == Pattern.EX_SCAN ? m : n;
      if (result != null) {
        List<Term> total =
            operands.stream()
                .limit(members)
                .map(all -> all.subList(from, to))
                .reduce(this::combine)
                .orElse(List.of());
        draft.model().set(team.members().get(m), result.block(0), total);
      }
    }
    return moves;
  }

  private Move.Collective move(int m) {
    Draft.Lease lease = leases.get(m);
    boolean receives = pattern != Pattern.REDUCE || m == root;
    int count = counts.get(m);
    Cells operand =
        scatters
            ? lease.even(start(team.size()), width, inPlace)
            : cells(lease, count, inPlace && receives);
    Share result =
        !receives
            ? null
            : new Share.Whole(inPlace ? operand.slice(0, count) : cells(lease, count, true));
    return new Move.Collective(
        team, pattern, Move.Form.EVEN, inPlace, new Share.Whole(operand), result, op, counts, root);
  }

  private Cells cells(Draft.Lease lease, int count, boolean writing) {
    return width == 1 ? lease.any(count, writing) : lease.even(count, width, writing);
  }

  private List<Term> combine(List<Term> left, List<Term> right) {
    Model model = draft.model();
    return IntStream.range(0, left.size())
        .mapToObj(
            k ->
                switch (op) {
                  case SUM -> model.sum(left.get(k), right.get(k));
                  case PROD -> model.product(left.get(k), right.get(k));
                  case MIN -> model.extreme(left.get(k), right.get(k), -1);
                  case MAX -> model.extreme(left.get(k), right.get(k), 1);
                  case COMPOSE, COMPOSE_BY_RULE ->
                      k % 2 == 0
                          ? model.product(left.get(k), right.get(k))
                          : model.sum(model.product(left.get(k - 1), right.get(k)), left.get(k));
                })
        .toList();
  }
}
