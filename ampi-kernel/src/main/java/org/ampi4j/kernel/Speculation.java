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

/**
 * A vectorial stage of an adjoint that first runs without the guards which keep a zero adjoint from
 * meeting an infinite partial. Where a guard matters, it then makes a NaN, and stops ahead of its
 * stores. The stage with guards then takes over for the rest of the piece. It also runs the vectors
 * at the edges, so that the other needs no masks.
 */
final class Speculation extends Stage {
  /** With masks, a guard costs next to nothing. */
  static final boolean PAYS = !Vectors.MASKS_SUMS;

  /** Fewer are not worth a call of their own. */
  private static final int FEWEST_VECTORS = 4;

  private final int width = Math.max(1, Vectors.WIDTH);
  private final Lanes lanes;

  /** The first vector that reaches no iteration before the piece starts here. */
  private final int first;

  private final Stage unguarded;
  private final Stage guarded;

  Speculation(Section section, Lanes lanes) {
    this.lanes = lanes;
    first = (section.margin(lanes) + width - 1) & -width;
    var work = new TieredStage.Work();
    unguarded = new TieredStage(section, lanes, false, work);
    guarded = new TieredStage(section, lanes, true, work);
  }

  /** Whether a section has guards, ends with its stores, and hands nothing on along the row. */
  static boolean suits(Section section) {
    return PAYS
        && !witnesses(section).isEmpty()
        && section.nodes.stream().dropWhile(node -> !node.isStore()).allMatch(Node::isStore)
        && section.nodes.stream().noneMatch(node -> node.op == Op.PREVIOUS);
  }

  /**
   * The results of a section that show a NaN wherever one of its guards matters, earliest first.
   */
  static List<Node> witnesses(Section section) {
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
    return section.guards(sum)
        && ((sum.input(0).is(product.input(0))
                && hasTerm(sum.input(1), varyingTerm(product.input(1))))
            || (sum.applies("scaleAdd") && shows(section, sum.input(2), product)));
  }

  /** A partial without a constant term that is too small to make it overflow. */
  private static Node varyingTerm(Node partial) {
    boolean shifted =
        isSum(partial)
            && partial.input(0).op == Op.CONSTANT
            && Math.abs(partial.input(0).detail(Double.class)) < Math.ulp(Double.MAX_VALUE) / 2;
    return shifted ? partial.input(1) : partial;
  }

  private static boolean hasTerm(Node sum, Node term) {
    Set<Node> seen = new HashSet<>(Set.of(sum));
    for (Deque<Node> open = new ArrayDeque<>(seen); !open.isEmpty(); ) {
      Node node = open.pop();
      if (isSum(node)) {
        node.inputs.stream().filter(seen::add).forEach(open::push);
      }
    }
    return seen.contains(term);
  }

  private static boolean isSum(Node node) {
    return node.applies("dadd") || node.applies("dsub");
  }

  @Override
  void run(Piece piece, int length) {
    int last = length & -width;
    if (last - first >= FEWEST_VECTORS * width) {
      if (first > 0) {
        piece.limit = first;
        guarded.run(piece, length);
      }
      piece.start = first;
      piece.limit = last;
      unguarded.run(piece, length);
      piece.start = piece.limit;
      piece.limit = Piece.NO_LIMIT;
    }
    if (piece.start < lanes.end(length)) {
      guarded.run(piece, length);
    }
    piece.start = 0;
  }
}
