package org.ampi4j.forward;

import org.ampi4j.tape.schedule.Schedule;
import org.jspecify.annotations.Nullable;

/**
 * Lets the records of collectives that repeat share a schedule. One each would be most of what they
 * hold on the heap, and the reverse sweep would find none of it in the cache.
 */
final class RecentSchedules {
  private static final int KEPT = 8;

  private final @Nullable Schedule[] recent = new Schedule[KEPT];
  private int next;

  /** A schedule with the same adjoint. Its buffers may be those of an earlier call. */
  Schedule like(Schedule schedule) {
    for (Schedule known : recent) {
      if (known != null && known.hasFormOf(schedule)) {
        return known;
      }
    }
    recent[next] = schedule;
    next = (next + 1) % KEPT;
    return schedule;
  }
}
