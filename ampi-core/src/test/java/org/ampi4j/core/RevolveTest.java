package org.ampi4j.core;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class RevolveTest {
  /** Follows a schedule, checks its memory, and counts the steps that are advanced unrecorded. */
  private static long advances(Revolve schedule, int steps, int free) {
    long total = 0;
    for (int left = steps; left > 0; ) {
      int ahead = schedule.advance(left, free);
      if (ahead == 0) {
        assertThat(left - 1.0).isLessThanOrEqualTo(free * schedule.tapesPerSnapshot());
      } else {
        assertThat(ahead).isBetween(free == 0 ? left - 1 : 1, left - 1);
        total += ahead + advances(schedule, left - ahead, Math.max(free - 1, 0));
      }
      left = ahead;
    }
    return total;
  }

  /** As above, with the first sweep's snapshots placed by {@link Revolve#spread}. */
  private static long advancesAfterSpread(Revolve schedule, int steps, int free) {
    int ahead = free == 0 ? 0 : Revolve.spread(steps, free);
    return ahead == 0
        ? advances(schedule, steps, free)
        : ahead
            + advances(schedule, ahead, free)
            + advancesAfterSpread(schedule, steps - ahead, free - 1);
  }

  @Test
  void theClassicalScheduleIsAsGoodAsTheBestThatASearchFinds() {
    long[][] best = new long[7][120];
    for (int free = 0; free < best.length; free++) {
      for (int steps = 2; steps < best[free].length; steps++) {
        best[free][steps] = steps * (steps - 1L) / 2;
        for (int first = 1; first < steps && free > 0; first++) {
          long cost = first + best[free - 1][steps - first] + best[free][first];
          best[free][steps] = Math.min(best[free][steps], cost);
        }
        assertThat(advances(Revolve.CLASSICAL, steps, free)).isEqualTo(best[free][steps]);
        assertThat(advancesAfterSpread(Revolve.CLASSICAL, steps, free))
            .isEqualTo(best[free][steps]);
      }
    }
  }

  /** The first sweep advances all steps but the last, so few are advanced twice. */
  @Test
  void aFirstSweepLeavesRoomForTheTapesOfItsStretches() {
    assertThat(advancesAfterSpread(new Revolve(3), 2000, 39)).isBetween(1999L, 2050L);
  }

  @Property(seed = "1", tries = 200)
  void tapesInFreeSnapshotsFitAndCostNoMoreSteps(
      @ForAll @IntRange(min = 1, max = 600) int steps,
      @ForAll @IntRange(max = 30) int free,
      @ForAll @DoubleRange(min = 1, max = 20) double tapes) {
    assertThat(advances(new Revolve(tapes), steps, free))
        .isLessThanOrEqualTo(advances(Revolve.CLASSICAL, steps, free));
  }

  @Test
  void hugeLoopsAndBudgetsDoNotOverflow() {
    assertThat(Revolve.CLASSICAL.advance(Integer.MAX_VALUE, 1 << 30)).isPositive();
    assertThat(Revolve.spread(Integer.MAX_VALUE, 1 << 30)).isPositive();
    assertThat(Revolve.spread(Integer.MAX_VALUE, 1)).isBetween(1 << 30, Integer.MAX_VALUE - 1);
    assertThat(Revolve.CLASSICAL.advance(Integer.MAX_VALUE, 1))
        .isBetween(1 << 30, Integer.MAX_VALUE - 1);
  }
}
