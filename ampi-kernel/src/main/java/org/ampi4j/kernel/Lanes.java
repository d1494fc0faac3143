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
  private static final int NEIGHBOURHOOD = 1 << 20;

  /** The addresses that the program works out for each piece; the first is base 1. */
  final List<Base> bases = new ArrayList<>();

  /** The slots that are addressed by indices, in the order of {@link Frame#geometry}. */
  final List<Slot> indexed = new ArrayList<>();

  /** What vectorial stages broadcast, in the order of {@link Piece#uniforms}. */
  final List<Node> uniforms = new ArrayList<>();

  /** The first is {@link Lane#ONES}. */
  int scratchRows = 1;

  /** How many iterations vectorial stages run past a piece's end, for the sake of gathers. */
  int overhang;

  /** How many they run before its start. */
  int lead;

  private final Trace trace;
  private final Addressing addressing;
  private final Map<Node, Lane> lanes = new HashMap<>();

  /** Neighbours share a base, which saves registers: in a row, and across rows of known length. */
  Lanes(Trace trace, Addressing addressing, Schedule schedule) {
    this.trace = trace;
    this.addressing = addressing;
    Map<List<Object>, List<Node>> groups = new LinkedHashMap<>();
    for (Node node : schedule.all()) {
      Access access = node.isLoad() || node.isStore() ? trace.accessOf(node) : null;
      if (access != null && addressing.consecutive().get(access.number)) {
        List<Object> group = new ArrayList<>(List.of(node.slot(), offset(node) / NEIGHBOURHOOD));
        forms(node).forEach(form -> group.add(form.terms()));
        groups
            .computeIfAbsent(
                addressing.strides().isEmpty() ? row(node) : group, _ -> new ArrayList<>())
            .add(node);
      }
    }
    for (List<Node> group : groups.values()) {
      long least = group.stream().mapToLong(this::offset).min().orElseThrow();
      int base = base(group.getFirst(), (int) (least - offset(group.getFirst())));
      group.forEach(node -> lanes.put(node, new Lane(base, (int) (offset(node) - least))));
    }
  }

  /** What the accesses to one row have in common, if they share a base. */
  List<Object> row(Node access) {
    List<Affine> forms = forms(access);
    return List.of(
        access.slot(),
        forms.subList(0, forms.size() - 1),
        forms.getLast().terms(),
        offset(access) / NEIGHBOURHOOD);
  }

  private List<Affine> forms(Node node) {
    return Objects.requireNonNull(Objects.requireNonNull(trace.accessOf(node)).affine);
  }

  /** The cells that the constants in its indices move an access by, as far as they are known. */
  private long offset(Node access) {
    List<Affine> forms = forms(access);
    long offset = forms.getLast().constant();
    for (int axis = 0; axis < forms.size() - 1 && !addressing.strides().isEmpty(); axis++) {
      offset +=
          forms.get(axis).constant() * addressing.strides().get(access.slot().array()).get(axis);
    }
    return offset;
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
    int furthest = lanes.values().stream().mapToInt(Lane::offset).max().orElse(0);
    return Math.max((long) scratchRows * Lane.ROW, furthest) + Lane.ROW;
  }

  /** How many iterations vectorial stages run on a piece: whole vectors, with lead and overhang. */
  int end(int length) {
    return Vectors.whole(lead + length + overhang);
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
