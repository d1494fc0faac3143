package org.ampi4j.kernel;

import java.lang.classfile.TypeKind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.ampi4j.kernel.Node.Op;

/**
 * Turns a loop into its adjoint. An iteration takes the adjoints of what it stored, computes again
 * the values that the partials need, and adds into the adjoints of what it loaded. Iterations are
 * independent, so their order does not matter.
 */
final class AdjointLoop {
  /**
   * An adjoint that is {@code value} where {@code taken} holds and 0 elsewhere. The condition
   * travels beside the value, so that the partials of an untaken arm never reach a sum.
   */
  private record Share(Node taken, Node value) {
    int depth() {
      return Math.max(taken.depth, value.depth);
    }
  }

  private final Graph graph;
  private final Rules rules;
  private final Schedule schedule;
  private final Activity activity;
  private final BitSet entangled;
  private final boolean secondOrder;

  /** The adjoints collected so far in the block that is being reversed. */
  private Map<Node, List<Share>> shares = new LinkedHashMap<>();

  /**
   * @param entangled the arrays whose adjoint may change while the loop reads it
   * @param secondOrder whether the loop is a tangent loop
   */
  AdjointLoop(
      Graph graph, Schedule schedule, Activity activity, BitSet entangled, boolean secondOrder) {
    this.graph = graph;
    this.rules = new Rules(graph);
    this.schedule = schedule;
    this.activity = activity;
    this.entangled = entangled;
    this.secondOrder = secondOrder;
  }

  List<Node> statements() {
    List<Node> out = new ArrayList<>();
    block(schedule.block(null), new Copy(graph), out);
    if (!storesAreApart()) {
      return out;
    }
    List<Node> rival = byPartials();
    return cost(rival) < cost(out) ? rival : out;
  }

  /**
   * Whether the adjoints of different stores meet only at loads, and there is no inner loop.
   * Adjoints that meet earlier must be summed there: they may cancel ahead of a steep slope, as
   * those of a flux from one field to another do.
   */
  private boolean storesAreApart() {
    Map<Node, Node> stores = new HashMap<>();
    for (Node node : schedule.block(null).reversed()) {
      if (node.op == Op.LOOP) {
        return false;
      }
      Node store = node.isStore() ? node : stores.get(node);
      if (store == null) {
        continue;
      }
      for (Node input : node.inputs) {
        boolean carries = activity.has(input) && input.op != Op.LOAD;
        if (carries && !stores.computeIfAbsent(input, _ -> store).is(store)) {
          return false;
        }
      }
    }
    return true;
  }

  /**
   * Works out the partials of each store first, and then multiplies them by its adjoint. That is
   * shorter where stores have partials in common, as fields have that one velocity carries.
   */
  private List<Node> byPartials() {
    Copy values = new Copy(graph);
    List<Node> out = new ArrayList<>();
    Map<Node, Share> totals = new LinkedHashMap<>();
    List<Node> nodes = schedule.block(null).reversed();
    for (Node store : nodes.stream().filter(node -> node.isStore() && isActive(node)).toList()) {
      Node adjoint = adjoint(store, values, out);
      give(store.input(1), values.of(store.input(0)), graph.one);
      for (Node node : nodes) {
        if (shares.containsKey(node) && node.op == Op.LOAD) {
          Share partial = take(node);
          totals.merge(
              node, new Share(partial.taken, rules.scale(adjoint, partial.value)), this::sum);
        } else if (shares.containsKey(node)) {
          pass(node, take(node), values);
        }
      }
    }
    totals.forEach((load, share) -> out.add(addition(load, share, values)));
    return out;
  }

  /** About how many instructions a vector takes. */
  private static int cost(List<Node> statements) {
    int scale = Vectors.MASKS_SUMS ? 1 : 2;
    return new Schedule(statements)
        .all().stream()
            .filter(node -> node.varying)
            .mapToInt(node -> node.applies("scale") ? scale : 1)
            .sum();
  }

