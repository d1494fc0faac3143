package org.ampi4j.core;

import static org.ampi4j.core.Entries.FURTHEST;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Results from before a page that its entries use, such as the parameters of a loop. The highest
 * distances in a header stand for them, so such a loop repeats its headers like any other.
 */
final class Pins {
  static final int COUNT = 64;

  /** The distance that stands for pin 0. */
  static final int FIRST = FURTHEST + 1 - COUNT;

  /** More than any distance in a header. */
  static final int NONE = FURTHEST + 1;

  /** The result at each pin, or 0. */
  private final int[] results = new int[COUNT];

  private boolean used;

  /** Pages in a row mostly have the same pins, and then share this. */
  private int @Nullable [] taken;

  /** The distance that stands for a result in this page, or {@link #NONE} if its pin is taken. */
  int pin(int result) {
    int pin = result & COUNT - 1;
    if (results[pin] == 0) {
      results[pin] = result;
      used = true;
    }
    return results[pin] == result ? FIRST + pin : NONE;
  }

  /** Frees the pins, and gives the results that they had, if any. */
  int @Nullable [] take() {
    if (!used) {
      return null;
    }
    if (!Arrays.equals(taken, results)) {
      taken = results.clone();
    }
    Arrays.fill(results, 0);
    used = false;
    return taken;
  }
}
