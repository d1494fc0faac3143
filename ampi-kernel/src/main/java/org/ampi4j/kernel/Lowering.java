package org.ampi4j.kernel;

import java.lang.classfile.TypeKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.ampi4j.kernel.Node.Op;
import org.ampi4j.kernel.Program.Reduction;

/**
 * Turns a variant into a program. Vectors run past the end of a piece, so their stores are masked.
 * Additions that would collide within a vector are rearranged: those to one cell are summed from a
 * scratch row, and those to neighbours in a row are gathered.
 */
final class Lowering {
  private final Variant variant;
  private final Graph graph;
  private final Addressing addressing;
  private final Schedule schedule;
  private final Lanes lanes;
  private final Node inside;
  private final List<Reduction> reductions = new ArrayList<>();

  /** What takes the place of a store; nothing, if another one's replacement includes it. */
  private final Map<Node, List<Node>> replacements = new HashMap<>();

  Lowering(Variant variant, Addressing addressing) {
    this.variant = variant;
    this.graph = variant.trace.graph;
    this.addressing = addressing;
    this.schedule = new Schedule(variant.statements, this::isNeeded);
    this.lanes = new Lanes(variant.trace, addressing, schedule);
    this.inside = graph.unique(null, Op.INSIDE, TypeKind.BOOLEAN, null, List.of());
  }

  private boolean isNeeded(Node statement) {
    return switch (statement.op) {
      case PIN -> variant.changes(statement.input(0));
      case TOUCH -> inspects() || !addressing.safe().get(statement.detail(Access.class).number);
      default -> variant.performs(statement);
    };
  }

  private boolean inspects() {
    return variant.sweep == Sweep.INSPECTION;
  }

  Program program() {
    List<Section> sections;
    if (isIndivisible()) {
      sections = List.of(new Section(schedule, schedule.block(null), false));
    } else if (vectorsPay()) {
      sections =
          new Partition(variant, lanes, new Schedule(vectorStatements(), this::isNeeded), true)
              .sections();
    } else {
      sections = new Partition(variant, lanes, schedule, false).sections();
    }
    List<Stage> stages = new ArrayList<>();
    for (Section section : sections) {
      if (section.vectorial) {
        section.nodes.forEach(lanes::broadcastIfUniform);
        stages.add(new TieredStage(section, lanes));
      } else {
        stages.add(ScalarEmitter.stage(section, lanes, inspects()));
      }
    }
    return new Program(lanes, ScalarEmitter.uniforms(schedule, lanes), stages, reductions);
  }

  /**
   * Inner loops stay whole, and a load that is made once for a piece must come before all stores.
   */
  private boolean isIndivisible() {
    return schedule.all().stream()
        .anyMatch(
            node ->
                node.op == Op.LOOP
                    || (node.op == Op.LOAD && !node.varying && variant.changes(node)));
  }

  /** Each cell that is fetched or stored by itself passes through scratch, which costs as well. */
  private boolean vectorsPay() {
    int gain = 0;
    for (Node node : schedule.all()) {
      if (node.isLoad() || node.isStore()) {
        gain += lanes.isVectorial(node) ? 1 : isReduction(node) ? 4 : node.varying ? -2 : 0;
      } else if (node.varying && node.type == TypeKind.DOUBLE && Lanewise.of(node) != null) {
        gain++;
      }
    }
    return gain > 0 && !inspects();
  }

  /** Whether an addition may be made later, as only other additions follow it in its region. */
  private boolean isDeferrable(Node node) {
    List<Node> accesses = Objects.requireNonNull(variant.changed.get(variant.aliases.region(node)));
    return accesses.stream()
        .dropWhile(other -> !other.is(node))
        .allMatch(other -> other.op == Op.ADD);
  }

  private boolean isReduction(Node node) {
    return node.op == Op.ADD
        && lanes.isSafe(node)
        && node.indices().stream().noneMatch(index -> index.varying)
        && isDeferrable(node);
  }

  private List<Node> vectorStatements() {
    Map<List<Object>, List<Node>> rows = new LinkedHashMap<>();
    for (Node node : schedule.all()) {
      if (isReduction(node)) {
        reduce(node);
      } else if (node.isStore() && lanes.isVectorial(node)) {
        replace(node, node.op, isTaken(node), node.input(1), laneOf(node));
        if (node.op == Op.ADD && isDeferrable(node)) {
          rows.computeIfAbsent(lanes.row(node), _ -> new ArrayList<>()).add(node);
        }
      }
    }
    rows.values().forEach(this::gather);
    List<Node> statements = new ArrayList<>();
    for (Node statement : variant.statements) {
      statements.addAll(replacements.getOrDefault(statement, List.of(statement)));
    }
    return statements;
  }

  private Node isTaken(Node store) {
    Plane plane = store.slot().plane();
    boolean clipped = store.op == Op.ADD && plane != Plane.VALUE && plane != Plane.TANGENT;
    return clipped ? store.input(0) : graph.logic.and(store.input(0), inside);
  }

  private void replace(Node store, Op op, Node taken, Node value, Lane lane) {
    Node replacement = graph.store(null, op, store.slot(), taken, value, List.of());
    replacements.put(store, List.of(lanes.direct(replacement, lane)));
  }

  private void reduce(Node addition) {
    Lane row = lanes.scratchRow();
    Node term = graph.select(addition.input(0), addition.input(1), graph.zero);
    replace(addition, Op.PUT, graph.always, term, row);
    reductions.add(new Reduction(row, lanes.base(addition, 0)));
  }

  /**
   * Makes the additions to neighbours in a row one addition to the leftmost. What an iteration adds
   * further right it hands on to the next, as in Horner's scheme. Adding -0.0 changes no number.
   */
  private void gather(List<Node> additions) {
    var offsets = additions.stream().mapToInt(node -> laneOf(node).offset()).summaryStatistics();
    int span = offsets.getMax() - offsets.getMin();
    if (span == 0 || span > Lane.MARGIN) {
      return;
    }
    Node nothing = graph.constant(-0.0);
    Node sum = nothing;
    for (int offset = offsets.getMax(); offset >= offsets.getMin(); offset--) {
      if (!sum.is(nothing)) {
        sum = graph.unique(null, Op.PREVIOUS, TypeKind.DOUBLE, null, List.of(sum));
      }
      for (Node addition : additions) {
        if (laneOf(addition).offset() == offset) {
          sum = graph.addIf(sum, addition.input(1), isTaken(addition));
          replacements.put(addition, List.of());
        }
      }
    }
    Node last = additions.getLast();
    replace(last, Op.ADD, graph.always, sum, new Lane(laneOf(last).base(), offsets.getMin()));
    lanes.overhang = Math.max(lanes.overhang, span);
  }

  private Lane laneOf(Node node) {
    return Objects.requireNonNull(lanes.of(node));
  }
}
