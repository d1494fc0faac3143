package org.ampi4j.kernel;

import java.lang.classfile.TypeKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The locals, stack and fresh objects of the iterations that have come along one path. */
final class State {
  /** A field or element of an object that the body made. */
  record Member(Node object, Object name) {}

  /** Which iterations come this way. */
  Node taken;

  final @Nullable Node[] locals;
  final List<Node> stack;
  Map<Member, Node> heap;

  State(Node taken, int locals, Map<Member, Node> heap) {
    this(taken, new Node[locals], new ArrayList<>(), heap);
  }

  private State(Node taken, @Nullable Node[] locals, List<Node> stack, Map<Member, Node> heap) {
    this.taken = taken;
    this.locals = locals;
    this.stack = stack;
    this.heap = heap;
  }

  State fork(Node condition) {
    return new State(condition, locals.clone(), new ArrayList<>(stack), new HashMap<>(heap));
  }

  void push(Node value) {
    stack.add(value);
  }

  Node pop() {
    return stack.removeLast();
  }

  /** The top {@code count} values, the deepest first. */
  List<Node> pop(int count) {
    List<Node> top = stack.subList(stack.size() - count, stack.size());
    List<Node> values = new ArrayList<>(top);
    top.clear();
    return values;
  }

  /** The values that fill the top {@code words} words of the JVM's stack. */
  List<Node> popWords(int words) {
    int count = 0;
    for (int left = words; left > 0; count++) {
      left -= stack.get(stack.size() - 1 - count).type.slotSize();
    }
    return pop(count);
  }

  /** Joins another path to this one: what differs becomes a selection. */
  State join(State other, Graph graph) {
    Node either = graph.logic.or(taken, other.taken);
    Node mine = graph.logic.given(taken, either);
    for (int slot = 0; slot < locals.length; slot++) {
      Node a = locals[slot];
      Node b = other.locals[slot];
      // The verifier lets no code read a local that the paths disagree about.
      locals[slot] = a == null || b == null || a.type != b.type ? null : graph.select(mine, a, b);
    }
    for (int depth = 0; depth < stack.size(); depth++) {
      stack.set(depth, graph.select(mine, stack.get(depth), other.stack.get(depth)));
    }
    other.heap.forEach((member, b) -> heap.merge(member, b, (a, _) -> graph.select(mine, a, b)));
    taken = either;
    return this;
  }

  static boolean isNumber(@Nullable Node value) {
    return value != null && value.type != TypeKind.REFERENCE;
  }
}
