package org.ampi4j.kernel;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;

/** The nodes of one stage, in an order of evaluation. */
final class Section {
  final Schedule schedule;
  final SequencedSet<Node> nodes;

  /** Whether all its varying nodes have vector forms. */
  final boolean vectorial;

  /** The nodes that an earlier stage computes, and the scratch rows where it leaves them. */
  final Map<Node, Lane> imports = new HashMap<>();

  final Map<Node, Lane> exports = new HashMap<>();

  Section(Schedule schedule, List<Node> nodes, boolean vectorial) {
    this.schedule = schedule;
    this.nodes = new LinkedHashSet<>(nodes);
    this.vectorial = vectorial;
  }

  /** The nodes that are the same throughout a piece. */
  List<Node> fixed() {
    return nodes.stream().filter(node -> !node.varying).toList();
  }

  List<Node> varying() {
    return nodes.stream().filter(node -> node.varying).toList();
  }

  /** Whether the stage multiplies a derivative by a partial, its second input, in this node. */
  boolean guards(Node node) {
    return node.varying && !imports.containsKey(node) && node.applies("scale");
  }

  /** How many iterations at the start of its loop are before the piece, or reach one that is. */
  int margin(Lanes lanes) {
    return lanes.lead
        - nodes.stream()
            .filter(node -> node.op == Node.Op.CLIP || node.op == Node.Op.INSIDE)
            .mapToInt(Node::number)
            .reduce(0, Math::min);
  }

  void addWithInputs(Node node) {
    if (!nodes.contains(node)) {
      node.inputs.forEach(this::addWithInputs);
      nodes.add(node);
    }
  }

  /**
   * The inputs that the stage's code for a node reads. An access to a lane does not read its
   * indices, and a vectorial stage is given what is the same throughout a row.
   */
  List<Node> operands(Node node, Lanes lanes) {
    if (imports.containsKey(node) || (vectorial && !node.varying)) {
      return List.of();
    }
    return lanes.of(node) == null ? node.inputs : node.inputs.subList(0, node.isStore() ? 2 : 0);
  }
}
