package org.ampi4j.core;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.ampi4j.core.Page.BITS;
import static org.ampi4j.core.Page.PLACE;
import static org.ampi4j.core.ScalarTape.A_SHIFT;
import static org.ampi4j.core.ScalarTape.A_STORED;
import static org.ampi4j.core.ScalarTape.B_NEGATIVE;
import static org.ampi4j.core.ScalarTape.B_SHIFT;
import static org.ampi4j.core.ScalarTape.B_STORED;
import static org.ampi4j.core.ScalarTape.CURVED;
import static org.ampi4j.core.ScalarTape.FAR;
import static org.ampi4j.core.ScalarTape.INDEX_BITS;
import static org.ampi4j.core.ScalarTape.KIND_BITS;
import static org.ampi4j.core.ScalarTape.LOAD;
import static org.ampi4j.core.ScalarTape.NEAR;
import static org.ampi4j.core.ScalarTape.NEAR_LOAD;
import static org.ampi4j.core.ScalarTape.NEAR_STORE;
import static org.ampi4j.core.ScalarTape.STEP_SHIFT;
import static org.ampi4j.core.ScalarTape.STORE;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a {@link ScalarTape} backwards. The adjoints of a page are taken at first use and given
 * back as the sweep passes it. A zero adjoint contributes nothing, even through an infinite slope.
 */
public final class ScalarSweep {
  private static final int KIND = (1 << KIND_BITS) - 1;
  private static final int INDEX = (1 << INDEX_BITS) - 1;
  private static final int PLANES_KEPT = 32;

  private final ScalarTape tape;
  private final List<Contents> contents;
  private final int lanes;
  private final @Nullable NanCheck check;
  private final double[] @Nullable [] adjoints;

  // The adjoints of the contents that were used last. Records between entries may move them.
  private final int[] planeOwners = new int[PLANES_KEPT];
  private final MemorySegment[] planes = new MemorySegment[PLANES_KEPT];

  private Page page;
  private int numbers;
  private int id;
  private int cell;

  /** A sweep from the end of {@code tape}, whose entries refer to {@code contents} by index. */
  ScalarSweep(ScalarTape tape, List<Contents> contents, int lanes) {
    this.tape = tape;
    this.contents = contents;
    this.lanes = lanes;
    check = tape.workshop.nanCheck;
    id = tape.results();
    adjoints = new double[(id >>> BITS) + 1][];
    page = tape.page;
    numbers = tape.numbers;
    cell = tape.cell;
  }

  public int lanes() {
    return lanes;
  }

  /** Adds {@code adjoint} x {@code slope} to the adjoint of a result. */
  public void add(int result, int lane, double adjoint, double slope) {
    if (adjoint != 0) {
      double[] held = holding(result);
      held[place(result) + lane] += adjoint * slope;
      if (check != null) {
        check.adjoint(held[place(result) + lane]);
      }
    }
  }

  /** The adjoint of a result, which becomes zero. */
  public double take(int result, int lane) {
    double[] held = adjoints[result >>> BITS];
    if (held == null) {
      return 0;
    }
    double adjoint = held[place(result) + lane];
    held[place(result) + lane] = 0;
    return adjoint;
  }

  private int place(int result) {
    return (result & PLACE) * lanes;
  }

  private double[] holding(int result) {
    double[] held = adjoints[result >>> BITS];
    if (held == null) {
      held = tape.workshop.zeros(lanes);
      adjoints[result >>> BITS] = held;
    }
    return held;
  }

  /** Reverses the entries after the one with this number, and says whether there were any. */
  boolean backTo(int stop) {
    if (id == stop) {
      return false;
    }
    Arrays.fill(planeOwners, -1);
    while (id > stop) {
      if (lanes == 1 && check == null) {
        reverseNear(Math.max(stop - (id & ~PLACE), 0));
      }
      if (id > stop) {
        reverseAny();
      }
    }
    return true;
  }

  /** Ends a sweep that has reached the start of the tape. */
  void finish() {
    giveBack(0);
    if (!page.equals(tape.page)) {
      tape.workshop.giveBack(page);
    }
  }

