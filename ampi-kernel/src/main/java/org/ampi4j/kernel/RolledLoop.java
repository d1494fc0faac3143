package org.ampi4j.kernel;

import java.lang.classfile.TypeKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.ampi4j.kernel.Node.Op;
import org.jspecify.annotations.Nullable;

/**
 * Traces one trip of a loop that is not unrolled. The test at its top becomes the loop's condition.
 * Any other way out sets a carried variable to its target, which ends the loop at the next test.
 */
final class RolledLoop {
  private static final int RUNNING = -1;

  private final Tracer tracer;
  private final Graph graph;
  private final Walk walk;
  private final int header;
  private final int end;
  private final Loop loop;
  private @Nullable Node[] start = new Node[0];
  private int testTarget = RUNNING;

  RolledLoop(Tracer tracer, Walk walk, int header) {
    this.tracer = tracer;
    this.graph = tracer.graph;
    this.walk = walk;
    this.header = header;
    this.end = walk.code.loopEnd(header);
    this.loop = new Loop(tracer.scope, graph.always);
  }

  /** The paths that leave the loop, by target. */
  NavigableMap<Integer, State> trace(State entry) {
    BitSet assigned = walk.code.assignedIn(header);
    State state = entry.fork(graph.always);
    for (int slot = assigned.nextSetBit(0); slot >= 0; slot = assigned.nextSetBit(slot + 1)) {
      Node value = entry.locals[slot];
      state.locals[slot] =
          value != null && State.isNumber(value) ? graph.carried(loop, value) : null;
    }
    start = state.locals.clone();

    tracer.operands.forgetStores();
    List<Node> outside = tracer.enter(loop, loop.body);
    NavigableMap<Integer, State> exits = walk.region(header, end, state, true, this);
    tracer.enter(loop.parent, outside);

    State again = exits.remove(header);
    State after = entry.fork(entry.taken);
    Node statement = graph.statement(loop.parent, Op.LOOP, loop, List.of());
    for (int slot = assigned.nextSetBit(0); slot >= 0; slot = assigned.nextSetBit(slot + 1)) {
      Node carried = carry(slot, again, exits);
      after.locals[slot] = carried == null ? null : graph.last(statement, carried);
    }
    Node running = entry.taken;
    NavigableMap<Integer, State> paths = new TreeMap<>();
    if (!exits.isEmpty()) {
      Node target = graph.carried(loop, graph.constant(RUNNING));
      running = graph.logic.and(running, graph.apply("ieq", target, graph.constant(RUNNING)));
      for (Map.Entry<Integer, State> exit : exits.entrySet()) {
        requirePlain(exit.getValue(), entry);
        Node label = graph.constant(exit.getKey());
        loop.next.put(target, graph.select(exit.getValue().taken, label, loop.next(target)));
        Node here =
            testTarget == RUNNING && exit.getKey().equals(exits.lastKey())
                ? graph.always
                : graph.apply("ieq", graph.last(statement, target), label);
        walk.join(paths, exit.getKey(), after.fork(graph.logic.and(after.taken, here)));
        after.taken = graph.logic.and(after.taken, graph.logic.not(here));
      }
    }
    if (testTarget != RUNNING) {
      walk.join(paths, testTarget, after);
    }
    guard(running);
    outside.add(statement);
    return paths;
  }

  /** Takes a branch out of the loop as its condition, if the trip has changed nothing yet. */
  void adoptTest(NavigableMap<Integer, State> next) {
    if (testTarget != RUNNING || next.size() != 2 || !onlyChecks(loop.body)) {
      return;
    }
    int out = next.firstKey() < header ? next.firstKey() : next.lastKey();
    int in = next.firstKey() < header ? next.lastKey() : next.firstKey();
    State stay = Objects.requireNonNull(next.get(in));
    State leave = Objects.requireNonNull(next.get(out));
    if ((out < header || out > end)
        && in > header
        && in <= end
        && Arrays.equals(leave.locals, start)
        && graph.logic.or(stay.taken, leave.taken).is(graph.always)) {
      testTarget = out;
      next.remove(out);
      loop.condition = stay.taken;
      stay.taken = graph.always;
      loop.header.addAll(loop.body);
      loop.body.clear();
    }
  }

  private static boolean onlyChecks(List<Node> statements) {
    return statements.stream().noneMatch(node -> node.isStore() || node.op == Op.LOOP);
  }

  /** The variable that holds a local after the loop, if code there can read the local. */
  private @Nullable Node carry(int slot, @Nullable State again, Map<Integer, State> exits) {
    Node carried = start[slot];
    Node next = again == null ? null : again.locals[slot];
    if (carried != null && next != null && next.type == carried.type) {
      loop.next.put(carried, next);
    }
    for (State exit : exits.values()) {
      Node value = exit.locals[slot];
      if (value == null || value.type == TypeKind.REFERENCE) {
        continue;
      }
      if (carried == null || carried.type != value.type) {
        carried = graph.carried(loop, graph.initial(value.type));
      }
      loop.next.put(carried, graph.select(exit.taken, value, loop.next(carried)));
    }
    return carried;
  }

  private static void requirePlain(State exit, State entry) {
    if (!exit.stack.equals(entry.stack) && !exit.stack.isEmpty()) {
      throw new Refusal("a yield from inside a loop", "Move the loop into a method of its own.");
    }
  }

  /**
   * The trip was traced as if it always ran; the header and the test also come before the first.
   */
  private void guard(Node running) {
    loop.condition = graph.logic.and(running, loop.condition);
    loop.header.replaceAll(
        check -> {
          if (check.op == Op.PIN) {
            return check;
          }
          List<Node> inputs = new ArrayList<>(check.inputs);
          inputs.set(0, graph.logic.and(running, check.input(0)));
          return graph.statement(loop, check.op, check.detail(), inputs);
        });
  }
}
