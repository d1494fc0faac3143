package org.ampi4j.core;

import java.util.ArrayDeque;

/** One rank's spare chunks for scalar tapes, so that only its first gradient allocates them. */
public final class Chunks {
  static final int CODE_LENGTH = 1 << 16;
  static final int ADJOINT_BITS = 12;
  static final int ADJOINT_LENGTH = 1 << ADJOINT_BITS;

  private final ArrayDeque<int[]> code = new ArrayDeque<>();
  private final ArrayDeque<double[]> zeros = new ArrayDeque<>();

  int[] code() {
    return code.isEmpty() ? new int[CODE_LENGTH] : code.removeLast();
  }

  void giveBack(int[] chunk) {
    code.add(chunk);
  }

  double[] zeros(int lanes) {
    double[] chunk = zeros.pollLast();
    return chunk != null && chunk.length == ADJOINT_LENGTH * lanes
        ? chunk
        : new double[ADJOINT_LENGTH * lanes];
  }

  void giveBack(double[] zeroed) {
    zeros.add(zeroed);
  }
}
