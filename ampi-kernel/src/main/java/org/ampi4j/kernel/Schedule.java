package org.ampi4j.kernel;

import java.lang.classfile.TypeKind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.ampi4j.kernel.Node.Op;
import org.jspecify.annotations.Nullable;

/**
 * The live nodes of a list of statements in an order of evaluation. Statements keep their order; a
 * value comes just before its first use, outside every loop that it does not depend on.
 */
final class Schedule {
  private final Set<Node> live = new HashSet<>();
  private final Set<Node> placed = new LinkedHashSet<>();
  private final Map<@Nullable Loop, List<Node>> blocks = new HashMap<>();
  private final Map<Loop, Integer> headerSizes = new HashMap<>();

  Schedule(List<Node> statements) {
    this(statements, _ -> true);
  }

  /** A schedule of the wanted statements alone, with the loops around them. */
  Schedule(List<Node> statements, Predicate<Node> wanted) {
    Deque<Node> work = new ArrayDeque<>();
    addEffects(statements, wanted, work);
    while (!work.isEmpty()) {
      mark(work.pop(), work);
    }
    placeLive(statements);
  }

  /** The nodes computed in a loop, or outside all loops. */
  List<Node> block(@Nullable Loop loop) {
    return blocks.getOrDefault(loop, List.of());
  }

  /** The nodes of a loop's block that come before the test of its condition. */
  List<Node> header(Loop loop) {
    return block(loop).subList(0, headerSizes.getOrDefault(loop, 0));
  }

  /** Those that come after it. */
  List<Node> body(Loop loop) {
    return block(loop).subList(header(loop).size(), block(loop).size());
  }

  Set<Node> all() {
    return placed;
  }

  List<Node> carried(Loop loop) {
    List<Node> carried = new ArrayList<>(loop.initial.keySet());
    carried.retainAll(live);
    return carried;
  }

  private static void addEffects(List<Node> statements, Predicate<Node> wanted, Deque<Node> work) {
    for (Node statement : statements) {
      if (statement.op == Op.LOOP) {
        int before = work.size();
        addEffects(statement.loop().header, wanted, work);
        addEffects(statement.loop().body, wanted, work);
        if (work.size() > before) {
          work.push(statement);
        }
      } else if (statement.type == TypeKind.VOID
          && statement.op != Op.KEEP
          && wanted.test(statement)) {
        work.push(statement);
      }
    }
  }

  private void mark(Node node, Deque<Node> work) {
    if (!live.add(node)) {
      return;
    }
    work.addAll(node.inputs);
    switch (node.op) {
      case LOOP -> work.push(node.loop().condition);
      case FINAL, KEPT -> work.push(node.detail(Node.class));
      case CARRIED -> {
        Loop loop = Objects.requireNonNull(node.scope);
        work.push(loop.initial(node));
        work.push(loop.next(node));
      }
      default -> {}
    }
  }

  private void placeLive(List<Node> statements) {
    for (Node statement : statements) {
      if (live.contains(statement)) {
        place(statement);
      }
    }
  }

  private void place(Node node) {
    if (placed.contains(node)) {
      return;
    }
    for (Node input : node.inputs) {
      place(input);
    }
    if (node.op == Op.LOOP) {
      Loop loop = node.loop();
      for (Node carried : carried(loop)) {
        place(loop.initial(carried));
        place(carried);
      }
      placeLive(loop.header);
      place(loop.condition);
      headerSizes.put(loop, block(loop).size());
      placeLive(loop.body);
      for (Node carried : carried(loop)) {
        place(loop.next(carried));
      }
    }
    placed.add(node);
    blocks.computeIfAbsent(node.scope, _ -> new ArrayList<>()).add(node);
  }
}
