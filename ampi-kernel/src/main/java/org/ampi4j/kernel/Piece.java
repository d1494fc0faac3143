package org.ampi4j.kernel;

import java.lang.foreign.MemorySegment;

/** What a vectorial stage needs to know of the piece of a row that it runs on. */
class Piece {
  static final int NO_LIMIT = Integer.MAX_VALUE;

  final Workspace workspace;

  /** The address of each base of a {@link Lane}, at the start of the piece. */
  final long[] bases;

  /** The numbers, and the conditions as 1 or 0, that are the same throughout the row. */
  final double[] uniforms;

  // The same two for machine code, made once so that a call allocates nothing.
  final MemorySegment baseMemory;
  final MemorySegment uniformMemory;

  // The iterations that a vectorial stage runs, counted from the first of the lead. Both are whole
  // vectors. A stage without guards lowers the limit to where it stops.
  int start;
  int limit = NO_LIMIT;

  /** How many lanes with a NaN it puts up with. A warm-up sets this to take either branch. */
  int tolerance;

  Piece(Workspace workspace, Lanes lanes) {
    this.workspace = workspace;
    bases = new long[1 + lanes.bases.size()];
    uniforms = new double[lanes.uniforms.size()];
    baseMemory = MemorySegment.ofArray(bases);
    uniformMemory = MemorySegment.ofArray(uniforms);
  }
}
