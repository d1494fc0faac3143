package org.ampi4j.tangent;

import static org.ampi4j.tape.wire.Encoding.plane;

import java.lang.foreign.MemorySegment;
import org.ampi4j.types.Operands;
import org.ampi4j.types.Reduction;

/** The tangent of one application of an op in a reduction tree. */
final class TangentReductions {
  private TangentReductions() {}

  /** Sets the tangents of the bundle {@code result} from those of two bundles. */
  static void combine(Reduction op, Operands bundles, int lanes, MemorySegment result) {
    if (op instanceof TaylorReduction taylor) {
      taylor.applyToBundles(bundles, lanes, result);
      return;
    }
    long start = bundles.count() * bundles.type().size();
    long n = bundles.actives();
    for (int lane = 0; lane < lanes; lane++) {
      op.tangent(
          bundles,
          plane(bundles.left(), start, n, lane),
          plane(bundles.right(), start, n, lane),
          plane(result, start, n, lane));
    }
  }
}
