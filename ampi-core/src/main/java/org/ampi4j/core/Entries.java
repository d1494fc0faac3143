package org.ampi4j.core;

/**
 * How the entries of a {@link ScalarTape} are encoded. Each has a header, and some have numbers as
 * well. The slopes of a sum or difference take no room, and recent arguments and cells fit in the
 * header.
 */
public final class Entries {
  // The kind of an entry, in the low three bits of its header. The first four have the distances
  // to their arguments in the header, with 0 for a constant, and the highest for {@link Pins}.
  public static final int SUM = 0;
  public static final int DIFFERENCE = 1;

  /** Its numbers are the slopes. */
  public static final int WEIGHTED = 2;

  /** It has one argument, and its number is the slope. */
  static final int SCALED = 3;

  /** The rest of the header is one of the {@link CellNumbers}. */
  static final int LOAD = 4;

  /** As above. The result of the entry before was written. */
  static final int STORE = 5;

  /** One of the two, which follows in the header. Its number holds an index and a cell. */
  static final int FAR_CELL = 6;

  /** One of the first four, which follows in the header. A first number holds the arguments. */
  static final int FAR = 7;

  static final int KIND_BITS = 3;
  static final int KIND = (1 << KIND_BITS) - 1;

  /** Its numbers are the slopes, their tangents, and the arguments. */
  static final int CURVED = FAR | FAR << KIND_BITS;

  /** The bits of a distance to an argument. */
  static final int BITS = 12;

  static final int FURTHEST = (1 << BITS) - 1;
  static final int A_SHIFT = Integer.SIZE - 2 * BITS;
  static final int B_SHIFT = Integer.SIZE - BITS;

  private Entries() {}

  /** The distance to the first argument, in the header of one of the first four kinds. */
  static int toFirst(int header) {
    return header >>> A_SHIFT & FURTHEST;
  }

  static int toSecond(int header) {
    return header >>> B_SHIFT;
  }

  /** Two in the room of one number, which is never a NaN whose bits might change on the way. */
  static double pair(int first, int second) {
    return Double.longBitsToDouble((long) first << 31 | second);
  }

  static int first(double pair) {
    return (int) (Double.doubleToRawLongBits(pair) >>> 31);
  }

  static int second(double pair) {
    return (int) Double.doubleToRawLongBits(pair) & Integer.MAX_VALUE;
  }
}
