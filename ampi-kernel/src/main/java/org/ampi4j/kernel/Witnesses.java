package org.ampi4j.kernel;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.ampi4j.kernel.Node.Op;

/** The results of a section that show a NaN wherever one of its guards would have mattered. */
final class Witnesses {
  private Witnesses() {}

  /** As few as it can tell to be enough, and the earliest first. */
  static List<Node> of(Section section) {
    Set<Node> guarded = new HashSet<>();
    Set<Node> results = new LinkedHashSet<>();
    for (Node node : section.nodes) {
      if (section.guards(node) || node.inputs.stream().anyMatch(guarded::contains)) {
        guarded.add(node);
        if (node.isStore() || section.exports.containsKey(node)) {
          results.add(node.isStore() ? node.input(1) : node);
        }
      }
    }
    List<Node> witnesses = new ArrayList<>(results);
    witnesses.sort(Comparator.comparingInt(node -> node.depth));
    for (Node result : results) {
      boolean isProduct =
          result.applies("scale") && result.inputs.stream().noneMatch(guarded::contains);
      if (isProduct
          && witnesses.stream()
              .anyMatch(other -> !other.is(result) && shows(section, other, result))) {
        witnesses.remove(result);
      }
    }
    return witnesses;
  }

  /**
   * Whether a sum multiplies the adjoint of a product by a partial that is infinite or NaN wherever
   * the product's is. In a stencil that conserves, the centre's partial so holds the neighbours'.
   */
  private static boolean shows(Section section, Node sum, Node product) {
    Node needed = varyingTerm(product.input(1));
    return terms(sum).stream()
        .anyMatch(
            term ->
                section.guards(term)
                    && term.input(0).is(product.input(0))
                    && terms(term.input(1)).contains(needed));
  }

  /** A partial without a constant term that is too small to make it overflow. */
  private static Node varyingTerm(Node partial) {
    boolean shifted =
        isSum(partial)
            && partial.input(0).op == Op.CONSTANT
            && Math.abs(partial.input(0).detail(Double.class)) < Math.ulp(Double.MAX_VALUE) / 2;
    return shifted ? partial.input(1) : partial;
  }

  /** A sum, its terms, and so on. */
  private static Set<Node> terms(Node sum) {
    Set<Node> seen = new HashSet<>(Set.of(sum));
    for (Deque<Node> open = new ArrayDeque<>(seen); !open.isEmpty(); ) {
      Node node = open.pop();
      if (isSum(node)) {
        node.inputs.stream().filter(seen::add).forEach(open::push);
      }
    }
    return seen;
  }

  private static boolean isSum(Node node) {
    return node.applies("dadd") || node.applies("dsub");
  }
}
