package org.ampi4j.kernel;

/**
 * Consecutive doubles, one for each iteration of a piece of a row, that start {@code offset} cells
 * after the address {@code Frame.bases[base]}.
 */
record Lane(int base, int offset) {
  /** The base of the rows of scratch memory through which stages pass values. */
  static final int SCRATCH = 0;

  /** The most iterations in a piece: few enough for its scratch rows to stay in the cache. */
  static final int PIECE = Integer.getInteger("piece", 512);

  /** The cells before and after a scratch row's piece. Those before it are always 0. */
  static final int MARGIN = 8;

  static final int ROW = MARGIN + PIECE + MARGIN;

  static Lane scratch(int row) {
    return new Lane(SCRATCH, row * ROW + MARGIN);
  }

  Lane shifted(int cells) {
    return new Lane(base, offset + cells);
  }

  long bytes() {
    return (long) offset * Double.BYTES;
  }
}
