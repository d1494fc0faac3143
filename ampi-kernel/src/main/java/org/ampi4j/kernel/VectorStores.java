package org.ampi4j.kernel;

import java.lang.classfile.TypeKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.ampi4j.kernel.Node.Op;

/** Makes the stores of vectorial stages, whose vectors reach past the ends of a piece. */
final class VectorStores {
  private final Graph graph;
  private final Lanes lanes;
  private final Map<Integer, Node> insides = new HashMap<>();

  VectorStores(Graph graph, Lanes lanes) {
    this.graph = graph;
    this.lanes = lanes;
  }

  /** Whether the iteration that is {@code shift} further on belongs to the piece. */
  Node inside(int shift) {
    return insides.computeIfAbsent(
        shift, _ -> graph.unique(null, Op.INSIDE, TypeKind.BOOLEAN, shift, List.of()));
  }

  /** Where a vector makes a store. What is added to an adjoint is 0 outside the piece anyway. */
  Node isTaken(Node store) {
    return store.op == Op.ADD && store.slot().isAdjoint()
        ? store.input(0)
        : graph.logic.and(store.input(0), inside(0));
  }

  /** A store to a lane of the slot of {@code original}. */
  Node store(Node original, Op op, Node taken, Node value, Lane lane) {
    Node stored = value;
    if (original.slot().isAdjoint() && Speculation.PAYS && value.varying) {
      // Whether a term of 0 is +0 or -0 depends on its guard. Adding it to +0 hides that.
      stored = op == Op.PUT ? graph.apply("dadd", fused(value), graph.zero) : fused(value);
    }
    return lanes.direct(graph.store(null, op, original.slot(), taken, stored, List.of()), lane);
  }

  /**
   * Fuses the last sums of an adjoint with their products, the latest last. Earlier sums stay,
   * since their terms may cancel exactly ahead of a steep slope.
   */
  private Node fused(Node sum) {
    List<Node> terms = new ArrayList<>();
    collect(sum, terms);
    terms.sort(
        Comparator.comparing((Node term) -> term.applies("scale"))
            .thenComparingInt(term -> term.depth));
    Node total = terms.removeFirst();
    for (Node term : terms) {
      total =
          Vectors.FUSES && term.applies("scale")
              ? graph.apply("scaleAdd", term.input(0), term.input(1), total)
              : graph.apply("dadd", total, term);
    }
    return total;
  }

  private static void collect(Node sum, List<Node> terms) {
    boolean hasProduct = sum.inputs.stream().anyMatch(term -> term.applies("scale"));
    if (sum.applies("dadd") && hasProduct) {
      sum.inputs.forEach(term -> collect(term, terms));
    } else {
      terms.add(sum);
    }
  }
}
