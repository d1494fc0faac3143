package org.ampi4j.core;

/**
 * The binomial schedule of Griewank and Walther, extended so that the memory of free snapshots
 * holds the tapes of further steps. It says where the next snapshot goes; it runs nothing.
 *
 * @param tapesPerSnapshot how many steps' tapes fit in the memory of one snapshot; with 0 it is the
 *     classical schedule, which takes the fewest steps of all that record one step at a time
 */
public record Revolve(double tapesPerSnapshot) {
  public static final Revolve CLASSICAL = new Revolve(0);

  /**
   * Where so many steps from a snapshot are to be reversed: how far to advance before the next
   * snapshot, or 0 to record them all at once. Without a free snapshot, it leaves just the last
   * step.
   */
  public int advance(int steps, int free) {
    if (steps <= reach(free, 0)) {
      return 0;
    }
    if (free == 0) {
      return steps - 1;
    }
    int repeats = repeats(steps, free);
    return (int)
        Math.clamp(
            Math.min(reach(free, repeats - 1), steps - reach(free - 1, repeats - 1)), 1, steps - 1);
  }

  /**
   * As {@link #advance} of the classical schedule, for a first sweep, which does not know yet how
   * large a tape is. Many places are equally good for that schedule. This takes those that leave
   * all stretches equally much to spare, so that each can use it for tapes.
   */
  public static int spread(int steps, int free) {
    int furthest = CLASSICAL.advance(steps, free);
    int repeats = free == 0 ? 0 : CLASSICAL.repeats(steps, free);
    if (repeats < 2) {
      return furthest;
    }
    double fewer = CLASSICAL.reach(free, repeats - 2);
    double least = CLASSICAL.reach(free, repeats - 1);
    double share = (steps - least) / (CLASSICAL.reach(free, repeats) - least);
    return (int) Math.min(furthest, Math.ceil(fewer + share * (least - fewer)));
  }

  private int repeats(int steps, int free) {
    int repeats = 1;
    while (reach(free, repeats) < steps) {
      repeats++;
    }
    return repeats;
  }

  /** The most steps that can be reversed if none is advanced more than {@code repeats} times. */
  private double reach(int free, int repeats) {
    return Math.floor(
        binomial(free + 1L + repeats, repeats)
            + tapesPerSnapshot * binomial((long) free + repeats, repeats + 1));
  }

  private static double binomial(long n, int k) {
    double product = k > n ? 0 : 1;
    for (long i = 1; i <= Math.min(k, n - k); i++) {
      product = product * (n + 1 - i) / i;
    }
    return product;
  }
}