  private void block(List<Node> nodes, Copy values, List<Node> out) {
    List<Node> additions = new ArrayList<>();
    for (Node node : nodes.reversed()) {
      if (node.isStore()) {
        if (isActive(node)) {
          give(node.input(1), values.of(node.input(0)), adjoint(node, values, out));
        }
      } else if (node.op == Op.LOOP) {
        loop(node, values, out);
      } else if (node.op != Op.CARRIED && node.op != Op.FINAL && shares.containsKey(node)) {
        Share share = take(node);
        if (node.op == Op.LOAD) {
          additions.add(addition(node, share, values));
        } else {
          pass(node, share, values);
        }
      }
    }
    // After every store's adjoint, since a cell may be loaded and then overwritten.
    out.addAll(additions);
  }

  private Node addition(Node load, Share share, Copy values) {
    Slot slot = load.slot().adjoint(secondOrder);
    return graph.store(
        values.target, Op.ADD, slot, graph.always, plain(share), values.of(load.inputs));
  }

  private boolean isActive(Node store) {
    return activity.after.get(store.slot().array());
  }

  /** The adjoint of what a store wrote. The statements that take it go to {@code out}. */
  private Node adjoint(Node store, Copy values, List<Node> out) {
    int array = store.slot().array();
    Slot slot = store.slot().adjoint(secondOrder);
    Node taken = values.of(store.input(0));
    List<Node> indices = values.of(store.indices());
    Node adjoint;
    if (store.op == Op.ADD && !entangled.get(array)) {
      adjoint = graph.load(slot, indices);
    } else {
      adjoint = graph.unique(values.target, Op.RELOAD, TypeKind.DOUBLE, slot, indices);
      out.add(adjoint);
    }
    if (store.op == Op.PUT) {
      out.add(graph.store(values.target, Op.PUT, slot, taken, graph.zero, indices));
    }
    return graph.clip(adjoint, 0);
  }

  private void pass(Node node, Share share, Copy values) {
    if (node.op == Op.SELECT) {
      Node condition = values.of(node.input(0));
      give(node.input(1), graph.logic.and(share.taken, condition), share.value);
      give(node.input(2), graph.logic.and(share.taken, graph.logic.not(condition)), share.value);
      return;
    }
    List<Node> arguments = values.of(node.inputs);
    for (int k = 0; k < arguments.size(); k++) {
      if (activity.flows(node, k)) {
        Node term = rules.chain(share.value, node.primitive(), arguments, values.of(node), k);
        give(node.input(k), share.taken, term);
      }
    }
  }

  private void give(Node node, Node taken, Node value) {
    if (!activity.has(node) || taken.is(graph.never)) {
      return;
    }
    if (value.op == Op.SELECT && (value.input(1).is(graph.zero) || value.input(2).is(graph.zero))) {
      boolean first = value.input(2).is(graph.zero);
      Node condition = first ? value.input(0) : graph.logic.not(value.input(0));
      give(node, graph.logic.and(taken, condition), value.input(first ? 1 : 2));
      return;
    }
    shares.computeIfAbsent(node, _ -> new ArrayList<>()).add(new Share(taken, value));
  }

  /**
   * The simplest terms come first: they are ready sooner, and other sums may start with them too.
   */
  private Share sum(List<Share> terms) {
    return terms.stream()
        .sorted(Comparator.comparingInt(Share::depth))
        .reduce(this::sum)
        .orElseThrow();
  }

  private Share sum(Share a, Share b) {
    Node either = graph.logic.or(a.taken, b.taken);
    Node first = graph.logic.given(a.taken, either);
    if (graph.logic.and(a.taken, b.taken).is(graph.never)) {
      return new Share(either, graph.select(first, a.value, b.value));
    }
    Node second = graph.logic.given(b.taken, either);
    if (!Vectors.MASKS_SUMS) {
      // The blend is then shared by all sums that take the term, and does not lengthen their
      // chains.
      return new Share(
          either, graph.apply("dadd", masked(first, a.value), masked(second, b.value)));
    }
    return new Share(
        either,
        second.is(graph.always)
            ? graph.addIf(b.value, a.value, first)
            : graph.addIf(masked(first, a.value), b.value, second));
  }

  private Node masked(Node taken, Node value) {
    return value.applies("dneg")
        ? graph.apply("dneg", masked(taken, value.input(0)))
        : graph.select(taken, value, graph.zero);
  }

  private Node plain(Share share) {
    return masked(share.taken, share.value);
  }

  private Share take(Node node) {
    List<Share> terms = shares.remove(node);
    return terms == null ? new Share(graph.never, graph.zero) : sum(terms);
  }

