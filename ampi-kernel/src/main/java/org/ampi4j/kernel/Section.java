package org.ampi4j.kernel;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The nodes of one stage, in an order of evaluation. */
final class Section {
  final Schedule schedule;
  final Set<Node> nodes;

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
}
