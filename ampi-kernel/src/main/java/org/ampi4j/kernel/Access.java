package org.ampi4j.kernel;

import java.util.List;
import org.ampi4j.kernel.Node.Op;
import org.jspecify.annotations.Nullable;

/** One way in which an iteration reads or writes an array, however often the body does so. */
final class Access {
  /** The position in the trace's list, which is in the order of first appearance. */
  final int number;

  final int array;

  /** {@code LOAD}, {@code PUT} or {@code ADD}. */
  final Op kind;

  final List<Node> indices;

  /** The indices as functions of the loop indices, unless one is computed in another way. */
  final @Nullable List<Affine> affine;

  final String site;

  /** Whether every iteration makes this access. */
  boolean certain;

  /** For a read, how many accesses had appeared when it last did. */
  int horizon;

  /** Whether the access is in an inner loop, where it can follow what comes later in the text. */
  boolean inLoop;

  Access(
      int number,
      int array,
      Op kind,
      List<Node> indices,
      @Nullable List<Affine> affine,
      String site) {
    this.number = number;
    this.array = array;
    this.kind = kind;
    this.indices = indices;
    this.affine = affine;
    this.site = site;
  }

  /** Whether one iteration may make this access after {@code other}. */
  boolean mayFollow(Access other) {
    return other.number < horizon || (inLoop && other.inLoop);
  }

  boolean crossesRows() {
    for (int axis = 0; affine != null && axis < affine.size() - 1; axis++) {
      if (affine.get(axis).constant() != 0) {
        return true;
      }
    }
    return false;
  }

  String verb() {
    return kind == Op.LOAD ? "reads" : kind == Op.PUT ? "puts" : "adds to";
  }

  boolean writes() {
    return kind != Op.LOAD;
  }
}
