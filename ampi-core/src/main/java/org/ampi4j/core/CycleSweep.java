package org.ampi4j.core;

import static org.ampi4j.core.Entries.KIND_BITS;
import static org.ampi4j.core.Formulas.FEWEST;
import static org.ampi4j.core.ResultAdjoints.FRAME;

import org.jspecify.annotations.Nullable;

/**
 * The part of a {@link ScalarSweep} with one lane that reverses {@link Cycles} by their {@link
 * RoundCode}. That takes the rounds whose results nothing outside the cycle has used.
 */
final class CycleSweep {
  /** Machine code holds up the collector, so it is given no more entries at once. */
  private static final int MOST = 1 << 16;

  private final Rounds known;
  private final CellNumbers numbers;
  private final TapeCursor at;
  private final ResultAdjoints adjoints;

  /** The start of the cycle that {@link #code} is for. */
  private int cycle = -1;

  private @Nullable RoundCode code;

  /** So many more entries are left to the other parts if the code cannot go on. */
  private int pause;

  CycleSweep(ScalarTape tape, TapeCursor at, ResultAdjoints adjoints) {
    known = tape.workshop.rounds;
    numbers = tape.cells;
    this.at = at;
    this.adjoints = adjoints;
  }

  /** Goes some way back towards an entry, or else unfolds headers for the other parts. */
  void towards(int stop) {
    if (cycle != at.start) {
      cycle = at.start;
      Round round = Round.of(at);
      code = round == null ? null : known.code(round, at.id - at.start);
      pause = 0;
    }
    if (code == null) {
      at.unfold(Pages.ENTRIES);
    } else if ((at.id - at.start) % at.period != 0) {
      at.unfold(0);
    } else if (reverse(code, Math.max(Math.max(stop, at.start), at.id - MOST))) {
      pause = 0;
    } else {
      at.unfold(pause);
      pause = Math.min(2 * pause + FEWEST, Pages.ENTRIES);
    }
  }

  private boolean reverse(RoundCode compiled, int floor) {
    int[] carried = compiled.carried;
    // The last rounds must leave their carried results above the floor, where all else is zero.
    int margin = carried.length == 0 ? 0 : carried[carried.length - 1] + 1;
    int rounds = (at.id - floor - margin) / at.period;
    if (rounds * at.period < FEWEST) {
      return false;
    }
    rounds = Math.min(rounds, aim(compiled));
    double[] ring = adjoints.ring;
    for (int result : carried) {
      ring[FRAME + result] = adjoints.take(at.id - result, 0);
    }
    int used = adjoints.lastUsed(at.id, at.id - rounds * at.period - margin);
    rounds = (at.id - used - margin) / at.period;
    boolean worthwhile = rounds * at.period >= FEWEST;
    if (worthwhile) {
      compiled.reverse(at, rounds, ring);
      adjoints.reach(at.id);
    }
    for (int result : carried) {
      var _ = adjoints.add(at.id - result, 0, ring[FRAME + result]);
      ring[FRAME + result] = 0;
    }
    return worthwhile;
  }

  /** Tells the code its cells, and says for how many rounds each stays in the same contents. */
  private int aim(RoundCode compiled) {
    int round = (at.id - at.start) / at.period - 1;
    int rounds = round + 1;
    int first = 0;
    int cells = 0;
    long plane = 0;
    for (int result : compiled.accesses) {
      int number = at.header(round, at.period - 1 - result) >>> KIND_BITS;
      if (number < first || number - first >= cells) {
        int which = numbers.find(number);
        first = numbers.first(which);
        cells = numbers.contents(which).cells();
        plane = numbers.contents(which).adjoints(1).write(0).address();
      }
      int cell = number - first;
      compiled.cells[result] = plane + (long) cell * Double.BYTES;
      int step = compiled.round.step(result);
      if (step != 0) {
        rounds = Math.min(rounds, 1 + (step > 0 ? cell / step : (cells - 1 - cell) / -step));
      }
    }
    return rounds;
  }
}
