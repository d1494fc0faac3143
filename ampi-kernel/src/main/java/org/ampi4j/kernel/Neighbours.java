package org.ampi4j.kernel;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.ampi4j.kernel.Node.Op;

/** The values that the nodes of an adjoint have some iterations further along the row. */
final class Neighbours {
  private record Shifted(Node node, int shift) {}

  private final Graph graph;
  private final Lanes lanes;
  private final Map<Shifted, Node> shifted = new HashMap<>();
  private final Map<Lane, Node> loads = new HashMap<>();
  private final Map<Node, List<Node>> reloads = new HashMap<>();
  private boolean exist = true;

  Neighbours(Variant variant, Lanes lanes, Schedule schedule) {
    this.graph = variant.trace.graph;
    this.lanes = lanes;
    for (Node node : schedule.all()) {
      Lane lane = lanes.of(node);
      if (node.op == Op.LOAD && lane != null) {
        loads.put(lane, node);
      }
    }
  }

  /** Whether vectors can compute all that was asked for. If not, the answers mean nothing. */
  boolean exist() {
    return exist;
  }

  Node of(Node node, int shift) {
    if (shift == 0 || !node.varying) {
      return node;
    }
    Node known = shifted.get(new Shifted(node, shift));
    if (known == null) {
      known = shift(node, shift);
      shifted.put(new Shifted(node, shift), known);
    }
    return known;
  }

  /** A statement that reloads, with those that do so for its neighbours. */
  List<Node> reloads(Node reload) {
    return reloads.computeIfAbsent(reload, _ -> new ArrayList<>(List.of(reload)));
  }

  private Node shift(Node node, int shift) {
    Lane lane = lanes.of(node);
    if (lane != null && node.op == Op.LOAD) {
      return loads.computeIfAbsent(lane.shifted(shift), further -> load(node, further));
    } else if (lane != null) {
      reloads(node).add(load(node, lane.shifted(shift)));
      return reloads(node).getLast();
    } else if (node.op == Op.CLIP) {
      return graph.clip(of(node.input(0), shift), shift);
    } else if (Lanewise.of(node) == null) {
      exist = false;
      return node;
    }
    List<Node> inputs = new ArrayList<>();
    for (Node input : node.inputs) {
      inputs.add(of(input, shift));
    }
    return graph.rebuild(node, inputs);
  }

  private Node load(Node original, Lane lane) {
    Node load = graph.unique(null, original.op, original.type, original.slot(), List.of());
    return lanes.direct(load, lane);
  }
}
