package org.ampi4j;

/** What a part of a tape stands for, in {@link TapeStatistics}. A later release may add kinds. */
public enum RecordKind {
  /** Operations on {@link Real}, and the reads and writes of single cells. */
  SCALAR,
  /** Inputs, outputs, copies and fills of arrays. */
  ARRAY,
  /** Calls of {@link Kernel}, with the values that they keep. */
  KERNEL,
  /** Sends, receives and one-sided accesses. */
  MESSAGE,
  /** Collectives, with the operands of nonlinear ops. */
  COLLECTIVE,
  /** Runs of a {@link TimeLoop}, with their snapshots and all that their steps do. */
  LOOP,
  /** A {@link CustomRule}, {@link LinearSolve} or {@link FixedPoint}. */
  RULE
}
