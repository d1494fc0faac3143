package org.ampi4j.core;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.ampi4j.core.ResultAdjoints.CHUNK;
import static org.ampi4j.core.ScalarTape.A_SHIFT;
import static org.ampi4j.core.ScalarTape.B_SHIFT;
import static org.ampi4j.core.ScalarTape.CURVED;
import static org.ampi4j.core.ScalarTape.DIFFERENCE;
import static org.ampi4j.core.ScalarTape.FAR;
import static org.ampi4j.core.ScalarTape.FAR_CELL;
import static org.ampi4j.core.ScalarTape.FURTHEST;
import static org.ampi4j.core.ScalarTape.KIND;
import static org.ampi4j.core.ScalarTape.KIND_BITS;
import static org.ampi4j.core.ScalarTape.LOAD;
import static org.ampi4j.core.ScalarTape.SCALED;
import static org.ampi4j.core.ScalarTape.START;
import static org.ampi4j.core.ScalarTape.STORE;
import static org.ampi4j.core.ScalarTape.WEIGHTED;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import org.ampi4j.tape.wire.Addresses;
import org.jspecify.annotations.Nullable;

/**
 * Reads a {@link ScalarTape} backwards. A zero adjoint contributes nothing, even through an
 * infinite slope. So does a zero slope of an entry that depends on one result, as a tangent of 0
 * would from there on; two slopes by one result are summed first.
 */
public final class ScalarSweep {

  private final ScalarTape tape;
  private final List<Contents> contents;
  private final int lanes;
  private final @Nullable NanCheck check;
  private final ResultAdjoints adjoints;

  /** Null if every entry takes the long way. Records may move adjoints, so it lasts until one. */
  private final @Nullable PlaneTable planes;

  private int page;
  private int earlier;
  private int @Nullable [] pinned;
  private long numbersEnd;

  /** The address that the header of entry 0 would have, if the page went back so far. */
  private long entries;

  /** The last number that was read, counted back from the end of the page's. */
  private int number;

  private int id;

  /** Until this entry, the sweep does not look for known formulas. */
  private int retry;

  /** A sweep from the end of {@code tape}, whose entries refer to {@code contents} by index. */
  ScalarSweep(ScalarTape tape, List<Contents> contents, int lanes) {
    this.tape = tape;
    this.contents = contents;
    this.lanes = lanes;
    tape.flush();
    check = tape.workshop.nanCheck;
    id = tape.last();
    adjoints = new ResultAdjoints(tape.workshop, id, lanes);
    boolean plain = lanes == 1 && check == null && tape.entries() >= Formulas.FEWEST;
    planes = plain ? tape.workshop.planeTable() : null;
    page = tape.pages.size();
    earlier = id;
    retry = id;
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
    if (id == stop) {
      return false;
    }
    if (planes != null) {
      planes.clear();
    }
    while (id > stop) {
      if (id == earlier) {
        Pages.Stored stored = tape.pages.get(--page);
        earlier = stored.earlier();
        numbersEnd = stored.numbers();
        entries = stored.headers() - (earlier + 1L) * Integer.BYTES;
        pinned = stored.pinned();
        number = 0;
      }
      int end = Math.max(Math.max(stop, earlier), (id & -CHUNK) - 1);
      if (planes != null) {
        end = Math.max(end, id <= retry ? reverseFormulas(end, planes) : retry);
        reverseNear(end, planes);
      }
      if (id > end) {
        reverseAny();
      }
      adjoints.reach(id);
      if (planes != null && pinned != null && (id == earlier || id == stop)) {
        adjoints.unpin(pinned);
      }
    }
    return true;
  }

  /** Ends a sweep that has reached the start of the tape. */
  void finish() {
    adjoints.finish();
    if (planes != null) {
      tape.workshop.giveBack(planes);
    }
  }

  /** Reverses known formulas, and says how far to go on without them. */
  private int reverseFormulas(int end, PlaneTable table) {
    Formulas formulas = tape.workshop.formulas;
    if (id - end < Formulas.FEWEST || !tape.workshop.hasMachineCode()) {
      return end;
    }
    reverseNear(Formulas.start(entries, id, end), table);
    int first = id;
    FormulaCode code = formulas.code();
    if (code != null) {
      var at = new FormulaCode.Position(id, numbersEnd + (long) number * Double.BYTES);
      at = code.reverse(at, end, entries, table, adjoints.ring);
      id = at.id();
      number = (int) ((at.numbers() - numbersEnd) / Double.BYTES);
    }
    if (id - end <= Formula.LONGEST) {
      return end;
    }
    retry = id - formulas.missed(entries, id, adjoints.ring, first - id);
    return retry;
  }