  /** Runs the trips backwards, with the variables that each trip started from. */
  private void loop(Node statement, Copy values, List<Node> out) {
    Loop loop = statement.loop();
    Copy inner = values.enter(loop);
    Loop reverse = inner.loop();
    countDown(statement, values, inner);

    Map<Node, Share> variables = new LinkedHashMap<>();
    for (Node carried : schedule.carried(loop)) {
      if (activity.has(carried)) {
        variables.put(carried, carry(reverse, take(graph.last(statement, carried))));
      }
    }
    Map<Node, List<Share>> outer = shares;
    shares = new LinkedHashMap<>();
    variables.forEach((carried, share) -> give(loop.next(carried), share.taken, share.value));
    block(schedule.block(loop), inner, reverse.body);

    List<Map.Entry<Node, Share>> results = new ArrayList<>();
    variables.forEach(
        (carried, share) -> {
          advance(reverse, share, take(carried));
          results.add(Map.entry(loop.initial(carried), share));
        });
    // What is left belongs to values from outside the loop, and is summed over the trips.
    shares.forEach(
        (invariant, terms) -> {
          Share share = sum(terms);
          Share total = carry(reverse, new Share(graph.never, graph.zero));
          Node value = graph.apply("dadd", total.value, plain(share));
          advance(reverse, total, new Share(graph.logic.or(total.taken, share.taken), value));
          results.add(Map.entry(invariant, total));
        });
    shares = outer;
    Node reversed = graph.statement(values.target, Op.LOOP, reverse, List.of());
    out.add(reversed);
    for (Map.Entry<Node, Share> result : results) {
      Share share = result.getValue();
      give(result.getKey(), graph.last(reversed, share.taken), graph.last(reversed, share.value));
    }
  }

  private Share carry(Loop loop, Share initial) {
    return new Share(graph.carried(loop, initial.taken), graph.carried(loop, initial.value));
  }

  private static void advance(Loop loop, Share carried, Share next) {
    loop.next.put(carried.taken, next.taken);
    loop.next.put(carried.value, next.value);
  }

  /**
   * Makes the reverse loop count its trips down. Counters are computed from the trip; other
   * variables are kept by a replay of the loop, which is dead code unless a partial needs them.
   */
  private void countDown(Node statement, Copy values, Copy inner) {
    Loop loop = statement.loop();
    Copy replay = values.replay(statement).close();
    Node forward = values.of(statement);
    Node count = graph.carried(replay.loop(), graph.constant(0));
    replay.loop().next.put(count, graph.apply("iadd", count, graph.constant(1)));

    Node test = loop.condition;
    boolean counted =
        test.applies("ilt") && step(loop, test.input(0)) == 1 && loop.isInvariant(test.input(1));
    Node start = counted ? values.of(loop.initial(test.input(0))) : graph.constant(0);
    Node end = counted ? values.of(test.input(1)) : graph.last(forward, count);
    Node above = graph.carried(inner.loop(), end);
    Node counter = graph.apply("iadd", above, graph.constant(-1));
    Node trip = graph.apply("isub", counter, start);
    inner.loop().condition = graph.apply("ilt", start, above);
    inner.loop().next.put(above, counter);

    for (Node carried : loop.initial.keySet()) {
      int step = step(loop, carried);
      if (counted && carried.is(test.input(0))) {
        inner.define(carried, counter);
      } else if (step != 0) {
        Node distance = graph.apply("imul", trip, graph.constant(step));
        inner.define(carried, graph.apply("iadd", values.of(loop.initial(carried)), distance));
      } else {
        Node keep =
            graph.statement(replay.loop(), Op.KEEP, null, List.of(count, replay.of(carried)));
        replay.loop().body.add(keep);
        inner.define(carried, graph.value(Op.KEPT, carried.type, keep, List.of(forward, trip)));
      }
    }
  }

  /** The constant that each trip adds to a variable of the loop, or 0 if there is none. */
  private static int step(Loop loop, Node variable) {
    Node next = loop.next(variable);
    boolean counts =
        loop.initial.containsKey(variable)
            && next.applies("iadd")
            && next.input(0).is(variable)
            && next.input(1).op == Op.CONSTANT;
    return counts ? next.input(1).number() : 0;
  }
}
