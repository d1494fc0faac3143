package org.ampi4j.kernel;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.ampi4j.kernel.Node.Op;

/**
 * Cuts a large scalar stage into methods, since HotSpot compiles none of over 8000 bytes. Loops and
 * their variables stay in {@code run}, which calls the parts for all that lies between them. A
 * value passes from one method to another through a field. A stage that fits has no parts.
 */
final class Parts {
  /** What {@link #numberOf} gives for a node of {@code run}. */
  static final int NONE = -1;

  /** The weight that fits in a method. A unit is at most 30 bytes of code. */
  static final int CAPACITY = 256;

  final List<List<Node>> all = new ArrayList<>();

  /** The values that need a field. */
  final Set<Node> shared = new LinkedHashSet<>();

  /** That of the whole stage. */
  final int weight;

  private final Section section;
  private final Map<Node, Integer> numbers = new HashMap<>();

  /** {@code results} are the values that {@code run} needs besides those of its loops. */
  Parts(Section section, List<Node> results) {
    this.section = section;
    weight = weight(section.nodes);
    if (weight > CAPACITY) {
      cut(section.fixed());
      cut(section.varying());
      section.nodes.forEach(this::shareOperands);
      results.forEach(result -> share(result, NONE));
    }
  }

  int numberOf(Node node) {
    return numbers.getOrDefault(node, NONE);
  }

  private int weight(Collection<Node> nodes) {
    return nodes.stream().mapToInt(this::weight).sum();
  }

  private int weight(Node node) {
    return switch (node.op) {
      case LOOP -> 1 + weight(section.schedule.block(node.loop()));
      case LOAD, RELOAD, PUT, ADD, TOUCH -> 1 + 2 * node.indices().size();
      default -> section.imports.containsKey(node) || section.exports.containsKey(node) ? 2 : 1;
    };
  }

  private void cut(List<Node> nodes) {
    int room = 0;
    for (Node node : nodes) {
      if (node.op == Op.LOOP) {
        cut(section.schedule.header(node.loop()));
        cut(section.schedule.body(node.loop()));
        room = 0;
      } else if (node.op != Op.CARRIED && node.op != Op.CONSTANT) {
        if (weight(node) > room) {
          all.add(new ArrayList<>());
          room = CAPACITY * 3 / 4; // Fields take more code than locals.
        }
        room -= weight(node);
        all.getLast().add(node);
        numbers.put(node, all.size() - 1);
      }
    }
  }

  private void shareOperands(Node node) {
    if (node.op == Op.LOOP) {
      Loop loop = node.loop();
      share(loop.condition, NONE);
      for (Node variable : section.schedule.carried(loop)) {
        share(loop.initial(variable), NONE);
        share(loop.next(variable), NONE);
      }
      section.schedule.block(loop).forEach(this::shareOperands);
    } else if (node.op == Op.FINAL) {
      share(node.detail(Node.class), numberOf(node));
    } else {
      node.inputs.forEach(input -> share(input, numberOf(node)));
    }
  }

  private void share(Node value, int user) {
    if (value.op != Op.CONSTANT && value.op != Op.LOOP && numberOf(value) != user) {
      shared.add(value);
    }
  }
}
