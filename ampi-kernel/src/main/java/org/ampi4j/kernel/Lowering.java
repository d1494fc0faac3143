package org.ampi4j.kernel;

import java.lang.classfile.TypeKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.ampi4j.kernel.Node.Op;
import org.ampi4j.kernel.Program.Margin;
import org.ampi4j.kernel.Program.Reduction;
import org.ampi4j.kernel.Program.Step;

/**
 * Turns a variant into a program. Additions that would collide within a vector go to scratch rows
 * instead: those to one cell are then summed, and those to neighbours in a row are gathered.
 */
final class Lowering {
  private final Variant variant;
  private final Graph graph;
  private final Addressing addressing;
  private final Schedule schedule;
  private final Lanes lanes;
  private final List<Step> steps = new ArrayList<>();
  private final List<Reduction> reductions = new ArrayList<>();
  private final List<Margin> margins = new ArrayList<>();

  /** What takes the place of each addition that goes to a scratch row. */
  private final Map<Node, Node> diverted = new HashMap<>();

  /** The additions that gather, by how far they reach beyond a piece. */
  private final Map<Integer, List<Node>> gathers = new TreeMap<>();

  Lowering(Variant variant, Addressing addressing) {
    this.variant = variant;
    this.graph = variant.trace.graph;
    this.addressing = addressing;
    this.schedule = new Schedule(variant.statements, this::isNeeded);
    this.lanes = new Lanes(variant.trace, addressing, schedule);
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
    if (isIndivisible()) {
      add(new Section(schedule, schedule.block(null), false), 0);
    } else if (vectorsPay()) {
      divertAdditions();
      List<Node> statements = new ArrayList<>(variant.statements);
      statements.replaceAll(statement -> diverted.getOrDefault(statement, statement));
      addAll(
          new Schedule(statements, node -> diverted.containsValue(node) || isNeeded(node)),
          true,
          0);
      gathers.forEach((overhang, additions) -> addAll(new Schedule(additions), true, overhang));
    } else {
      addAll(schedule, false, 0);
    }
    return new Program(lanes, steps, reductions, margins);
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
        gain += lanes.of(node) != null ? 1 : isReduction(node) ? 4 : node.varying ? -2 : 0;
      } else if (node.varying && node.type == TypeKind.DOUBLE && Vectors.computes(node)) {
        gain += Vectors.isTranscendental(node) ? 20 : 1;
      }
    }
    return gain > 0 && !inspects();
  }

  /** Whether an addition may be made later, as nothing but additions happens to its region. */
  private boolean isDeferrable(Node node) {
    return node.op == Op.ADD
        && Objects.requireNonNull(variant.changed.get(variant.aliases.region(node))).stream()
            .allMatch(other -> other.op == Op.ADD);
  }

  private boolean isReduction(Node node) {
    return isDeferrable(node)
        && lanes.isSafe(node)
        && node.indices().stream().noneMatch(index -> index.varying);
  }

  private void divertAdditions() {
    Map<Integer, List<Node>> rows = new LinkedHashMap<>();
    for (Node node : schedule.all()) {
      Lane lane = lanes.of(node);
      if (isReduction(node)) {
        reductions.add(new Reduction(divert(node), lanes.base(node, 0)));
      } else if (lane != null && isDeferrable(node)) {
        rows.computeIfAbsent(lane.base(), _ -> new ArrayList<>()).add(node);
      }
    }
    rows.values().forEach(this::gather);
  }

  private Lane divert(Node addition) {
    Node term = graph.select(addition.input(0), addition.input(1), graph.zero);
    Lane row = lanes.scratchRow();
    diverted.put(
        addition,
        lanes.direct(
            graph.store(null, Op.PUT, addition.slot(), graph.always, term, List.of()), row));
    return row;
  }

  /** Makes each cell of a row collect from its neighbours what they would have added to it. */
  private void gather(List<Node> additions) {
    var offsets = additions.stream().mapToInt(node -> laneOf(node).offset()).summaryStatistics();
    int span = offsets.getMax() - offsets.getMin();
    if (span == 0 || span > Lane.MARGIN) {
      return;
    }
    Slot slot = additions.getFirst().slot();
    Node sum = graph.zero;
    for (Node addition : additions) {
      int distance = laneOf(addition).offset() - offsets.getMin();
      Lane row = divert(addition);
      margins.add(new Margin(row, span - distance));
      Node term =
          lanes.direct(
              graph.unique(null, Op.RELOAD, TypeKind.DOUBLE, slot, List.of()),
              row.shifted(-distance));
      sum = sum.is(graph.zero) ? term : graph.apply("dadd", sum, term);
    }
    Lane first = new Lane(laneOf(additions.getFirst()).base(), offsets.getMin());
    Node gather =
        lanes.direct(graph.store(null, Op.ADD, slot, graph.always, sum, List.of()), first);
    gathers.computeIfAbsent(span, _ -> new ArrayList<>()).add(gather);
  }

  private Lane laneOf(Node node) {
    return Objects.requireNonNull(lanes.of(node));
  }

  private void addAll(Schedule part, boolean vectors, int overhang) {
    for (Section section : new Partition(variant, lanes, part, vectors).sections()) {
      add(section, overhang);
    }
  }

  private void add(Section section, int overhang) {
    Stage scalar = ScalarEmitter.stage(section, lanes, inspects());
    Stage vector =
        section.vectorial && Vectors.WIDTH > 0 ? VectorEmitter.stage(section, lanes) : null;
    steps.add(new Step(scalar, vector, overhang));
  }
}
