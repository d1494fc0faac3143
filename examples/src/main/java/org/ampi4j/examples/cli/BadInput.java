package org.ampi4j.examples.cli;

import java.util.Arrays;
import java.util.function.Supplier;
import org.ampi4j.Comm;
import org.ampi4j.Op;
import org.jspecify.annotations.Nullable;

/** A fault that the user can mend. It is reported as one line, with no stack trace. */
public final class BadInput extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The message names the cause and, where that is not obvious, the cure. */
  public BadInput(String message) {
    super(message);
  }

  /** As {@link #BadInput(String)}, keeping what was caught. */
  public BadInput(String message, Throwable cause) {
    super(message, cause);
  }

  /** Throws with the message unless the condition holds. */
  public static void require(boolean condition, String message) {
    if (!condition) {
      throw new BadInput(message);
    }
  }

  /**
   * Runs local work that may fail on some ranks only, such as reading a file. If any rank meets bad
   * input, all throw the lowest such rank's message, so none is left waiting. Collective.
   */
  public static <T> T onAnyRank(Comm world, Supplier<T> work) {
    T result;
    try {
      result = work.get();
    } catch (BadInput e) {
      agree(world, String.valueOf(e.getMessage()));
      throw e;
    }
    agree(world, null);
    return result;
  }

  /** As {@link #onAnyRank}, for work that rank 0 alone does. Collective. */
  public static void onRankZero(Comm world, Runnable work) {
    onAnyRank(
        world,
        () -> {
          if (world.rank() == 0) {
            work.run();
          }
          return true;
        });
  }

  private static void agree(Comm world, @Nullable String fault) {
    int first = world.allReduce(fault == null ? world.size() : world.rank(), Op.MIN);
    if (first < world.size()) {
      int[] own = fault == null ? new int[0] : fault.codePoints().toArray();
      int[] length = {own.length};
      world.bcast(length, first);
      int[] text = Arrays.copyOf(own, length[0]);
      world.bcast(text, first);
      throw new BadInput(
          (first == 0 ? "" : "rank " + first + ": ") + new String(text, 0, text.length));
    }
  }
}
