package org.ampi4j.core;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.ampi4j.core.FormulaCode.WORDS;
import static org.ampi4j.core.ResultAdjoints.CHUNK;
import static org.ampi4j.core.ScalarTape.A_SHIFT;
import static org.ampi4j.core.ScalarTape.B_SHIFT;
import static org.ampi4j.core.ScalarTape.CURVED;
import static org.ampi4j.core.ScalarTape.DIFFERENCE;
import static org.ampi4j.core.ScalarTape.FRESH;
import static org.ampi4j.core.ScalarTape.FURTHEST;
import static org.ampi4j.core.ScalarTape.INDEX;
import static org.ampi4j.core.ScalarTape.KIND;
import static org.ampi4j.core.ScalarTape.KIND_BITS;
import static org.ampi4j.core.ScalarTape.LOAD;
import static org.ampi4j.core.ScalarTape.NEAR_LOAD;
import static org.ampi4j.core.ScalarTape.NEAR_STORE;
import static org.ampi4j.core.ScalarTape.STEP_SHIFT;
import static org.ampi4j.core.ScalarTape.STORE;
import static org.ampi4j.core.ScalarTape.SUM;
import static org.ampi4j.core.ScalarTape.WEIGHTED;

import java.lang.foreign.MemorySegment;
import java.util.List;
import org.ampi4j.tape.wire.Addresses;
import org.jspecify.annotations.Nullable;

/**
 * Reads a {@link ScalarTape} backwards. A zero adjoint contributes nothing, even through an
 * infinite slope.
 */
public final class ScalarSweep {

  private final ScalarTape tape;
  private final List<Contents> contents;
  private final int lanes;
  private final @Nullable NanCheck check;
  private final ResultAdjoints adjoints;

  /** After some words, for each index the address of its adjoints or 0. Records may move them. */
  private final long[] planes;

  /** The places in {@link #planes} that have an address. */
  private final int[] known;

  private int knownCount;

  private int page;
  private int earlier;
  private long headers;

  /** The last number that was read, counted back from the page's headers. */
  private int number;

  private int id;
  private int cell;

  /** Until this entry, the sweep does not look for known formulas. */
  private int retry;

  /** A sweep from the end of {@code tape}, whose entries refer to {@code contents} by index. */
  ScalarSweep(ScalarTape tape, List<Contents> contents, int lanes) {
    this.tape = tape;
    this.contents = contents;
    this.lanes = lanes;
    tape.flush();
    check = tape.workshop.nanCheck;
    id = tape.results();
    adjoints = new ResultAdjoints(tape.workshop, id, lanes);
    planes = new long[WORDS + Math.min(contents.size(), INDEX + 1)];
    known = new int[planes.length];
    page = tape.pages.size();
    earlier = id;
    retry = id;
    cell = tape.cell;
  }

  public int lanes() {
    return lanes;
  }

