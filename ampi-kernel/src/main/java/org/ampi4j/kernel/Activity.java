package org.ampi4j.kernel;

import java.lang.classfile.TypeKind;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;

/** Which nodes and arrays have a derivative, given the arrays that have one before the kernel. */
final class Activity {
  private final Set<Node> nodes = new HashSet<>();
  private final BitSet before;
  final BitSet after;

  Activity(Schedule schedule, BitSet before, Aliases aliases) {
    this.before = before;
    this.after = (BitSet) before.clone();
    for (int known = -1; known != nodes.size(); ) {
      known = nodes.size();
      for (Node node : schedule.all()) {
        if (node.type == TypeKind.DOUBLE && becomesActive(node)) {
          nodes.add(node);
        } else if (node.isStore() && has(node.input(1))) {
          after.or(aliases.of(node.slot().array()));
        }
      }
    }
  }

  boolean has(Node node) {
    return nodes.contains(node);
  }

  /** Whether a derivative flows into {@code apply} through one argument. */
  boolean flows(Node apply, int argument) {
    return has(apply.input(argument)) && Rules.slopes(apply, argument);
  }

  private boolean becomesActive(Node node) {
    return switch (node.op) {
      case LOAD -> before.get(node.slot().array());
      case SELECT -> has(node.input(1)) || has(node.input(2));
      case FINAL -> has(node.detail(Node.class));
      case CARRIED -> {
        Loop loop = Objects.requireNonNull(node.scope);
        yield has(loop.initial(node)) || has(loop.next(node));
      }
      case APPLY -> {
        boolean any = false;
        for (int argument = 0; argument < node.inputs.size(); argument++) {
          any |= flows(node, argument);
        }
        yield any;
      }
      default -> false;
    };
  }
}
