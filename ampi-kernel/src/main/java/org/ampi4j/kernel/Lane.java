package org.ampi4j.kernel;

/**
 * Consecutive doubles, one for each iteration of a piece of a row, that start {@code offset} cells
 * after the address {@code Frame.bases[base]}.
 */
record Lane(int base, int offset) {
  /** The base of the rows of scratch memory through which stages pass values. */
  static final int SCRATCH = 0;

  /** Ones for the iterations of the piece, and zeros around them. */
  static final Lane ONES = new Lane(SCRATCH, 0);

  /** The most iterations in a piece. */
  static final int PIECE = 1024;

  /**
   * The most cells in a vector, and the furthest that a gather reaches past the ends of a piece.
   */
  static final int MARGIN = 8;

  /** The distance between scratch rows, which spreads them over the sets of a cache. */
  static final int ROW = PIECE + 5 * MARGIN;

  static final int ALIGNMENT = MARGIN * Double.BYTES;

  static Lane scratch(int row) {
    return new Lane(SCRATCH, row * ROW);
  }

  Lane shifted(int cells) {
    return new Lane(base, offset + cells);
  }

  /** The address of its first cell. */
  long in(Piece piece) {
    return piece.bases[base] + bytes();
  }

  long bytes() {
    return (long) offset * Double.BYTES;
  }
}
