package org.ampi4j.kernel;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.ampi4j.kernel.Node.Op;

/** Turns a loop into one that stores the tangent beside each value. */
final class TangentLoop {
  private final Graph graph;
  private final Rules rules;
  private final Schedule schedule;
  private final Activity activity;
  private final Map<Node, Node> tangents = new HashMap<>();

  private TangentLoop(Graph graph, Schedule schedule, Activity activity) {
    this.graph = graph;
    this.rules = new Rules(graph);
    this.schedule = schedule;
    this.activity = activity;
  }

  static List<Node> of(Graph graph, Schedule primal, Activity activity) {
    List<Node> out = new ArrayList<>();
    new TangentLoop(graph, primal, activity).block(primal.block(null), new Copy(graph), out);
    return out;
  }

  private void block(List<Node> nodes, Copy values, List<Node> out) {
    for (Node node : nodes) {
      switch (node.op) {
        case PUT, ADD -> store(node, values, out);
        case PIN -> {
          out.add(values.statement(node));
          if (activity.has(node.input(0))) {
            out.add(graph.statement(values.target, Op.PIN, null, List.of(tangent(node.input(0)))));
          }
        }
        case TOUCH, CHECK, FAIL -> out.add(values.statement(node));
        case LOOP -> loop(node, values, out);
        default -> {
          if (activity.has(node) && node.op != Op.CARRIED) {
            tangents.put(node, differentiate(node, values));
          }
        }
      }
    }
  }

  private void store(Node store, Copy values, List<Node> out) {
    out.add(values.statement(store));
    // A passive value that overwrites an active cell clears its tangent.
    if (activity.has(store.input(1))
        || (store.op == Op.PUT && activity.after.get(store.slot().array()))) {
      out.add(
          graph.store(
              values.target,
              store.op,
              store.slot().tangent(),
              values.of(store.input(0)),
              tangent(store.input(1)),
              values.of(store.indices())));
    }
  }

  private void loop(Node statement, Copy values, List<Node> out) {
    Loop loop = statement.loop();
    Copy inner = values.replay(statement);
    List<Node> active = new ArrayList<>(schedule.carried(loop));
    active.removeIf(carried -> !activity.has(carried));
    for (Node carried : active) {
      tangents.put(carried, graph.carried(inner.loop(), tangent(loop.initial(carried))));
    }
    block(schedule.header(loop), inner, inner.loop().header);
    block(schedule.body(loop), inner, inner.loop().body);
    inner.close();
    for (Node carried : active) {
      inner.loop().next.put(tangent(carried), tangent(loop.next(carried)));
    }
    out.add(values.of(statement));
  }

  private Node differentiate(Node node, Copy values) {
    return switch (node.op) {
      case LOAD -> graph.load(node.slot().tangent(), values.of(node.indices()));
      case SELECT ->
          graph.select(values.of(node.input(0)), tangent(node.input(1)), tangent(node.input(2)));
      case FINAL -> graph.last(values.of(node.input(0)), tangent(node.detail(Node.class)));
      default -> {
        List<Node> arguments = values.of(node.inputs);
        Node sum = graph.zero;
        for (int k = 0; k < arguments.size(); k++) {
          if (activity.flows(node, k)) {
            Node term =
                rules.chain(
                    tangent(node.input(k)), node.primitive(), arguments, values.of(node), k);
            sum = sum.is(graph.zero) ? term : graph.apply("dadd", sum, term);
          }
        }
        yield sum;
      }
    };
  }

  private Node tangent(Node node) {
    return tangents.getOrDefault(node, graph.zero);
  }
}
