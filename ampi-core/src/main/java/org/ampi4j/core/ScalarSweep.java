package org.ampi4j.core;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.ampi4j.core.ScalarTape.ABSENT;
import static org.ampi4j.core.ScalarTape.CODES_END;
import static org.ampi4j.core.ScalarTape.CURVED;
import static org.ampi4j.core.ScalarTape.DISTANCE_BITS;
import static org.ampi4j.core.ScalarTape.FAR;
import static org.ampi4j.core.ScalarTape.INDEX_BITS;
import static org.ampi4j.core.ScalarTape.KIND_BITS;
import static org.ampi4j.core.ScalarTape.LOAD;
import static org.ampi4j.core.ScalarTape.NEAR;
import static org.ampi4j.core.ScalarTape.NEAR_LOAD;
import static org.ampi4j.core.ScalarTape.NEAR_STORE;
import static org.ampi4j.core.ScalarTape.PLUS;
import static org.ampi4j.core.ScalarTape.STEP_SHIFT;
import static org.ampi4j.core.ScalarTape.STORED;
import static org.ampi4j.core.Workshop.ADJOINT_BITS;
import static org.ampi4j.core.Workshop.ADJOINT_LENGTH;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a {@link ScalarTape} backwards. Adjoints live in chunks that are taken at first use and
 * given back as the sweep passes them. A zero adjoint contributes nothing, even through an infinite
 * slope.
 */
public final class ScalarSweep {
  private static final int KIND = (1 << KIND_BITS) - 1;
  private static final int DISTANCE = (1 << DISTANCE_BITS) - 1;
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

  private int[] code;
  private int page;
  private int word;
  private int id;
  private int cell;

  /** A sweep from the end of {@code tape}, whose entries refer to {@code contents} by index. */
  ScalarSweep(ScalarTape tape, List<Contents> contents, int lanes) {
    this.tape = tape;
    this.contents = contents;
    this.lanes = lanes;
    check = tape.workshop.nanCheck;
    id = tape.results();
    adjoints = new double[(id >>> ADJOINT_BITS) + 1][];
    code = tape.code;
    page = tape.pages.count();
    word = tape.end;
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
    double[] held = adjoints[result >>> ADJOINT_BITS];
    if (held == null) {
      return 0;
    }
    double adjoint = held[place(result) + lane];
    held[place(result) + lane] = 0;
    return adjoint;
  }

  private int place(int result) {
    return (result & (ADJOINT_LENGTH - 1)) * lanes;
  }

  private double[] holding(int result) {
    double[] held = adjoints[result >>> ADJOINT_BITS];
    if (held == null) {
      held = tape.workshop.zeros(lanes);
      adjoints[result >>> ADJOINT_BITS] = held;
    }
    return held;
  }

  /** Reverses the entries from here back to a {@link ScalarTape#mark}; says if there were any. */
  boolean backTo(long mark) {
    if (mark == ((long) page << 32 | word)) {
      return false;
    }
    Arrays.fill(planeOwners, -1);
    while (page > mark >>> 32) {
      reverse(0);
      if (page == tape.pages.count()) {
        code = tape.code.length > Pages.WORDS ? new int[tape.code.length] : tape.workshop.page();
      }
      word = tape.pages.read(--page, code);
    }
    reverse((int) mark);
    return true;
  }

  /** Ends a sweep that has reached the start of the tape. */
  void finish() {
    giveBack(0);
    if (page < tape.pages.count()) {
      tape.workshop.giveBack(code);
    }
  }

  private void reverse(int stop) {
    while (word > stop) {
      if (lanes == 1 && check == null) {
        reverseNear(stop);
      }
      if (word > stop) {
        reverseAny();
      }
    }
  }

