package org.ampi4j.core;

import static org.ampi4j.core.Entries.BITS;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The adjoints of a tape's results during a sweep, in chunks. The chunk that the sweep is in and
 * the one before share a ring, which so holds every argument that fits in a header. An earlier
 * chunk takes memory only from its first use until the ring comes to it.
 */
final class ResultAdjoints {
  static final int CHUNK = 1 << BITS;

  /** Turns a result's number into its place in the ring. */
  static final int PLACE = 2 * CHUNK - 1;

  /** The first of the places that a {@link RoundCode} has to itself. */
  static final int FRAME = PLACE + 1 + Pins.COUNT;

  /** Then, with one lane, come the sums for a stretch's {@link Pins}, and the {@link #FRAME}. */
  final double[] ring;

  private final Workshop workshop;
  private final int lanes;
  private final double[] @Nullable [] chunks;

  /** The earlier of the two chunks in the ring. */
  private int lowest;

  /** The results in the ring before this one have no adjoint. */
  private int earliest = Integer.MAX_VALUE;

  ResultAdjoints(Workshop workshop, int results, int lanes) {
    this.workshop = workshop;
    this.lanes = lanes;
    ring = workshop.zeros(2 * CHUNK * lanes + Pins.COUNT + Round.REACH);
    lowest = (results >>> BITS) - 1;
    chunks = new double[Math.max(lowest, 0)][];
  }

  /** The place in the ring of an argument, by its distance in the header of {@code result}. */
  static int argument(int result, int distance) {
    return distance < Pins.FIRST ? result - distance & PLACE : PLACE + 1 + distance - Pins.FIRST;
  }

  /** Moves the sums for pins to their results. */
  void unpin(int[] results) {
    for (int pin = 0; pin < Pins.COUNT; pin++) {
      int place = argument(0, Pins.FIRST + pin);
      if (ring[place] != 0) {
        var _ = add(results[pin], 0, ring[place]);
        ring[place] = 0;
      }
    }
  }

  /** Adds to an adjoint, and gives the sum. */
  double add(int result, int lane, double term) {
    double[] held = holding(result);
    int place = place(result) + lane;
    held[place] += term;
    if (result >>> BITS >= lowest) {
      touch(result);
    }
    return held[place];
  }

  /** Who adds to the ring directly says how far back that may have been. */
  void touch(int result) {
    earliest = Math.min(earliest, result);
  }

  /** With one lane, the last result up to {@code top} that has an adjoint; at least the floor. */
  int lastUsed(int top, int floor) {
    for (int result = top; result > floor; result--) {
      int chunk = result >>> BITS;
      if (chunk >= lowest ? result < earliest : chunks[chunk] == null) {
        result = chunk << BITS;
      } else if (holding(result)[place(result)] != 0) {
        return result;
      }
    }
    return floor;
  }

  /** An adjoint, which becomes zero. */
  double take(int result, int lane) {
    double[] held = holding(result);
    int place = place(result) + lane;
    double adjoint = held[place];
    held[place] = 0;
    return adjoint;
  }

  private int place(int result) {
    return (result & (result >>> BITS >= lowest ? PLACE : CHUNK - 1)) * lanes;
  }

  private double[] holding(int result) {
    int chunk = result >>> BITS;
    if (chunk >= lowest) {
      return ring;
    }
    double[] held = chunks[chunk];
    if (held == null) {
      held = workshop.zeros(CHUNK * lanes);
      chunks[chunk] = held;
    }
    return held;
  }

  /** Moves the ring on to the chunk of a result. All later adjoints have been taken. */
  void reach(int result) {
    while (result >>> BITS <= lowest && --lowest >= 0) {
      double[] held = chunks[lowest];
      if (held != null) {
        System.arraycopy(held, 0, ring, place(lowest << BITS), held.length);
        touch(lowest << BITS);
        Arrays.fill(held, 0);
        workshop.giveBack(held);
        chunks[lowest] = null;
      }
    }
  }

  /** Ends a sweep that has taken every adjoint. */
  void finish() {
    workshop.giveBack(ring);
  }
}
