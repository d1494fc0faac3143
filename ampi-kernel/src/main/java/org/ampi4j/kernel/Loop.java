package org.ampi4j.kernel;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A loop inside an iteration: {@code for (;;) { header; if (!condition) break; body; }}. */
final class Loop {
  final @Nullable Loop parent;
  final int depth;

  /** The value of each carried variable before the first trip. */
  final Map<Node, Node> initial = new LinkedHashMap<>();

  /** The value of each carried variable for the next trip, if it changes. */
  final Map<Node, Node> next = new LinkedHashMap<>();

  /** Checks alone: the header stores nothing. */
  final List<Node> header = new ArrayList<>();

  final List<Node> body = new ArrayList<>();
  Node condition;

  Loop(@Nullable Loop parent, Node condition) {
    this.parent = parent;
    this.depth = parent == null ? 1 : parent.depth + 1;
    this.condition = condition;
  }

  Node initial(Node carried) {
    return Objects.requireNonNull(initial.get(carried));
  }

  Node next(Node carried) {
    return next.getOrDefault(carried, carried);
  }

  /** Whether {@code node} is computed outside this loop, given that the loop can see it. */
  boolean isInvariant(Node node) {
    return node.scope == null || node.scope.depth < depth;
  }
}
