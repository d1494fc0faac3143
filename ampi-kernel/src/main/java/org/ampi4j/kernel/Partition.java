package org.ampi4j.kernel;

import java.lang.classfile.TypeKind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.ampi4j.kernel.Aliases.Region;
import org.ampi4j.kernel.Node.Op;

/**
 * Splits an iteration without inner loops into stages. Scalar and vector phases alternate, so that
 * one operation without a vector form does not hold back the rest. A phase is split further, since
 * the JIT stops inlining in a large method, and then allocates every vector.
 *
 * <p>A double has one stage as its home, and reaches later ones through a scratch row. Integers,
 * conditions and loads of cells that do not change are computed again wherever they are needed.
 */
final class Partition {
  /** What a stage may cost, in calls of the Vector API. */
  private static final int BUDGET = 220;

  private static final int ACCESS_COST = 2;
  private static final int SCALARS_PER_CALL = 4;

  private final Variant variant;
  private final Lanes lanes;
  private final Schedule schedule;
  private final boolean vectors;
  private final List<Section> sections = new ArrayList<>();
  private final Map<Node, Section> homes = new HashMap<>();

  /** For each node with a home, the nodes with homes that need it. */
  private final Map<Node, Set<Node>> users = new HashMap<>();

  Partition(Variant variant, Lanes lanes, Schedule schedule, boolean vectors) {
    this.variant = variant;
    this.lanes = lanes;
    this.schedule = schedule;
    this.vectors = vectors;
  }

  List<Section> sections() {
    findUsers();
    phases().forEach((phase, nodes) -> split(nodes, phase % 2 == 1));
    connect();
    return sections;
  }

  private boolean needsHome(Node node) {
    if (!node.varying || node.op == Op.PIN) {
      return false;
    }
    return switch (node.type) {
      case VOID -> true;
      case DOUBLE -> node.op != Op.LOAD || lanes.of(node) == null || variant.changes(node);
      case BOOLEAN -> vectors && !isVectorial(node);
      default -> false;
    };
  }

  private boolean isVectorial(Node node) {
    return vectors
        && switch (node.op) {
          case LOAD, RELOAD, PUT, ADD -> lanes.isVectorial(node);
          case INSIDE, PREVIOUS, CLIP -> true;
          default -> Lanewise.of(node) != null;
        };
  }

  /** The nodes that need a home, each in the earliest phase of its kind; odd ones are vectorial. */
  private Map<Integer, List<Node>> phases() {
    Map<Integer, List<Node>> phases = new TreeMap<>();
    Map<Node, Integer> earliest = new HashMap<>();
    Map<Region, Integer> lastAccess = new HashMap<>();
    for (Node node : schedule.block(null)) {
      int phase = 0;
      for (Node input : node.inputs) {
        phase = Math.max(phase, earliest.getOrDefault(input, 0));
      }
      if (node.isStore() || node.op == Op.RELOAD) {
        phase = Math.max(phase, lastAccess.getOrDefault(variant.aliases.region(node), 0));
      }
      if (needsHome(node)) {
        phase += (phase % 2 == 1) == isVectorial(node) ? 0 : 1;
        phases.computeIfAbsent(phase, _ -> new ArrayList<>()).add(node);
      }
      if (node.isStore() || node.isLoad()) {
        lastAccess.merge(variant.aliases.region(node), phase, Math::max);
      }
      earliest.put(node, phase);
    }
    return phases;
  }

  /** Splits a phase into the fewest stages that keep to the budget, of about equal cost. */
  private void split(List<Node> nodes, boolean vectorial) {
    int whole = cost(section(nodes, vectorial));
    int share = Math.min(BUDGET, whole / Math.ceilDiv(whole, BUDGET) + BUDGET / 4);
    for (int first = 0, end; first < nodes.size(); first = end) {
      end = whole <= BUDGET ? nodes.size() : first + 1;
      for (int step = Integer.highestOneBit(nodes.size()); step > 0; step /= 2) {
        if (end + step <= nodes.size()
            && cost(section(nodes.subList(first, end + step), vectorial)) <= share) {
          end += step;
        }
      }
      Section section = section(nodes.subList(first, end), vectorial);
      if (vectorial) {
        storesLast(section).forEach(section.nodes::addLast);
      }
      nodes.subList(first, end).forEach(node -> homes.put(node, section));
      sections.add(section);
    }
  }

