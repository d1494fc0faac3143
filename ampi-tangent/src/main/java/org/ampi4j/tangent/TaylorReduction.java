package org.ampi4j.tangent;

import java.lang.foreign.MemorySegment;
import org.ampi4j.types.Operands;
import org.ampi4j.types.Reduction;

/** An op whose lanes are the coefficients of a series, so that each depends on the others. */
public interface TaylorReduction extends Reduction {
  /** Sets the values and all lanes of the bundle {@code result} from two bundles. */
  void applyToBundles(Operands bundles, int lanes, MemorySegment result);
}
