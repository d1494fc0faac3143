package org.ampi4j.check.program;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A one-sided call, as data. A rank has at most one window at a time, which exposes all its cells.
 * Ranks are those of the window's team.
 */
public sealed interface Remote {
  /**
   * Makes the window. In a dynamic one, each member attaches its cells and tells all the address.
   */
  record Open(Team team, boolean dynamic) implements Remote {}

  /** The calls that take no argument. */
  enum Plain implements Remote {
    FENCE,
    COMPLETE,
    WAIT,
    /** Tests a few times, and then waits. */
    TEST,
    LOCK_ALL,
    FLUSH_ALL,
    UNLOCK_ALL,
    FREE
  }

  record Post(List<Integer> origins) implements Remote {}

  record Start(List<Integer> targets) implements Remote {}

  record Lock(int target, boolean exclusive) implements Remote {}

  record Flush(int target) implements Remote {}

  record Unlock(int target) implements Remote {}

  /** What an access does to its target. All but the first two are atomic. */
  enum Effect {
    GET,
    PUT,
    NO_OP,
    REPLACE,
    SUM,
    PROD,
    MIN,
    MAX
  }

  /** Fetches the target's {@code cells} into {@code result}, and combines the operand into them. */
  record Access(
      Effect effect, @Nullable Cells operand, @Nullable Cells result, int target, Cells cells)
      implements Remote {}
}