  /** A stage of these nodes and of what they need. Its imports and exports have no rows yet. */
  private Section section(List<Node> own, boolean vectorial) {
    Section section = new Section(schedule, List.of(), vectorial);
    for (Node node : own) {
      include(section, section.operands(node, lanes));
      section.nodes.add(node);
    }

    Set<Node> inside = new HashSet<>(own);
    for (Node node : own) {
      if (!inside.containsAll(users.getOrDefault(node, Set.of()))) {
        section.exports.put(node, Lane.scratch(0));
      }
    }
    return section;
  }

  /**
   * Puts off stores until something reloads their region. A processor holds back a load whose
   * address ends in the same twelve bits as that of a recent store, even in another array.
   */
  private List<Node> storesLast(Section section) {
    List<Node> order = new ArrayList<>();
    List<Node> stores = new ArrayList<>();
    for (Node node : section.nodes) {
      if (node.op == Op.RELOAD
          && stores.stream()
              .map(variant.aliases::region)
              .anyMatch(variant.aliases.region(node)::equals)) {
        order.addAll(stores);
        stores.clear();
      }
      (node.isStore() ? stores : order).add(node);
    }
    order.addAll(stores);
    return order;
  }

  private void include(Section section, List<Node> nodes) {
    for (Node node : nodes) {
      if (!section.nodes.contains(node)) {
        if (needsHome(node)) {
          section.imports.put(node, Lane.scratch(0));
        } else {
          include(section, section.operands(node, lanes));
        }
        section.nodes.add(node);
      }
    }
  }

  private void findUsers() {
    for (Node user : schedule.block(null)) {
      if (needsHome(user)) {
        Section needs = new Section(schedule, List.of(), false);
        include(needs, needs.operands(user, lanes));
        needs
            .imports
            .keySet()
            .forEach(used -> users.computeIfAbsent(used, _ -> new HashSet<>()).add(user));
      }
    }
  }

  private int cost(Section section) {
    int cost = 1 + ACCESS_COST * section.exports.size();
    int scalars = 0;
    for (Node node : section.nodes) {
      if (section.imports.containsKey(node) || node.isLoad()) {
        cost += ACCESS_COST;
      } else if (node.isStore()) {
        cost +=
            node.op == Op.PUT && node.input(0).op == Op.CONSTANT
                ? ACCESS_COST
                : 2 * ACCESS_COST + 1;
      } else if (section.vectorial
          && (node.type == TypeKind.DOUBLE || node.type == TypeKind.BOOLEAN)) {
        cost += (node.op == Op.APPLY || node.op == Op.SELECT) ? 1 : 2;
      } else {
        scalars += node.isCheck() ? SCALARS_PER_CALL : 1;
      }
    }
    return cost + scalars / SCALARS_PER_CALL;
  }

  /** Gives each export a scratch row, which is free again after the last stage that imports it. */
  private void connect() {
    Map<Node, Section> lastUse = new HashMap<>();
    sections.forEach(
        section -> section.imports.keySet().forEach(node -> lastUse.put(node, section)));
    Deque<Lane> free = new ArrayDeque<>();
    for (Section section : sections) {
      section.imports.replaceAll(
          (node, _) ->
              Objects.requireNonNull(Objects.requireNonNull(homes.get(node)).exports.get(node)));
      section.exports.replaceAll((_, _) -> free.isEmpty() ? lanes.scratchRow() : free.pop());
      section.imports.forEach(
          (node, row) -> {
            if (section.equals(lastUse.get(node))) {
              free.push(row);
            }
          });
    }
  }
}
