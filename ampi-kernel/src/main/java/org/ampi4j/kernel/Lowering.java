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
 * Turns a variant into a program. Additions that would collide within a vector are rearranged:
 * those to one cell are summed from a scratch row, and those to neighbours in a row are gathered.
 */
final class Lowering {
  /** What moving a vector by a lane costs, with the register that carries its last lane on. */
  private static final int SHIFT_COST = 6;

  private final Variant variant;
  private final Graph graph;
  private final Addressing addressing;
  private final Schedule schedule;
  private final Lanes lanes;
  private final VectorStores stores;
  private final List<Reduction> reductions = new ArrayList<>();

  /** What takes the place of a store in vector code. */
  private final Map<Node, List<Node>> replacements = new HashMap<>();

  Lowering(Variant variant, Addressing addressing) {
    this.variant = variant;
    this.graph = variant.trace.graph;
    this.addressing = addressing;
    this.schedule = new Schedule(variant.statements, this::isNeeded);
    this.lanes = new Lanes(variant.trace, addressing, schedule);
    this.stores = new VectorStores(graph, lanes);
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
      sections = new Partition(variant, lanes, vectorSchedule(), true).sections();
    } else {
      sections = new Partition(variant, lanes, schedule, false).sections();
    }
    List<Stage> stages = new ArrayList<>();
    for (Section section : sections) {
      if (section.vectorial) {
        section.nodes.forEach(lanes::broadcastIfUniform);
        stages.add(
            variant.sweep.isReverse() && Speculation.suits(section)
                ? new Speculation(section, lanes)
                : new TieredStage(section, lanes));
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

  private Schedule vectorSchedule() {
    Map<List<Object>, List<Node>> rows = new LinkedHashMap<>();
    for (Node node : schedule.all()) {
      if (isReduction(node)) {
        reduce(node);
      } else if (node.isStore() && lanes.isVectorial(node)) {
        Lane lane = Objects.requireNonNull(lanes.of(node));
        replacements.put(
            node, List.of(stores.store(node, node.op, stores.isTaken(node), node.input(1), lane)));
        if (node.op == Op.ADD && isDeferrable(node)) {
          rows.computeIfAbsent(lanes.row(node), _ -> new ArrayList<>()).add(node);
        }
      }
    }
    Gathers gathers = new Gathers(variant, lanes, stores, rows.values());
    Gathers.Plan plan = gathers.handedOn();
    Gathers.Plan rival = Vectors.PERMUTES_PAIRS ? null : gathers.recomputed(schedule);
    if (rival != null && cost(rival) < cost(plan)) {
      plan = rival;
    }
    lanes.lead = plan.lead();
    lanes.overhang = plan.overhang();
    return schedule(plan);
  }

  private Schedule schedule(Gathers.Plan plan) {
    List<Node> statements = new ArrayList<>();
    for (Node statement : variant.statements) {
      List<Node> usual = replacements.getOrDefault(statement, List.of(statement));
      statements.addAll(plan.replacements().getOrDefault(statement, usual));
    }
    return new Schedule(statements, this::isNeeded);
  }

  /** About how many instructions a vector takes. */
  private int cost(Gathers.Plan plan) {
    return schedule(plan).all().stream()
        .filter(node -> node.varying && node.op != Op.CLIP)
        .mapToInt(node -> node.op == Op.PREVIOUS ? SHIFT_COST : 1)
        .sum();
  }

  private void reduce(Node addition) {
    Lane row = lanes.scratchRow();
    Node term = graph.select(addition.input(0), addition.input(1), graph.zero);
    replacements.put(addition, List.of(stores.store(addition, Op.PUT, graph.always, term, row)));
    reductions.add(new Reduction(row, lanes.base(addition, 0)));
  }
}
