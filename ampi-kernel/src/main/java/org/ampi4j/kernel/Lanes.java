package org.ampi4j.kernel;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.ampi4j.kernel.Program.Base;
import org.jspecify.annotations.Nullable;

/** How one program finds the cell of each load and store: in a {@link Lane}, or by its indices. */
final class Lanes {
  /** Cells that are further apart get a base each. */
  private static final int NEIGHBOURHOOD = 1 << 12;

  /** The addresses that the program works out for each piece; the first is base 1. */
  final List<Base> bases = new ArrayList<>();

  /** The slots that are addressed by indices, in the order of {@link Frame#geometry}. */
  final List<Slot> indexed = new ArrayList<>();

  /** What vectorial stages broadcast, in the order of {@link Piece#uniforms}. */
  final List<Node> uniforms = new ArrayList<>();

  int scratchRows;

  /** How many iterations vectorial stages run past a piece's end, for the sake of gathers. */
  int overhang;

  private final Trace trace;
  private final Addressing addressing;
  private final Map<Node, Lane> lanes = new HashMap<>();

  /** Neighbours in a row share a base, which saves registers. */
  Lanes(Trace trace, Addressing addressing, Schedule schedule) {
    this.trace = trace;
    this.addressing = addressing;
    Map<List<Object>, List<Node>> rows = new LinkedHashMap<>();
    for (Node node : schedule.all()) {
      Access access = node.isLoad() || node.isStore() ? trace.accessOf(node) : null;
      if (access != null && addressing.consecutive().get(access.number)) {
        List<Affine> forms = forms(node);
        List<Object> row =
            List.of(
                node.slot(),
                forms.subList(0, forms.size() - 1),
                forms.getLast().terms(),
                column(node) / NEIGHBOURHOOD);
        rows.computeIfAbsent(row, _ -> new ArrayList<>()).add(node);
      }
    }
    for (List<Node> row : rows.values()) {
      int least = row.stream().mapToInt(this::column).min().orElseThrow();
      int base = base(row.getFirst(), least - column(row.getFirst()));
      row.forEach(node -> lanes.put(node, new Lane(base, column(node) - least)));
    }
  }

  private List<Affine> forms(Node node) {
    return Objects.requireNonNull(Objects.requireNonNull(trace.accessOf(node)).affine);
  }

  private int column(Node node) {
    return forms(node).getLast().constant();
  }

  /** A new base, {@code shift} cells from the cell of a safe load or store. */
  int base(Node node, int shift) {
    bases.add(new Base(node.slot(), Objects.requireNonNull(trace.accessOf(node)), shift));
    return bases.size();
  }

  @Nullable Lane of(Node node) {
    return lanes.get(node);
  }

  /** A vector stores the cells outside its mask back, which must not race with a message. */
  boolean isVectorial(Node access) {
    Lane lane = of(access);
    Slot slot = access.slot();
    return lane != null
        && (lane.base() == Lane.SCRATCH
            || !slot.target()
            || !addressing.exposed().get(slot.array()));
  }

  /** How many cells after its base a stage may touch. */
  long reach() {
    return (long) scratchRows * Lane.ROW + 2 * NEIGHBOURHOOD + Lane.ROW;
  }

  void broadcastIfUniform(Node node) {
    if (!node.varying && node.op != Node.Op.CONSTANT && !uniforms.contains(node)) {
      uniforms.add(node);
    }
  }

  /** A double or a truth value as a lane holds it. */
  static double number(@Nullable Object value) {
    return value instanceof Double number ? number : Objects.equals(value, true) ? 1 : 0;
  }

  /** Directs a load or store to a lane, and returns it. */
  Node direct(Node node, Lane lane) {
    lanes.put(node, lane);
    return node;
  }

  Lane scratchRow() {
    return Lane.scratch(scratchRows++);
  }

  /** Whether a load or store is within bounds, taken or not. */
  boolean isSafe(Node node) {
    Access access = trace.accessOf(node);
    return access != null && isSafe(access);
  }

  boolean isSafe(Access access) {
    return addressing.safe().get(access.number);
  }

  boolean isAffine(Node node) {
    Access access = trace.accessOf(node);
    return access != null && access.affine != null;
  }

  boolean isPacked(int array) {
    return addressing.packed().get(array);
  }

  int entry(Slot slot) {
    if (!indexed.contains(slot)) {
      indexed.add(slot);
    }
    return indexed.indexOf(slot);
  }
}
