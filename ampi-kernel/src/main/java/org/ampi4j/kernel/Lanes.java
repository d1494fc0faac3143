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
  /** The addresses that the program works out for each piece; the first is base 1. */
  final List<Base> bases = new ArrayList<>();

  /** The slots that are addressed by indices, in the order of {@link Frame#geometry}. */
  final List<Slot> indexed = new ArrayList<>();

  int scratchRows;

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
            List.of(node.slot(), forms.subList(0, forms.size() - 1), forms.getLast().terms());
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
