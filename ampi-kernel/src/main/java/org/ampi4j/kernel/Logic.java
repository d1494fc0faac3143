package org.ampi4j.kernel;

import java.lang.classfile.TypeKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.ampi4j.kernel.Node.Op;

/**
 * Conditions as ordered binary decision diagrams over comparisons, the newest on top. Equivalent
 * conditions are one node, so the arms of any branch join to the very condition they started from.
 */
final class Logic {
  private final Graph graph;
  private final Map<List<Node>, Node> chosen = new HashMap<>();
  private final Map<List<Node>, Node> simplified = new HashMap<>();

  Logic(Graph graph) {
    this.graph = graph;
  }

  Node and(Node a, Node b) {
    return choose(a, b, graph.never);
  }

  Node or(Node a, Node b) {
    return choose(a, graph.always, b);
  }

  Node not(Node a) {
    return choose(a, graph.never, graph.always);
  }

  Node choose(Node condition, Node ifTrue, Node ifFalse) {
    if (condition.is(graph.always) || ifTrue.is(ifFalse)) {
      return ifTrue;
    } else if (condition.is(graph.never)) {
      return ifFalse;
    }
    List<Node> key = List.of(condition, ifTrue, ifFalse);
    Node result = chosen.get(key);
    if (result == null) {
      Node test = newer(top(condition), newer(top(ifTrue), top(ifFalse)));
      result =
          decide(
              test,
              choose(when(condition, test, 1), when(ifTrue, test, 1), when(ifFalse, test, 1)),
              choose(when(condition, test, 2), when(ifTrue, test, 2), when(ifFalse, test, 2)));
      chosen.put(key, result);
    }
    return result;
  }

  /**
   * A condition, often a shorter one, that equals {@code condition} wherever {@code known} holds.
   */
  Node given(Node condition, Node known) {
    if (known.op == Op.CONSTANT || condition.op == Op.CONSTANT) {
      return condition;
    }
    List<Node> key = List.of(condition, known);
    Node result = simplified.get(key);
    if (result == null) {
      Node test = newer(top(condition), top(known));
      Node high = when(known, test, 1);
      Node low = when(known, test, 2);
      if (high.is(graph.never)) {
        result = given(when(condition, test, 2), low);
      } else if (low.is(graph.never)) {
        result = given(when(condition, test, 1), high);
      } else if (!top(condition).is(test)) {
        result = given(condition, or(high, low));
      } else {
        result =
            decide(
                test, given(when(condition, test, 1), high), given(when(condition, test, 2), low));
      }
      simplified.put(key, result);
    }
    return result;
  }

  private Node decide(Node test, Node ifTrue, Node ifFalse) {
    if (ifTrue.is(ifFalse)) {
      return ifTrue;
    } else if (ifTrue.is(graph.always) && ifFalse.is(graph.never)) {
      return test;
    }
    return graph.value(Op.DECIDE, TypeKind.BOOLEAN, null, List.of(test, ifTrue, ifFalse));
  }

  private static Node top(Node condition) {
    return condition.op == Op.DECIDE ? condition.input(0) : condition;
  }

  /** The two constants are the oldest nodes of a graph. */
  private static Node newer(Node a, Node b) {
    return a.id > b.id ? a : b;
  }

  /** What is left of {@code condition} when {@code test} is true (arm 1) or false (arm 2). */
  private Node when(Node condition, Node test, int arm) {
    if (condition.is(test)) {
      return arm == 1 ? graph.always : graph.never;
    }
    return top(condition).is(test) ? condition.input(arm) : condition;
  }
}
