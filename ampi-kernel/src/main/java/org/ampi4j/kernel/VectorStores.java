package org.ampi4j.kernel;

import java.lang.classfile.TypeKind;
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
    return lanes.direct(graph.store(null, op, original.slot(), taken, value, List.of()), lane);
  }
}
