package org.ampi4j.kernel;

import java.lang.classfile.TypeKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.ampi4j.kernel.Node.Op;
import org.jspecify.annotations.Nullable;

/**
 * Makes the additions to neighbours in a row one addition, since they would collide within a
 * vector. The terms of other iterations are either handed on or computed again. Adding -0.0 changes
 * no number. No product is fused with its sum: the adjoints of a conserved quantity cancel exactly
 * only if all are rounded alike, and an earlier kernel may multiply what is left by a steep slope.
 */
final class Gathers {
  /**
   * @param replacements what takes the place of a statement; nothing, if another's includes it
   * @param lead how many iterations before a piece have work to do
   * @param overhang how many after it
   */
  record Plan(Map<Node, List<Node>> replacements, int lead, int overhang) {}

  private final Variant variant;
  private final Graph graph;
  private final Lanes lanes;
  private final VectorStores stores;
  private final List<List<Node>> rows = new ArrayList<>();

  Gathers(Variant variant, Lanes lanes, VectorStores stores, Iterable<List<Node>> additions) {
    this.variant = variant;
    this.graph = variant.trace.graph;
    this.lanes = lanes;
    this.stores = stores;
    for (List<Node> row : additions) {
      if (span(row) > 0 && span(row) <= Lane.MARGIN) {
        rows.add(row);
      }
    }
  }

  /** Adds to the leftmost cell. What goes further right is handed on, as in Horner's scheme. */
  Plan handedOn() {
    Map<Node, List<Node>> replacements = new HashMap<>();
    Node nothing = graph.constant(-0.0);
    int overhang = 0;
    for (List<Node> row : rows) {
      Node sum = nothing;
      IntSummaryStatistics offsets = offsets(row);
      for (int offset = offsets.getMax(); offset >= offsets.getMin(); offset--) {
        if (!sum.is(nothing)) {
          sum = graph.unique(null, Op.PREVIOUS, TypeKind.DOUBLE, null, List.of(sum));
        }
        for (Node addition : row) {
          if (offset(addition) == offset) {
            sum = graph.addIf(sum, addition.input(1), stores.isTaken(addition));
          }
        }
      }
      replace(replacements, row, sum, offsets.getMin());
      overhang = Math.max(overhang, span(row));
    }
    return new Plan(replacements, 0, overhang);
  }

  /**
   * Adds to the cell whose term is the dearest, and computes the terms that neighbouring iterations
   * have for that cell. It gives null if one of them has no vector form.
   */
  @Nullable Plan recomputed(Schedule schedule) {
    if (rows.isEmpty() || !rows.stream().allMatch(row -> row.getFirst().slot().isAdjoint())) {
      return null;
    }
    Map<Node, List<Node>> replacements = new HashMap<>();
    Neighbours neighbours = new Neighbours(variant, lanes, schedule);
    int lead = 0;
    int back = 0;
    for (List<Node> row : rows) {
      Node anchor = row.stream().max(Comparator.comparingInt(Gathers::size)).orElseThrow();
      Node sum = graph.constant(-0.0);
      for (Node addition : row.stream().filter(other -> !other.is(anchor)).toList()) {
        int shift = offset(anchor) - offset(addition);
        sum =
            graph.addIf(
                sum,
                neighbours.of(addition.input(1), shift),
                neighbours.of(addition.input(0), shift));
        lead = Math.max(lead, shift);
        back = Math.max(back, -shift);
      }
      replace(
          replacements, row, graph.addIf(sum, anchor.input(1), anchor.input(0)), offset(anchor));
    }
    boolean possible =
        Math.max(lead, back) <= Lane.MARGIN / 2 && clearLate(replacements, neighbours, back);
    return possible && neighbours.exist() ? new Plan(replacements, lead, back) : null;
  }

  /** An adjoint is cleared only by the last iteration that reads it, {@code back} after its own. */
  private boolean clearLate(Map<Node, List<Node>> replacements, Neighbours neighbours, int back) {
    List<List<Node>> pairs =
        variant.changed.values().stream()
            .filter(accesses -> accesses.stream().anyMatch(node -> node.op != Op.ADD))
            .toList();
    for (List<Node> pair : pairs) {
      Node clear = pair.getLast();
      if (!pair.stream().map(node -> node.op).toList().equals(List.of(Op.RELOAD, Op.PUT))
          || !lanes.isVectorial(clear)) {
        return false;
      }
      Node taken = graph.logic.and(neighbours.of(clear.input(0), -back), stores.inside(-back));
      Node value = neighbours.of(clear.input(1), -back);
      Node late = stores.store(clear, Op.PUT, taken, value, laneOf(clear).shifted(-back));
      replacements.put(clear, List.of(late));
    }
    pairs.forEach(pair -> replacements.put(pair.getFirst(), neighbours.reloads(pair.getFirst())));
    return true;
  }

  private void replace(Map<Node, List<Node>> replacements, List<Node> row, Node sum, int offset) {
    row.forEach(addition -> replacements.put(addition, List.of()));
    Node last = row.getLast();
    Lane lane = new Lane(laneOf(last).base(), offset);
    replacements.put(last, List.of(stores.store(last, Op.ADD, graph.always, sum, lane)));
  }

  private static int size(Node addition) {
    return new Schedule(List.of(addition)).all().size();
  }

  private int span(List<Node> row) {
    return offsets(row).getMax() - offsets(row).getMin();
  }

  private IntSummaryStatistics offsets(List<Node> row) {
    return row.stream().mapToInt(this::offset).summaryStatistics();
  }

  private int offset(Node addition) {
    return laneOf(addition).offset();
  }

  private Lane laneOf(Node node) {
    return Objects.requireNonNull(lanes.of(node));
  }
}