  /**
   * The common case, with one lane. It stops at any other entry, and at an unknown plane.
   *
   * <p>Each entry would wait for the stores of the one after it. So the adjoint of the next result
   * is carried in a register, and headers are read two ahead, which a block's margin allows.
   */
  private void reverseNear(int end, PlaneTable table) {
    double[] bars = adjoints.ring;
    long[] origins = table.origins;
    long numbers = numbersEnd;
    int place = ResultAdjoints.PLACE;
    int next = number;
    int own = id;
    int header = Addresses.getInt(entries, own);
    int following = Addresses.getInt(entries, own - 1);
    double bar = bars[own & place];
    for (; own > end; own--) {
      int third = Addresses.getInt(entries, own - 2);
      int kind = header & KIND;
      double before = bars[own - 1 & place];
      if (kind <= SCALED) {
        int a = header >>> A_SHIFT & FURTHEST;
        int b = header >>> B_SHIFT;
        double toA = bar;
        double toB = bar;
        if (kind == SCALED) {
          toA = alone(bar, Addresses.getDouble(numbers, --next));
        } else if (kind == WEIGHTED) {
          next -= 2;
          double aSlope = Addresses.getDouble(numbers, next);
          double bSlope = Addresses.getDouble(numbers, next + 1);
          toA = toFirst(bar, a, aSlope, b, bSlope);
          toB = toSecond(bar, a, b, bSlope);
        } else if (kind == DIFFERENCE) {
          toA = a == b ? 0 : bar;
          toB = a == b ? 0 : -bar;
        }
        if (a == 1) {
          before += toA;
        } else {
          bars[ResultAdjoints.argument(own, a)] += toA;
        }
        if (b == 1) {
          before += toB;
        } else {
          bars[ResultAdjoints.argument(own, b)] += toB;
        }
      } else {
        long plane = kind > STORE ? 0 : origins[header >>> Short.SIZE];
        if (plane == 0) {
          break;
        }
        int at = header >>> KIND_BITS;
        double held = Addresses.getDouble(plane, at);
        if (kind == STORE) {
          before += held;
          held = 0;
        }
        Addresses.setDouble(plane, at, held + bar);
      }
      bars[own & place] = 0;
      bar = before;
      header = following;
      following = third;
    }
    bars[own & place] = bar;
    id = own;
    number = next;
  }

  // What an adjoint gives to two arguments. These may be results or distances; 0 is a constant.

  private static double toFirst(double bar, int a, double aSlope, int b, double bSlope) {
    return a == b ? alone(bar, aSlope + bSlope) : b == 0 ? alone(bar, aSlope) : times(bar, aSlope);
  }

  private static double toSecond(double bar, int a, int b, double bSlope) {
    return a == b ? 0 : a == 0 ? alone(bar, bSlope) : times(bar, bSlope);
  }

  private static double times(double bar, double slope) {
    return bar == 0 ? 0 : bar * slope;
  }

  private static double alone(double bar, double slope) {
    return slope == 0 ? 0 : times(bar, slope);
  }

  private void reverseAny() {
    int header = Addresses.getInt(entries, id);
    if (check != null && id - START <= tape.sites.size()) {
      check.reversing(tape.sites.get(id - START - 1));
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
    id--;
  }

  private int argument(int distance) {
    if (distance >= Pins.FIRST) {
      return Objects.requireNonNull(pinned)[distance - Pins.FIRST];
    }
    return distance == 0 ? 0 : id - distance;
  }

  private static int first(long arguments) {
    return (int) (arguments >>> 31);
  }

  private static int second(long arguments) {
    return (int) arguments & Integer.MAX_VALUE;
  }

  private double number() {
    return Addresses.getDouble(numbersEnd, --number);
  }

  private void reverseNumberedCell(int header) {
    int which = tape.cells.find(header >>> KIND_BITS);
    Contents accessed = tape.cells.contents(which);
    int first = tape.cells.first(which);
    if (planes != null) {
      long plane = accessed.adjoints(1).write(0).address();
      planes.put(header >>> Short.SIZE, plane - (long) first * Double.BYTES);
    }
    reverseCell(header & KIND, accessed, (header >>> KIND_BITS) - first);
  }

  private void reverseFarCell(int header) {
    long both = Double.doubleToRawLongBits(number());
    reverseCell(header >>> KIND_BITS, contents.get(first(both)), second(both));
  }

  private void reverseCell(int kind, Contents accessed, int cell) {
    if (kind == LOAD) {
      reverseLoad(accessed, cell);
    } else {
      reverseStore(accessed, cell);
    }
  }

  private void reverseCurved() {
    long both = Double.doubleToRawLongBits(number());
    int a = first(both);
    int b = second(both);
    double adjoint = adjoints.add(id, 0, 0);
    for (int lane = lanes - 1; lane > 0; lane--) {
      add(b, lane, times(adjoint, number()));
      add(a, lane, times(adjoint, number()));
    }
    double bSlope = number();
    double aSlope = number();
    for (int lane = 0; lane < lanes; lane++) {
      double bar = take(id, lane);
      add(a, lane, times(bar, aSlope));
      add(b, lane, times(bar, bSlope));
    }
  }

  private void reverseOperation(int header) {
    boolean far = (header & KIND) == FAR;
    int kind = far ? header >>> KIND_BITS : header & KIND;
    double bSlope = kind == WEIGHTED ? number() : kind == DIFFERENCE ? -1 : 1;
    double aSlope = kind >= WEIGHTED ? number() : 1;
    long both = far ? Double.doubleToRawLongBits(number()) : 0;
    int a = far ? first(both) : argument(header >>> A_SHIFT & FURTHEST);
    int b = far ? second(both) : argument(header >>> B_SHIFT);
    for (int lane = 0; lane < lanes; lane++) {
      double bar = take(id, lane);
      add(a, lane, toFirst(bar, a, aSlope, b, bSlope));
      add(b, lane, toSecond(bar, a, b, bSlope));
    }
  }

  private void reverseLoad(Contents from, int at) {
    for (int lane = 0; lane < lanes; lane++) {
      double adjoint = take(id, lane);
      if (adjoint != 0) {
        MemorySegment plane = from.adjoints(lanes).write(lane);
        plane.setAtIndex(JAVA_DOUBLE, at, plane.getAtIndex(JAVA_DOUBLE, at) + adjoint);
      }
    }
  }

  private void reverseStore(Contents to, int at) {
    Planes held = to.adjointsIfAny();
    for (int lane = 0; held != null && lane < lanes; lane++) {
      MemorySegment plane = held.write(lane);
      add(id - 1, lane, plane.getAtIndex(JAVA_DOUBLE, at));
      plane.setAtIndex(JAVA_DOUBLE, at, 0);
    }
  }
}