  /** The common case: one lane, and entries whose adjoints all lie in the present chunk. */
  private void reverseNear(int stop) {
    int[] words = code;
    double[] bars = holding(id);
    int at = word;
    int own = id & (ADJOINT_LENGTH - 1);
    int place = cell;
    while (at > stop && own > 0) {
      int header = words[at - 1];
      int kind = header & KIND;
      if (kind == NEAR) {
        int a = own - (header >>> CODES_END & DISTANCE);
        int b = own - (header >>> (CODES_END + DISTANCE_BITS));
        int aCode = header >>> KIND_BITS & 3;
        int bCode = header >>> (KIND_BITS + 2) & 3;
        if ((a | b) < 0 || aCode == ABSENT) {
          break;
        }
        at--;
        double bar = bars[own];
        bars[own--] = 0;
        double toB = bCode == PLUS ? bar : -bar;
        if (bCode == STORED) {
          at -= 2;
          toB = bar == 0 ? 0 : bar * read(words, at);
        }
        double toA = aCode == PLUS ? bar : -bar;
        if (aCode == STORED) {
          at -= 2;
          toA = bar == 0 ? 0 : bar * read(words, at);
        }
        bars[a] += toA;
        bars[b] += toB;
      } else if (kind == NEAR_LOAD || kind == NEAR_STORE) {
        at--;
        MemorySegment plane = plane(header >>> KIND_BITS & INDEX);
        double sum = plane.getAtIndex(JAVA_DOUBLE, place) + bars[own];
        if (kind == NEAR_LOAD) {
          plane.setAtIndex(JAVA_DOUBLE, place, sum);
          bars[own--] = 0;
        } else {
          plane.setAtIndex(JAVA_DOUBLE, place, 0);
          bars[own] = sum;
        }
        place -= header >> STEP_SHIFT;
      } else {
        break;
      }
    }
    word = at;
    id = (id & -ADJOINT_LENGTH) | own;
    cell = place;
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
    int header = code[--word];
    int kind = header & KIND;
    if (check != null && id > 0 && id < tape.sites.size()) {
      check.reversing(tape.sites.get(id));
    }
    if (kind == NEAR || kind == FAR) {
      reverseOperation(header);
    } else {
      boolean near = kind == NEAR_LOAD || kind == NEAR_STORE;
      Contents array = contents.get(near ? header >>> KIND_BITS & INDEX : header >>> KIND_BITS);
      int place = cell;
      cell = near ? cell - (header >> STEP_SHIFT) : code[--word];
      if (kind != NEAR_LOAD && kind != LOAD) {
        word -= near ? 0 : 3;
        reverseStore(array, place, near ? id : code[word + 2], near ? 1 : read(code, word));
        return;
      }
      reverseLoad(array, place);
    }
    if ((id & (ADJOINT_LENGTH - 1)) == 0) {
      giveBack(id >>> ADJOINT_BITS);
    }
    id--;
  }

  private void reverseOperation(int header) {
    boolean near = (header & KIND) == NEAR;
    int b = near ? id - (header >>> (CODES_END + DISTANCE_BITS)) : code[--word];
    int a = near ? id - (header >>> CODES_END & DISTANCE) : code[--word];
    if (!near && (header & CURVED) != 0) {
      word -= 4 * (lanes - 1);
      addCurvature(a, b);
    }
    int aCode = header >>> KIND_BITS & 3;
    int bCode = header >>> (KIND_BITS + 2) & 3;
    double bSlope = slope(bCode);
    double aSlope = slope(aCode);
    for (int lane = 0; lane < lanes; lane++) {
      double adjoint = take(id, lane);
      if (aCode != ABSENT) {
        add(a, lane, adjoint, aSlope);
      }
      if (bCode != ABSENT) {
        add(b, lane, adjoint, bSlope);
      }
    }
  }

  private double slope(int slopeCode) {
    if (slopeCode != STORED) {
      return slopeCode == PLUS ? 1 : -1;
    }
    word -= 2;
    return read(code, word);
  }

  /** Every adjoint in a chunk that the sweep has passed was taken, so it is all zeros again. */
  private void giveBack(int index) {
    double[] held = adjoints[index];
    if (held != null) {
      tape.workshop.giveBack(held);
      adjoints[index] = null;
    }
  }

  private void addCurvature(int a, int b) {
    double adjoint = holding(id)[place(id)];
    for (int lane = 1; lane < lanes; lane++) {
      add(a, lane, adjoint, read(code, word + 4 * (lane - 1)));
      if (b != 0) {
        add(b, lane, adjoint, read(code, word + 4 * (lane - 1) + 2));
      }
    }
  }

  private void reverseLoad(Contents from, int place) {
    for (int lane = 0; lane < lanes; lane++) {
      double adjoint = take(id, lane);
      if (adjoint != 0) {
        MemorySegment plane = from.adjoints(lanes).write(lane);
        plane.setAtIndex(JAVA_DOUBLE, place, plane.getAtIndex(JAVA_DOUBLE, place) + adjoint);
      }
    }
  }

  private void reverseStore(Contents to, int place, int stored, double slope) {
    Planes held = to.adjointsIfAny();
    for (int lane = 0; held != null && lane < lanes; lane++) {
      MemorySegment plane = held.write(lane);
      if (stored != 0) {
        add(stored, lane, plane.getAtIndex(JAVA_DOUBLE, place), slope);
      }
      plane.setAtIndex(JAVA_DOUBLE, place, 0);
    }
  }

  private static double read(int[] code, int at) {
    return Double.longBitsToDouble((long) code[at + 1] << 32 | (code[at] & 0xFFFF_FFFFL));
  }
}
