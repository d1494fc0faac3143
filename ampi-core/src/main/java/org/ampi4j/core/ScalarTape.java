package org.ampi4j.core;

import java.util.ArrayList;
import java.util.List;

/**
 * The operations on {@code Real}s, as a stream of ints that is read backwards: each entry ends in
 * its header. Entries number their results 1, 2, 3 and so on; 0 stands for a constant.
 *
 * <p>An operation on one number needs no entry, because a {@code Real} carries its slope by the
 * last numbered result. Slopes of 1 and -1 take no room, and near arguments fit in the header.
 */
public final class ScalarTape {
  // The kind of an entry, in the low two bits of its header, and what precedes the header.
  /** The stored slopes. The header has two slope codes and how far back the arguments are. */
  static final int NEAR = 0;

  /** The stored slopes, at second order their tangents, and both arguments. */
  static final int FAR = 1;

  /** The cell that was read. The header has the contents' index. */
  static final int LOAD = 2;

  /**
   * The slope, number and cell that were written; it has no result. The header is as for a load.
   */
  static final int STORE = 3;

  // Slope codes.
  static final int ABSENT = 0;
  static final int PLUS = 1;
  static final int MINUS = 2;
  static final int STORED = 3;

  static final int DISTANCE_BITS = 13;
  static final int CURVED = 1 << 6;

  private static final int[] NO_CHUNK = {};

  private final Chunks spare;
  private final List<int[]> chunks = new ArrayList<>();
  private final List<Integer> ends = new ArrayList<>();
  private int[] code = NO_CHUNK;
  private int end;
  private int last;

  public ScalarTape(Chunks spare) {
    this.spare = spare;
  }

  /** A result that depends on nothing on this tape. */
  public int fresh() {
    reserve(1);
    code[end++] = NEAR;
    return ++last;
  }

  /** A result with these slopes by two earlier ones. */
  public int binary(int a, double aSlope, int b, double bSlope) {
    reserve(7);
    int codes = slope(aSlope) << 2 | slope(bSlope) << 4;
    int result = ++last;
    int toA = result - a;
    int toB = result - b;
    if ((toA | toB) >>> DISTANCE_BITS == 0) {
      code[end++] = NEAR | codes | toA << 6 | toB << (6 + DISTANCE_BITS);
    } else {
      far(a, b, codes);
    }
    return result;
  }

  /** As {@link #binary}, at second order, with the tangents of the slopes; {@code b} may be 0. */
  public int curved(int a, double aSlope, double[] aDots, int b, double bSlope, double[] bDots) {
    reserve(7 + 4 * aDots.length);
    int codes = slope(aSlope) << 2 | (b == 0 ? ABSENT : slope(bSlope)) << 4;
    for (int lane = 0; lane < aDots.length; lane++) {
      put(aDots[lane]);
      put(bDots[lane]);
    }
    far(a, b, codes | CURVED);
    return ++last;
  }

  private void far(int a, int b, int codes) {
    code[end++] = a;
    code[end++] = b;
    code[end++] = FAR | codes;
  }

  /** A result that is a cell of active contents. */
  public int load(Contents contents, int cell) {
    reserve(2);
    code[end++] = cell;
    code[end++] = LOAD | contents.index() << 2;
    return ++last;
  }

  /** Notes that a cell was overwritten by a number with this slope by the result {@code id}. */
  public void store(Contents contents, int cell, int id, double slope) {
    reserve(5);
    put(slope);
    code[end++] = id;
    code[end++] = cell;
    code[end++] = STORE | contents.index() << 2;
  }

  private int slope(double slope) {
    if (slope == 1) {
      return PLUS;
    }
    if (slope == -1) {
      return MINUS;
    }
    put(slope);
    return STORED;
  }

  private void put(double value) {
    long bits = Double.doubleToRawLongBits(value);
    code[end++] = (int) bits;
    code[end++] = (int) (bits >>> 32);
  }

  private void reserve(int words) {
    if (end + words > code.length) {
      grow();
    }
  }

  private void grow() {
    if (last > Integer.MAX_VALUE - Chunks.CODE_LENGTH) {
      throw new IllegalStateException(
          "the tape is full at %d operations on Real; move hot loops into kernels".formatted(last));
    }
    if (!chunks.isEmpty()) {
      ends.add(end);
    }
    code = spare.code();
    chunks.add(code);
    end = 0;
  }

  /** Where the next entry goes: the chunk in the high half, and the word in the low one. */
  public long mark() {
    return (long) Math.max(chunks.size() - 1, 0) << 32 | end;
  }

  /** How many results there are. */
  public int results() {
    return last;
  }

  public long bytes() {
    return ((long) ends.size() * Chunks.CODE_LENGTH + end) * Integer.BYTES;
  }

  int[] chunk(int index) {
    return chunks.isEmpty() ? NO_CHUNK : chunks.get(index);
  }

  int end(int index) {
    return ends.get(index);
  }

  Chunks spare() {
    return spare;
  }

  public void clear() {
    chunks.forEach(spare::giveBack);
    chunks.clear();
    ends.clear();
    code = NO_CHUNK;
    end = 0;
    last = 0;
  }
}
