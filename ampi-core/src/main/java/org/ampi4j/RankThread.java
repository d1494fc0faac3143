package org.ampi4j;

import org.ampi4j.core.ScalarTape;
import org.jspecify.annotations.Nullable;

/**
 * A thread that runs a rank, and knows where operations on {@link Real} go. The JIT knows that the
 * current thread never changes within a method. So it finds the tape once for a whole formula, and
 * can count its entries beforehand, which it cannot if each number leads to the tape.
 */
final class RankThread extends Thread {
  /** Stands in for all other threads, whose operations then take the long way. It never runs. */
  private static final RankThread FOREIGN = new RankThread(() -> {});

  /** The innermost evaluation, if {@link Evaluation#isPlain()}. */
  @Nullable Evaluation plain;

  /** The tape of that evaluation, if it has one. */
  @Nullable ScalarTape tape;

  RankThread(Runnable life) {
    super(life);
  }

  static RankThread current() {
    return currentThread() instanceof RankThread rank ? rank : FOREIGN;
  }

  /** Whether numbers with these owners are constants, or those of {@link #plain}. */
  boolean admits(@Nullable Evaluation a, @Nullable Evaluation b) {
    return (a == plain || a == null) && (b == plain || b == null);
  }

  void computeIn(@Nullable Evaluation evaluation) {
    plain = evaluation != null && evaluation.isPlain() ? evaluation : null;
    tape = plain == null ? null : plain.scalars;
  }
}