  /** Adds {@code adjoint} x {@code slope} to the adjoint of a result. */
  public void add(int result, int lane, double adjoint, double slope) {
    if (adjoint != 0 && result != 0) {
      double sum = adjoints.add(result, lane, adjoint * slope);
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
    while (knownCount > 0) {
      planes[known[--knownCount]] = 0;
    }
    while (id > stop) {
      if (id == earlier) {
        Pages.Stored stored = tape.pages.get(--page);
        earlier = stored.earlier();
        headers = stored.headers();
        number = 0;
      }
      int end = Math.max(Math.max(stop, earlier), (id & -CHUNK) - 1);
      if (lanes == 1 && check == null) {
        end = Math.max(end, id <= retry ? reverseFormulas(end) : retry);
        reverseNear(end);
      }
      if (id > end) {
        reverseAny();
      }
      adjoints.reach(id);
    }
    return true;
  }

  /** Ends a sweep that has reached the start of the tape. */
  void finish() {
    adjoints.finish();
  }

  /** Reverses known formulas, and says how far to go on without them. */
  private int reverseFormulas(int end) {
    Formulas formulas = tape.workshop.formulas;
    if (id - end < Formulas.FEWEST) {
      return end;
    }
    long entries = headers - (earlier + 1L) * Integer.BYTES;
    reverseNear(Formulas.start(entries, id, end));
    int first = id;
    FormulaCode code = formulas.code();
    if (code != null) {
      var at = new FormulaCode.Position(id, headers + (long) number * Double.BYTES, cell);
      at = code.reverse(at, end, entries, planes, adjoints.ring);
      id = at.id();
      number = (int) ((at.numbers() - headers) / Double.BYTES);
      cell = at.cell();
    }
    if (id - end <= Formulas.LONGEST) {
      return end;
    }
    retry = id - formulas.missed(entries, id, first - id);
    return retry;
  }

  /**
   * The common case, with one lane. It stops at any other entry, and at an unknown plane.
   *
   * <p>Each entry would wait for the stores of the one after it. So the adjoint of the next result
   * is carried in a register, and headers are read two ahead, which a block's margin allows.
   */
  private void reverseNear(int end) {
    double[] bars = adjoints.ring;
    long[] addresses = planes;
    long numbers = headers;
    long entries = headers - (earlier + 1L) * Integer.BYTES;
    int place = bars.length - 1;
    int next = number;
    int at = cell;
    int own = id;
    int header = Addresses.getInt(entries, own);
    int following = Addresses.getInt(entries, own - 1);
    double bar = bars[own & place];
    for (; own > end; own--) {
      int third = Addresses.getInt(entries, own - 2);
      int kind = header & KIND;
      double before = bars[own - 1 & place];
      if (kind <= WEIGHTED) {
        double toA = bar;
        double toB = bar;
        if (kind == WEIGHTED) {
          next -= 2;
          if (bar != 0) {
            toA *= Addresses.getDouble(numbers, next);
            toB *= Addresses.getDouble(numbers, next + 1);
          }
        } else if (kind == DIFFERENCE) {
          toB = -bar;
        }
        int a = header >>> A_SHIFT & FURTHEST;
        int b = header >>> B_SHIFT;
        if (a == 1) {
          before += toA;
        } else {
          bars[own - a & place] += toA;
        }
        if (b == 1) {
          before += toB;
        } else {
          bars[own - b & place] += toB;
        }
      } else {
        long plane = kind > NEAR_STORE ? 0 : addresses[WORDS + (header >>> KIND_BITS & INDEX)];
        if (plane == 0) {
          break;
        }
        double held = Addresses.getDouble(plane, at);
        if (kind == NEAR_STORE) {
          before += held;
          held = 0;
        }
        Addresses.setDouble(plane, at, held + bar);
        at -= header >> STEP_SHIFT;
      }
      bars[own & place] = 0;
      bar = before;
      header = following;
      following = third;
    }
    bars[own & place] = bar;
    id = own;
    number = next;
    cell = at;
  }

  private void reverseAny() {
    int header = Addresses.getInt(headers, id - earlier - 1);
    if (check != null && id < tape.sites.size()) {
      check.reversing(tape.sites.get(id));
    }
    int at = cell;
    int a = id - (header >>> A_SHIFT & FURTHEST);
    int b = header >>> B_SHIFT == 0 ? 0 : id - (header >>> B_SHIFT);
    switch (header & KIND) {
      case SUM -> reverseOperation(a, b, 1, 1);
      case DIFFERENCE -> reverseOperation(a, b, -1, 1);
      case WEIGHTED -> reverseOperation(a, b, number(), number());
      case NEAR_LOAD -> reverseLoad(nearContents(header), at);
      case NEAR_STORE -> reverseStore(nearContents(header), at, id - 1, 1);
      case LOAD -> reverseLoad(farContents(header), at);
      case STORE -> reverseStore(farContents(header), at, (int) number(), number());
      default -> reverseOther(header);
    }
    id--;
  }

  private double number() {
    return Addresses.getDouble(headers, --number);
  }

  private Contents nearContents(int header) {
    cell -= header >> STEP_SHIFT;
    int index = header >>> KIND_BITS & INDEX;
    if (lanes == 1 && check == null) {
      planes[WORDS + index] = contents.get(index).adjoints(1).write(0).address();
      known[knownCount++] = WORDS + index;
    }
    return contents.get(index);
  }

  private Contents farContents(int header) {
    cell = (int) number();
    return contents.get(header >>> KIND_BITS);
  }

  private void reverseOther(int header) {
    if (header == FRESH) {
      reverseOperation(0, 0, 0, 0);
      return;
    }
    long arguments = Double.doubleToRawLongBits(number());
    int a = (int) (arguments >>> 31);
    int b = (int) arguments & Integer.MAX_VALUE;
    if (header == CURVED) {
      double adjoint = adjoints.add(id, 0, 0);
      for (int lane = lanes - 1; lane > 0; lane--) {
        add(b, lane, adjoint, number());
        add(a, lane, adjoint, number());
      }
    }
    reverseOperation(a, b, number(), number());
  }

  /** The slopes come in the order in which they are read. */
  private void reverseOperation(int a, int b, double bSlope, double aSlope) {
    for (int lane = 0; lane < lanes; lane++) {
      double adjoint = take(id, lane);
      add(a, lane, adjoint, aSlope);
      add(b, lane, adjoint, bSlope);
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

  private void reverseStore(Contents to, int at, int stored, double slope) {
    Planes held = to.adjointsIfAny();
    for (int lane = 0; held != null && lane < lanes; lane++) {
      MemorySegment plane = held.write(lane);
      add(stored, lane, plane.getAtIndex(JAVA_DOUBLE, at), slope);
      plane.setAtIndex(JAVA_DOUBLE, at, 0);
    }
  }
}
