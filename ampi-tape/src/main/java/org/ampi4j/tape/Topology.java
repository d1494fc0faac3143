package org.ampi4j.tape;

import java.util.ArrayList;
import java.util.List;

/**
 * One rank's neighbours, in the order of the blocks of a neighbourhood collective.
 *
 * @param grid whether they come in pairs, the lower and the upper one along each axis of a grid
 */
public record Topology(List<Integer> sources, List<Integer> destinations, boolean grid) {
  /** The neighbours in a grid; {@link Communicator#PROC_NULL} stands beyond an edge. */
  public static Topology of(Grid grid, int rank) {
    List<Integer> neighbours = new ArrayList<>();
    for (int axis = 0; axis < grid.dimensions(); axis++) {
      neighbours.add(grid.shifted(rank, axis, -1));
      neighbours.add(grid.shifted(rank, axis, 1));
    }
    return new Topology(neighbours, neighbours, true);
  }

  /**
   * Which source's block is received k-th. On a periodic axis of one or two ranks both neighbours are
   * one rank, and what it sends downwards, which is first, must arrive from above.
   */
  public int arrival(int k) {
    return grid ? k ^ 1 : k;
  }
}
