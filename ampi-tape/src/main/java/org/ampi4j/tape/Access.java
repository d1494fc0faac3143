package org.ampi4j.tape;

import org.ampi4j.types.Datatype;
import org.ampi4j.types.Reduction;
import org.jspecify.annotations.Nullable;

/**
 * A one-sided call. Each fetches the target's elements into {@code result}, if there is one, and
 * then replaces them by old {@code op} operand, if there is one.
 *
 * @param name what the program called
 * @param compare what the target must hold to be replaced, for a compare-and-swap
 * @param paused whether recording is paused, so that passive buffers may meet active memory
 * @param delivered is run once the result is written and on the tape
 */
public record Access(
    String name,
    Kind kind,
    @Nullable Buffer operand,
    @Nullable Buffer compare,
    @Nullable Buffer result,
    Reduction op,
    Place target,
    boolean paused,
    Runnable delivered) {

  /** Which accesses may overlap in one epoch: gets with gets, and atomic ones with each other. */
  public enum Kind {
    GET("get"),
    PUT("put"),
    ACCUMULATE("accumulate"),
    COMPARE_AND_SWAP("compareAndSwap");

    private final String call;

    Kind(String call) {
      this.call = call;
    }

    public boolean isAtomic() {
      return this != GET && this != PUT;
    }

    @Override
    public String toString() {
      return call;
    }
  }

  /**
   * Elements of a window.
   *
   * @param displacement the index of the first, or its address in a dynamic window
   * @param type the layout of {@code count} elements from there; if null, they are side by side and
   *     as many as the call's buffer holds
   */
  public record Place(int rank, long displacement, long count, @Nullable Datatype type) {
    /** Elements side by side. */
    public Place(int rank, long displacement) {
      this(rank, displacement, 0, null);
    }
  }
}
