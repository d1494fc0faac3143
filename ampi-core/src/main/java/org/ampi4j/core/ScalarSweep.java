package org.ampi4j.core;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.ampi4j.core.Chunks.ADJOINT_BITS;
import static org.ampi4j.core.Chunks.ADJOINT_LENGTH;
import static org.ampi4j.core.ScalarTape.ABSENT;
import static org.ampi4j.core.ScalarTape.CURVED;
import static org.ampi4j.core.ScalarTape.DISTANCE_BITS;
import static org.ampi4j.core.ScalarTape.LOAD;
import static org.ampi4j.core.ScalarTape.NEAR;
import static org.ampi4j.core.ScalarTape.PLUS;
import static org.ampi4j.core.ScalarTape.STORE;
import static org.ampi4j.core.ScalarTape.STORED;

import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a {@link ScalarTape} backwards. Adjoints live in chunks that are taken at first use and
 * given back as the sweep passes them. A zero adjoint contributes nothing, even through an infinite
 * slope.
 */
public final class ScalarSweep {
  private final ScalarTape tape;
  private final List<Contents> contents;
  private final int lanes;
  private final double[] @Nullable [] adjoints;
  private int chunk;
  private int word;
  private int id;

  /** A sweep from the end of {@code tape}, whose entries refer to {@code contents} by index. */
  public ScalarSweep(ScalarTape tape, List<Contents> contents, int lanes) {
    this.tape = tape;
    this.contents = contents;
    this.lanes = lanes;
    id = tape.results();
    adjoints = new double[(id >>> ADJOINT_BITS) + 1][];
    chunk = (int) (tape.mark() >>> 32);
    word = (int) tape.mark();
  }

  public int lanes() {
    return lanes;
  }

  /** Adds {@code adjoint} x {@code slope} to the adjoint of a result. */
  public void add(int result, int lane, double adjoint, double slope) {
    if (adjoint != 0) {
      holding(result)[place(result) + lane] += adjoint * slope;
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
      held = tape.spare().zeros(lanes);
      adjoints[result >>> ADJOINT_BITS] = held;
    }
    return held;
  }

  /** Reverses the entries from here back to a {@link ScalarTape#mark}. */
  public void backTo(long mark) {
    while (chunk > mark >>> 32) {
      reverse(tape.chunk(chunk), 0);
      word = tape.end(--chunk);
    }
    reverse(tape.chunk(chunk), (int) mark);
  }

  /** Reverses the rest of the tape. */
  public void finish() {
    backTo(0);
    giveBack(0);
  }

  private void reverse(int[] code, int stop) {
    int at = word;
    while (at > stop) {
      if (lanes == 1 && (at = reverseNearby(code, at, stop)) == stop) {
        break;
      }
      int header = code[--at];
      int kind = header & 3;
      if (kind == STORE) {
        at -= 4;
        reverseStore(contents.get(header >>> 2), code[at + 3], code[at + 2], read(code, at));
        continue;
      }
      if (kind == LOAD) {
        reverseLoad(contents.get(header >>> 2), code[--at]);
      } else {
        int b = kind == NEAR ? id - (header >>> (6 + DISTANCE_BITS)) : code[--at];
        int a = kind == NEAR ? id - (header >>> 6 & ((1 << DISTANCE_BITS) - 1)) : code[--at];
        if (kind != NEAR && (header & CURVED) != 0) {
          at -= 4 * (lanes - 1);
          addCurvature(a, b, code, at);
        }
        int aCode = header >>> 2 & 3;
        int bCode = header >>> 4 & 3;
        double bSlope = bCode == STORED ? read(code, at -= 2) : bCode == PLUS ? 1 : -1;
        double aSlope = aCode == STORED ? read(code, at -= 2) : aCode == PLUS ? 1 : -1;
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
      if ((id & (ADJOINT_LENGTH - 1)) == 0) {
        giveBack(id >>> ADJOINT_BITS);
      }
      id--;
    }
    word = at;
  }

  /**
   * With one lane, reverses entries for as long as they stay within one chunk of adjoints, which
   * nearly all do. Returns the word at which it stopped.
   */
  private int reverseNearby(int[] code, int from, int stop) {
    double[] held = holding(id);
    int first = id - place(id);
    int place = id - first;
    int at = from;
    while (at > stop && place > 0) {
      int header = code[at - 1];
      int kind = header & 3;
      double adjoint = held[place];
      if (kind == NEAR) {
        int a = place - (header >>> 6 & ((1 << DISTANCE_BITS) - 1));
        int b = place - (header >>> (6 + DISTANCE_BITS));
        int aCode = header >>> 2 & 3;
        int bCode = header >>> 4 & 3;
        if ((a | b) < 0 || aCode == ABSENT) {
          break;
        }
        at--;
        double toB =
            bCode == STORED ? adjoint * read(code, at -= 2) : bCode == PLUS ? adjoint : -adjoint;
        double toA =
            aCode == STORED ? adjoint * read(code, at -= 2) : aCode == PLUS ? adjoint : -adjoint;
        if (adjoint != 0) {
          held[a] += toA;
          held[b] += toB;
        }
      } else if (kind == LOAD) {
        at -= 2;
        if (adjoint != 0) {
          addToCell(contents.get(header >>> 2), 0, code[at], adjoint);
        }
      } else {
        break;
      }
      held[place--] = 0;
    }
    id = first + place;
    return at;
  }

  /** Every adjoint in a chunk that the sweep has passed was taken, so it is all zeros again. */
  private void giveBack(int index) {
    double[] held = adjoints[index];
    if (held != null) {
      tape.spare().giveBack(held);
      adjoints[index] = null;
    }
  }

  private void addCurvature(int a, int b, int[] code, int at) {
    double adjoint = holding(id)[place(id)];
    for (int lane = 1; lane < lanes; lane++) {
      add(a, lane, adjoint, read(code, at + 4 * (lane - 1)));
      if (b != 0) {
        add(b, lane, adjoint, read(code, at + 4 * (lane - 1) + 2));
      }
    }
  }

  private void reverseLoad(Contents from, int cell) {
    for (int lane = 0; lane < lanes; lane++) {
      double adjoint = take(id, lane);
      if (adjoint != 0) {
        addToCell(from, lane, cell, adjoint);
      }
    }
  }

  private void addToCell(Contents of, int lane, int cell, double adjoint) {
    MemorySegment plane = of.adjoints(lanes).write(lane);
    plane.setAtIndex(JAVA_DOUBLE, cell, plane.getAtIndex(JAVA_DOUBLE, cell) + adjoint);
  }

  private void reverseStore(Contents to, int cell, int stored, double slope) {
    Planes planes = to.adjointsIfAny();
    for (int lane = 0; planes != null && lane < lanes; lane++) {
      MemorySegment plane = planes.write(lane);
      if (stored != 0) {
        add(stored, lane, plane.getAtIndex(JAVA_DOUBLE, cell), slope);
      }
      plane.setAtIndex(JAVA_DOUBLE, cell, 0);
    }
  }

  private static double read(int[] code, int at) {
    return Double.longBitsToDouble((long) code[at + 1] << 32 | (code[at] & 0xFFFF_FFFFL));
  }
}
