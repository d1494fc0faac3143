package org.ampi4j.core;

import static org.ampi4j.core.Entries.DIFFERENCE;
import static org.ampi4j.core.Entries.KIND;
import static org.ampi4j.core.Entries.KIND_BITS;
import static org.ampi4j.core.Entries.SCALED;
import static org.ampi4j.core.Entries.STORE;
import static org.ampi4j.core.Entries.WEIGHTED;

import org.ampi4j.transport.Addresses;

/** The part of a {@link ScalarSweep} with one lane that reverses the common entries. */
final class QuickSweep {
  /** Records may move adjoints, so it lasts until one. */
  final PlaneTable planes;

  private final Workshop workshop;
  private final TapeCursor at;
  private final ResultAdjoints adjoints;

  /** Until this entry, it does not look for known formulas. */
  private int retry;

  QuickSweep(Workshop workshop, TapeCursor at, ResultAdjoints adjoints) {
    this.workshop = workshop;
    this.at = at;
    this.adjoints = adjoints;
    planes = workshop.planeTable();
    retry = at.id;
  }

  /**
   * Goes some way back towards an entry of the same chunk whose header is at hand.
   *
   * @return false if it stopped at an entry that it cannot reverse
   */
  boolean towards(int end) {
    int goal = Math.max(end, at.id <= retry ? reverseFormulas(end) : retry);
    reverseNear(goal);
    return at.id == goal;
  }

  /** Before the sweep leaves a stretch, and before a record. */
  void settle() {
    if (at.pinned != null) {
      adjoints.unpin(at.pinned);
    }
  }

  void finish() {
    workshop.giveBack(planes);
  }

  /** Reverses known formulas, and says how far to go on without them. */
  private int reverseFormulas(int end) {
    if (at.id - end < Formulas.FEWEST || !workshop.hasMachineCode()) {
      return end;
    }
    reverseNear(Formulas.start(at.entries, at.id, end));
    int first = at.id;
    FormulaCode code = workshop.formulas.code();
    if (code != null) {
      code.reverse(at, end, planes, adjoints.ring);
      adjoints.touch(at.id - code.reach);
    }
    if (at.id - end <= Formula.LONGEST) {
      return end;
    }
    retry = at.id - workshop.formulas.missed(at.entries, at.id, adjoints.ring, first - at.id);
    return retry;
  }

  /**
   * It stops at an entry whose header does not say all, and at an unknown slot.
   *
   * <p>Each entry would wait for the stores of the one after it. So the adjoint of the next result
   * is carried in a register, and headers are read two ahead, which a block's margin allows.
   */
  private void reverseNear(int end) {
    double[] bars = adjoints.ring;
    long[] origins = planes.origins;
    long entries = at.entries;
    long numbers = at.numbers;
    int place = ResultAdjoints.PLACE;
    int next = 0;
    int reach = 0;
    int own = at.id;
    int header = Addresses.getInt(entries, own);
    int following = Addresses.getInt(entries, own - 1);
    double bar = bars[own & place];
    for (; own > end; own--) {
      int third = Addresses.getInt(entries, own - 2);
      int kind = header & KIND;
      double before = bars[own - 1 & place];
      if (kind <= SCALED) {
        int a = Entries.toFirst(header);
        int b = Entries.toSecond(header);
        double toA = bar;
        double toB = bar;
        if (kind == SCALED) {
          toA = Slopes.alone(bar, Addresses.getDouble(numbers, --next));
        } else if (kind == WEIGHTED) {
          next -= 2;
          double aSlope = Addresses.getDouble(numbers, next);
          double bSlope = Addresses.getDouble(numbers, next + 1);
          toA = Slopes.toFirst(bar, a, aSlope, b, bSlope);
          toB = Slopes.toSecond(bar, a, b, bSlope);
        } else if (kind == DIFFERENCE) {
          toA = a == b ? 0 : bar;
          toB = a == b ? 0 : -bar;
        }
        if (a == 1) {
          before += toA;
        } else {
          bars[ResultAdjoints.argument(own, a)] += toA;
          reach |= a < Pins.FIRST ? a : 0;
        }
        if (b == 1) {
          before += toB;
        } else {
          bars[ResultAdjoints.argument(own, b)] += toB;
          reach |= b < Pins.FIRST ? b : 0;
        }
      } else {
        long plane = kind > STORE ? 0 : origins[header >>> Short.SIZE];
        if (plane == 0) {
          break;
        }
        int cell = header >>> KIND_BITS;
        double held = Addresses.getDouble(plane, cell);
        if (kind == STORE) {
          before += held;
          held = 0;
        }
        Addresses.setDouble(plane, cell, held + bar);
      }
      bars[own & place] = 0;
      bar = before;
      header = following;
      following = third;
    }
    bars[own & place] = bar;
    adjoints.touch(own - reach);
    at.id = own;
    at.numbers = numbers + (long) next * Double.BYTES;
  }
}
