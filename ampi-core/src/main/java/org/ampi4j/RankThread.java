package org.ampi4j;

import static org.ampi4j.Origin.CONSTANT;

import org.jspecify.annotations.Nullable;

/**
 * A thread that runs a rank, and knows where operations on {@link Real} go. The JIT knows that the
 * current thread never changes within a method. So it finds the tape once for a whole formula, and
 * can count its entries beforehand, which it cannot if each number leads to the tape.
 */
final class RankThread extends Thread {
  private Origin plain = CONSTANT;

  RankThread(Runnable life) {
    super(life);
  }

  /**
   * The origin of the innermost evaluation, if that {@link Evaluation#isPlain() is plain} and this
   * is a rank's own thread. Otherwise it is that of constants.
   */
  static Origin plain() {
    return currentThread() instanceof RankThread rank ? rank.plain : CONSTANT;
  }

  void computeIn(@Nullable Evaluation evaluation) {
    plain = evaluation != null && evaluation.isPlain() ? evaluation.origin : CONSTANT;
  }
}
