package org.ampi4j.kernel;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.ampi4j.kernel.Node.Op;
import org.jspecify.annotations.Nullable;

/**
 * The nodes of one scope, copied on demand into a new one. The transformations build on it, since a
 * loop that gains or loses statements is a new loop, and so is everything computed from it.
 */
final class Copy {
  private final Graph graph;
  private final @Nullable Copy parent;
  private final @Nullable Loop source;
  final @Nullable Loop target;
  private final Map<Node, Node> copies = new HashMap<>();
  private final Map<Node, Copy> loops = new HashMap<>();

  Copy(Graph graph) {
    this(graph, null, null, null);
  }

  private Copy(Graph graph, @Nullable Copy parent, @Nullable Loop source, @Nullable Loop target) {
    this.graph = graph;
    this.parent = parent;
    this.source = source;
    this.target = target;
  }

  /**
   * A copy of a loop's nodes into a new, empty loop, whose caller defines the carried variables.
   */
  Copy enter(Loop loop) {
    return new Copy(graph, this, loop, new Loop(target, graph.never));
  }

  /** The one copy of a loop of this scope that carries the same variables; it starts empty. */
  Copy replay(Node statement) {
    Copy inner = loops.get(statement);
    if (inner == null) {
      Loop loop = statement.loop();
      inner = enter(loop);
      for (Node carried : loop.initial.keySet()) {
        inner.define(carried, graph.carried(inner.loop(), of(loop.initial(carried))));
      }
      loops.put(statement, inner);
      define(statement, graph.statement(target, Op.LOOP, inner.loop(), List.of()));
    }
    return inner;
  }

  /** Completes a replay with the loop's condition and next values. */
  Copy close() {
    Loop loop = Objects.requireNonNull(source);
    loop().condition = of(loop.condition);
    for (Node carried : loop.initial.keySet()) {
      loop().next.put(of(carried), of(loop.next(carried)));
    }
    return this;
  }

  Loop loop() {
    return Objects.requireNonNull(target);
  }

  void define(Node node, Node copy) {
    copies.put(node, copy);
  }

  Node statement(Node statement) {
    return graph.statement(target, statement.op, statement.detail(), of(statement.inputs));
  }

  List<Node> of(List<Node> nodes) {
    List<Node> result = new ArrayList<>(nodes.size());
    for (Node node : nodes) {
      result.add(of(node));
    }
    return result;
  }

  Node of(Node node) {
    if (parent != null && Objects.requireNonNull(source).isInvariant(node)) {
      return parent.of(node);
    }
    Node copy = copies.get(node);
    if (copy == null) {
      if (node.op == Op.FINAL) {
        Copy inner = replay(node.input(0)).close();
        copy = graph.last(of(node.input(0)), inner.of(node.detail(Node.class)));
      } else {
        copy = graph.rebuild(node, of(node.inputs));
      }
      copies.put(node, copy);
    }
    return copy;
  }
}
