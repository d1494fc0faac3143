package org.ampi4j.tape;

import java.util.Arrays;

/** Ranks in a row-major Cartesian grid. */
public final class Grid {
  private final int[] dims;
  private final boolean[] periods;

  /**
   * A grid of {@code ranks} ranks at most. Entries of 0 in {@code dims} are chosen, as evenly as
   * can be and in falling order, so that all the ranks are used.
   */
  public Grid(Arguments check, int ranks, int[] dims, boolean[] periods) {
    double given =
        Arrays.stream(dims).filter(n -> n != 0).asDoubleStream().reduce(1, (a, b) -> a * b);
    int free = (int) Arrays.stream(dims).filter(n -> n == 0).count();
    if (dims.length != periods.length) {
      throw check.bad("there are %d periods for %d axes".formatted(periods.length, dims.length));
    }
    if (Arrays.stream(dims).anyMatch(n -> n < 0)
        || given > ranks
        || (free > 0 && ranks % given != 0)) {
      throw check.bad("%d ranks cannot form the grid %s".formatted(ranks, Arrays.toString(dims)));
    }
    int[] factors = new int[free];
    factor((int) (ranks / given), factors, 0, ranks);
    this.dims = dims.clone();
    for (int axis = 0, next = 0; axis < dims.length; axis++) {
      if (dims[axis] == 0) {
        this.dims[axis] = factors[next++];
      }
    }
    this.periods = periods.clone();
  }

  /** Splits n into falling factors of at most {@code limit}, each as small as it can be. */
  private static boolean factor(int n, int[] factors, int at, int limit) {
    if (at == factors.length) {
      return n == 1;
    }
    for (int f = 1; f <= Math.min(n, limit); f++) {
      factors[at] = f;
      if (n % f == 0 && factor(n / f, factors, at + 1, f)) {
        return true;
      }
    }
    return false;
  }

  public int dimensions() {
    return dims.length;
  }

  public int[] dims() {
    return dims.clone();
  }

  public boolean[] periods() {
    return periods.clone();
  }

  public int size() {
    return Arrays.stream(dims).reduce(1, (a, b) -> a * b);
  }

  public int[] coords(int rank) {
    int[] coords = new int[dims.length];
    for (int axis = dims.length - 1, rest = rank; axis >= 0; rest /= dims[axis--]) {
      coords[axis] = rest % dims[axis];
    }
    return coords;
  }

  /** The rank at these coordinates, or {@link Communicator#PROC_NULL} beyond an edge. */
  public int rank(int[] coords) {
    int rank = 0;
    for (int axis = 0; axis < dims.length; axis++) {
      if (!periods[axis] && (coords[axis] < 0 || coords[axis] >= dims[axis])) {
        return Communicator.PROC_NULL;
      }
      rank = rank * dims[axis] + Math.floorMod(coords[axis], dims[axis]);
    }
    return rank;
  }

  public int shifted(int rank, int axis, int by) {
    int[] coords = coords(rank);
    coords[axis] += by;
    return rank(coords);
  }
}
