package org.ampi4j.kernel;

import org.ampi4j.kernel.Node.Op;

/**
 * A vectorial stage of an adjoint that first runs without the guards which keep a zero adjoint from
 * meeting an infinite partial. Where a guard matters, it then makes a NaN, and stops ahead of its
 * stores. The stage with guards then takes over for the rest of the piece. It also runs the vectors
 * at the edges, so that the other needs no masks.
 */
final class Speculation extends Stage {
  /** Fewer are not worth a call of their own. */
  private static final int FEWEST_VECTORS = 4;

  private final Lanes lanes;

  /** The first vector that reaches no iteration before the piece starts here. */
  private final int first;

  private final Stage unguarded;
  private final Stage guarded;

  Speculation(Section section, Lanes lanes) {
    this.lanes = lanes;
    first = Vectors.whole(section.margin(lanes));
    var work = new TieredStage.Work();
    unguarded = new TieredStage(section, lanes, false, work);
    guarded = new TieredStage(section, lanes, true, work);
  }

  /** Whether a section has guards, ends with its stores, and hands nothing on along the row. */
  static boolean suits(Section section) {
    // With masks, a guard costs next to nothing.
    return !Vectors.MASKS_SUMS
        && !Witnesses.of(section).isEmpty()
        && section.nodes.stream().dropWhile(node -> !node.isStore()).allMatch(Node::isStore)
        && section.nodes.stream().noneMatch(node -> node.op == Op.PREVIOUS);
  }

  @Override
  void run(Piece piece, int length) {
    int last = length & -Vectors.STEP;
    if (last - first >= FEWEST_VECTORS * Vectors.STEP) {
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
