package org.ampi4j.tape;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.ampi4j.tape.wire.Housekeeping;
import org.ampi4j.types.AmpiException;
import org.ampi4j.types.Reduction;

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

  /** The edges of a graph, once all ranks have checked that both ends of each one list it. */
  public static Topology agreed(Arguments check, int[] sources, int[] destinations) {
    Communicator comm = check.comm();
    long[] balance = {0};
    for (int source : sources) {
      check.member("source", source);
      balance[0] -= edgeHash(source, comm.rank());
    }
    for (int destination : destinations) {
      check.member("destination", destination);
      balance[0] += edgeHash(comm.rank(), destination);
    }
    if (Housekeeping.allReduce(comm, check.call(), Reduction.SUM, balance)[0] != 0) {
      throw new AmpiException(
          comm.where(check.call()) + ": an edge is listed at only one of its two ends");
    }
    return new Topology(
        Arrays.stream(sources).boxed().toList(),
        Arrays.stream(destinations).boxed().toList(),
        false);
  }

  private static long edgeHash(int from, int to) {
    return new SplittableRandom((long) from << 32 | to).nextLong();
  }

  /**
   * Which source's block is received k-th. On a periodic axis of one or two ranks both neighbours
   * are one rank, and what it sends downwards, which is first, must arrive from above.
   */
  public int arrival(int k) {
    return grid ? k ^ 1 : k;
  }
}
