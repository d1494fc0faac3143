package org.ampi4j.core;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.ampi4j.core.Entries.CURVED;
import static org.ampi4j.core.Entries.DIFFERENCE;
import static org.ampi4j.core.Entries.FAR;
import static org.ampi4j.core.Entries.FAR_CELL;
import static org.ampi4j.core.Entries.KIND;
import static org.ampi4j.core.Entries.KIND_BITS;
import static org.ampi4j.core.Entries.LOAD;
import static org.ampi4j.core.Entries.STORE;
import static org.ampi4j.core.Entries.WEIGHTED;
import static org.ampi4j.core.ResultAdjoints.CHUNK;
import static org.ampi4j.core.ScalarTape.START;

import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a {@link ScalarTape} backwards, with any number of lanes. */
public final class ScalarSweep {
  private final ScalarTape tape;
  private final List<Contents> contents;
  private final int lanes;
  private final @Nullable NanCheck check;
  private final TapeCursor at;
  private final ResultAdjoints adjoints;
  private final @Nullable QuickSweep quick;
  private final @Nullable CycleSweep cycles;

  /** A sweep from the end of {@code tape}, whose entries refer to {@code contents} by index. */
  ScalarSweep(ScalarTape tape, List<Contents> contents, int lanes) {
    this.tape = tape;
    this.contents = contents;
    this.lanes = lanes;
    check = tape.workshop.nanCheck;
    at = new TapeCursor(tape);
    adjoints = new ResultAdjoints(tape.workshop, at.id, lanes);
    boolean plain = lanes == 1 && check == null && tape.entries() >= Formulas.FEWEST;
    quick = plain ? new QuickSweep(tape.workshop, at, adjoints) : null;
    cycles = plain && tape.workshop.hasMachineCode() ? new CycleSweep(tape, at, adjoints) : null;
  }

  public int lanes() {
    return lanes;
  }

  /** Adds to the adjoint of a result. */
  public void add(int result, int lane, double adjoint) {
    if (adjoint != 0 && result != 0) {
      double sum = adjoints.add(result, lane, adjoint);
      if (check != null) {
        check.adjoint(sum);
      }
    }
  }

  /** The adjoint of a result, which becomes zero. */
  public double take(int result, int lane) {
    return adjoints.take(result, lane);
  }

  /** Reverses the entries after the one with this number, and says whether there were any. */
  boolean backTo(int stop) {
    if (at.id == stop) {
      return false;
    }
    if (quick != null) {
      quick.planes.clear();
    }
    while (at.id > stop) {
      at.turn();
      if (at.id > at.earlier) {
        int end = Math.max(Math.max(stop, at.earlier), (at.id & -CHUNK) - 1);
        if (quick == null || !quick.towards(end)) {
          reverseAny();
        }
      } else if (cycles != null) {
        cycles.towards(stop);
      } else {
        at.unfold(Pages.ENTRIES);
      }
      adjoints.reach(at.id);
      if (quick != null && (at.id == at.start || at.id == stop)) {
        quick.settle();
      }
    }
    return true;
  }

  /** Ends a sweep that has reached the start of the tape. */
  void finish() {
    adjoints.finish();
    if (quick != null) {
      quick.finish();
    }
  }

  private void reverseAny() {
    int header = at.header();
    if (check != null && at.id - START <= tape.sites.size()) {
      check.reversing(tape.sites.get(at.id - START - 1));
    }
    switch (header & KIND) {
      case LOAD, STORE -> reverseNumberedCell(header);
      case FAR_CELL -> reverseFarCell(header);
      default -> {
        if (header == CURVED) {
          reverseCurved();
        } else {
          reverseOperation(header);
        }
      }
    }
    at.id--;
  }

  private void reverseNumberedCell(int header) {
    int which = tape.cells.find(header >>> KIND_BITS);
    Contents accessed = tape.cells.contents(which);
    int first = tape.cells.first(which);
    if (quick != null) {
      long plane = accessed.adjoints(1).write(0).address();
      quick.planes.put(header >>> Short.SIZE, plane - (long) first * Double.BYTES);
    }
    reverseCell(header & KIND, accessed, (header >>> KIND_BITS) - first);
  }

  private void reverseFarCell(int header) {
    double both = at.number();
    reverseCell(header >>> KIND_BITS, contents.get(Entries.first(both)), Entries.second(both));
  }

  private void reverseCell(int kind, Contents accessed, int cell) {
    if (kind == LOAD) {
      reverseLoad(accessed, cell);
    } else {
      reverseStore(accessed, cell);
    }
  }

  private void reverseCurved() {
    double both = at.number();
    int a = Entries.first(both);
    int b = Entries.second(both);
    double adjoint = adjoints.add(at.id, 0, 0);
    for (int lane = lanes - 1; lane > 0; lane--) {
      add(b, lane, Slopes.times(adjoint, at.number()));
      add(a, lane, Slopes.times(adjoint, at.number()));
    }
    double bSlope = at.number();
    double aSlope = at.number();
    for (int lane = 0; lane < lanes; lane++) {
      double bar = take(at.id, lane);
      add(a, lane, Slopes.times(bar, aSlope));
      add(b, lane, Slopes.times(bar, bSlope));
    }
  }

  private void reverseOperation(int header) {
    boolean far = (header & KIND) == FAR;
    int kind = far ? header >>> KIND_BITS : header & KIND;
    double bSlope = kind == WEIGHTED ? at.number() : kind == DIFFERENCE ? -1 : 1;
    double aSlope = kind >= WEIGHTED ? at.number() : 1;
    double both = far ? at.number() : 0;
    int a = far ? Entries.first(both) : at.argument(Entries.toFirst(header));
    int b = far ? Entries.second(both) : at.argument(Entries.toSecond(header));
    for (int lane = 0; lane < lanes; lane++) {
      double bar = take(at.id, lane);
      add(a, lane, Slopes.toFirst(bar, a, aSlope, b, bSlope));
      add(b, lane, Slopes.toSecond(bar, a, b, bSlope));
    }
  }

  private void reverseLoad(Contents from, int cell) {
    for (int lane = 0; lane < lanes; lane++) {
      double adjoint = take(at.id, lane);
      if (adjoint != 0) {
        MemorySegment plane = from.adjoints(lanes).write(lane);
        plane.setAtIndex(JAVA_DOUBLE, cell, plane.getAtIndex(JAVA_DOUBLE, cell) + adjoint);
      }
    }
  }

  private void reverseStore(Contents to, int cell) {
    Planes held = to.adjointsIfAny();
    for (int lane = 0; held != null && lane < lanes; lane++) {
      MemorySegment plane = held.write(lane);
      add(at.id - 1, lane, plane.getAtIndex(JAVA_DOUBLE, cell));
      plane.setAtIndex(JAVA_DOUBLE, cell, 0);
    }
  }
}