  /** The common case, with one lane. It stops at a place of this page, or at any other entry. */
  private void reverseNear(int stop) {
    int[] headers = page.headers;
    double[] slopes = page.numbers;
    double[] bars = holding(id);
    int next = numbers;
    int at = cell;
    int own = id & PLACE;
    // Most entries use the result just before them, whose share so stays in a register.
    double carry = 0;
    for (; own > stop; own--) {
      int header = headers[own];
      if ((header & KIND) > NEAR_STORE) {
        break;
      }
      double bar = bars[own] + carry;
      carry = 0;
      if ((header & KIND) == NEAR) {
        double toB = (header & B_NEGATIVE) == 0 ? bar : -bar;
        double toA = bar;
        if ((header & B_STORED) != 0) {
          toB *= slopes[--next];
        }
        if ((header & A_STORED) != 0) {
          toA *= slopes[--next];
        }
        if (bar != 0) {
          int a = header >>> A_SHIFT & PLACE;
          int b = header >>> B_SHIFT;
          if (b == own - 1) {
            carry = toB;
            bars[a] += toA;
          } else if (a == own - 1) {
            carry = toA;
            bars[b] += toB;
          } else {
            bars[a] += toA;
            bars[b] += toB;
          }
        }
      } else {
        MemorySegment plane = plane(header >>> KIND_BITS & INDEX);
        double held = plane.getAtIndex(JAVA_DOUBLE, at);
        if ((header & KIND) == NEAR_STORE) {
          carry = held;
          held = 0;
        }
        plane.setAtIndex(JAVA_DOUBLE, at, held + bar);
        at -= header >> STEP_SHIFT;
      }
      bars[own] = 0;
    }
    bars[own] += carry;
    id = (id & ~PLACE) | own;
    numbers = next;
    cell = at;
  }

  private MemorySegment plane(int index) {
    int slot = index & (PLANES_KEPT - 1);
    if (planeOwners[slot] != index) {
      planeOwners[slot] = index;
      planes[slot] = contents.get(index).adjoints(1).write(0);
    }
    return planes[slot];
  }

  private void reverseAny() {
    int header = page.headers[id & PLACE];
    if (check != null && id < tape.sites.size()) {
      check.reversing(tape.sites.get(id));
    }
    int at = cell;
    switch (header & KIND) {
      case NEAR -> {
        int first = id & ~PLACE;
        reverseOperation(header, first | (header >>> A_SHIFT & PLACE), first | header >>> B_SHIFT);
      }
      case FAR -> {
        int b = (int) number();
        reverseOperation(header, (int) number(), b);
      }
      case NEAR_LOAD -> reverseLoad(nearContents(header), at);
      case NEAR_STORE -> reverseStore(nearContents(header), at, id - 1, 1);
      case LOAD -> reverseLoad(farContents(header), at);
      case STORE -> reverseStore(farContents(header), at, (int) number(), number());
      default -> {
        for (int lane = 0; lane < lanes; lane++) {
          var _ = take(id, lane);
        }
      }
    }
    if ((id-- & PLACE) == 0) {
      giveBack((id >>> BITS) + 1);
      page = page.equals(tape.page) ? tape.workshop.page() : page;
      numbers = tape.pages.read(id >>> BITS, page);
    }
  }

  private double number() {
    return page.numbers[--numbers];
  }

  private Contents nearContents(int header) {
    cell -= header >> STEP_SHIFT;
    return contents.get(header >>> KIND_BITS & INDEX);
  }

  private Contents farContents(int header) {
    cell = (int) number();
    return contents.get(header >>> KIND_BITS);
  }

  private void reverseOperation(int header, int a, int b) {
    if ((header & CURVED) != 0) {
      double adjoint = holding(id)[place(id)];
      for (int lane = lanes - 1; lane > 0; lane--) {
        add(b, lane, b == 0 ? 0 : adjoint, number());
        add(a, lane, adjoint, number());
      }
    }
    double bSlope = (header & B_STORED) != 0 ? number() : (header & B_NEGATIVE) == 0 ? 1 : -1;
    double aSlope = (header & A_STORED) != 0 ? number() : 1;
    for (int lane = 0; lane < lanes; lane++) {
      double adjoint = take(id, lane);
      add(a, lane, adjoint, aSlope);
      add(b, lane, b == 0 ? 0 : adjoint, bSlope);
    }
  }

  /** Every adjoint of a page that the sweep has passed was taken, so they are all zeros again. */
  private void giveBack(int index) {
    double[] held = adjoints[index];
    if (held != null) {
      tape.workshop.giveBack(held);
      adjoints[index] = null;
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
      if (stored != 0) {
        add(stored, lane, plane.getAtIndex(JAVA_DOUBLE, at), slope);
      }
      plane.setAtIndex(JAVA_DOUBLE, at, 0);
    }
  }
}
