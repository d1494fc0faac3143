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

  /** The origin of a function of a number, or null unless that is constant or {@link #plain()}. */
  static @Nullable Origin joint(Origin a) {
    Origin plain = plain();
    return a == plain ? plain : a == CONSTANT ? a : null;
  }

  /** The same for two numbers. */
  static @Nullable Origin joint(Origin a, Origin b) {
    Origin plain = plain();
    if (a == plain) {
      return b == plain || b == CONSTANT ? plain : null;
    }
    return a == CONSTANT && (b == plain || b == a) ? b : null;
  }

  void computeIn(@Nullable Evaluation evaluation) {
    plain = evaluation != null && evaluation.isPlain() ? evaluation.origin : CONSTANT;
  }
}
