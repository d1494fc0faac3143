package org.ampi4j;

import org.ampi4j.tape.Communicator;
import org.ampi4j.tape.wire.Housekeeping;
import org.ampi4j.types.AmpiException;

/**
 * Checks that all ranks returned one and the same number from an objective, so that it counts once.
 */
final class Agreement {
  /** Ranks may add up the same gathered numbers in different orders. */
  private static final double TOLERANCE = 1e-12;

  private Agreement() {}

  /**
   * All ranks call it, and all throw if they disagree.
   *
   * @param communicated whether any rank sent anything active
   */
  static void require(
      Communicator comm, String call, Real result, boolean varies, boolean communicated) {
    double value = result.getReal();
    double[] most =
        Housekeeping.max(
            comm,
            "comparison of the ranks' results",
            value,
            -value,
            varies ? 1 : 0,
            Double.isNaN(value) ? 0 : 1);
    double greatest = most[0];
    double least = -most[1];
    boolean same =
        greatest == least
            || most[3] == 0
            || (Double.isFinite(greatest - least)
                && greatest - least <= TOLERANCE * Math.abs(greatest));
    if (!same) {
      throw reduceFirst(
          comm,
          call,
          "the ranks returned different numbers, from %s to %s".formatted(least, greatest));
    }
    if (comm.size() > 1 && most[2] > 0 && !communicated) {
      throw reduceFirst(
          comm,
          call,
          "the ranks returned numbers that are equal only by chance, since they sent nothing active");
    }
  }

  private static AmpiException reduceFirst(Communicator comm, String call, String finding) {
    return new AmpiException(
        "%s: %s; reduce first, as in comm.allReduce(mine, Op.SUM), or use Derivatives.pullback"
            .formatted(comm.where(call), finding));
  }
}
