package org.ampi4j;

import java.util.Objects;
import java.util.stream.IntStream;
import org.ampi4j.tape.Arguments;
import org.ampi4j.tape.Communicator;
import org.ampi4j.tape.Communicators;
import org.ampi4j.tape.Grid;
import org.ampi4j.tape.Topology;

/**
 * Ranks in a row-major grid. A rank's neighbours are the lower and the upper one along each axis in
 * turn.
 */
public final class CartComm extends GraphComm {
  private final Grid grid;

  CartComm(RankState state, Communicator raw, Grid grid) {
    super(state, raw, Topology.of(grid, raw.rank()));
    this.grid = grid;
  }

  @Override
  public CartComm dup() {
    return new CartComm(state, Communicators.dup(raw), grid);
  }

  /** The number of ranks along each axis. */
  public int[] dims() {
    return grid.dims();
  }

  /** Whether each axis wraps around. */
  public boolean[] periods() {
    return grid.periods();
  }

  /** The coordinates of a rank. */
  public int[] coords(int rank) {
    new Arguments(raw, "coords").member("rank", rank);
    return grid.coords(rank);
  }

  /** The rank at these coordinates; {@link #PROC_NULL} beyond an edge that does not wrap around. */
  public int rankAt(int... coords) {
    requireOnePerAxis("rankAt", coords.length);
    return grid.rank(coords);
  }

  /** The rank that is {@code by} steps from this one along an axis, as in {@link #rankAt}. */
  public int shift(int axis, int by) {
    return grid.shifted(rank(), Objects.checkIndex(axis, grid.dimensions()), by);
  }

  /**
   * The grid of the ranks that differ from this one only along the kept axes. All ranks call it.
   */
  public CartComm sub(boolean... keep) {
    requireOnePerAxis("sub", keep.length);
    int[] axes = IntStream.range(0, keep.length).filter(axis -> keep[axis]).toArray();
    int[] corner = grid.coords(rank());
    int[] dims = new int[axes.length];
    boolean[] periods = new boolean[axes.length];
    for (int k = 0; k < axes.length; k++) {
      corner[axes[k]] = 0;
      dims[k] = grid.dims()[axes[k]];
      periods[k] = grid.periods()[axes[k]];
    }
    Communicator part = Objects.requireNonNull(Communicators.split(raw, grid.rank(corner), rank()));
    return new CartComm(
        state, part, new Grid(new Arguments(part, "sub"), part.size(), dims, periods));
  }

  private void requireOnePerAxis(String call, int given) {
    if (given != grid.dimensions()) {
      throw new Arguments(raw, call)
          .bad("there are %d entries for %d axes".formatted(given, grid.dimensions()));
    }
  }
}
