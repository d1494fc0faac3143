package org.ampi4j.kernel;

import java.util.Arrays;
import org.ampi4j.kernel.Node.Op;

/**
 * Checks the rule of {@link Independence} access by access, before anything is written. Each cell
 * has a mark: who touched it last, and in which ways it has been touched.
 */
final class Inspector implements Observer {
  private static final int READ = 1;
  private static final int PUT = 2;
  private static final int ADDED = 4;
  private static final int SHARED = 8;
  private static final int ACCESS_SHIFT = 4;
  private static final int ITERATION_SHIFT = 20;

  private Reach reach;
  private int[] starts = {};
  private long[] marks = {};

  /** Iterations are numbered on from call to call, so that old marks need no clearing. */
  private long first;

  Inspector(Reach reach) {
    this.reach = reach;
  }

  /** Starts on another call. */
  Inspector reset(Reach next) {
    first += reach.box.size();
    reach = next;
    starts = new int[next.shapes.size()];
    int cells = 0;
    for (int storage : next.doubtful.stream().toArray()) {
      starts[storage] = cells;
      cells = Math.addExact(cells, next.shapes.get(storage).cells());
    }
    if (cells > marks.length || first + next.box.size() >= 1L << (Long.SIZE - ITERATION_SHIFT)) {
      marks = new long[cells];
      first = 1;
    }
    return this;
  }

  @Override
  public void touch(Access access, int cell, int k, int j, int i) {
    int storage = reach.aliases.storage(access.array);
    if (!reach.doubtful.get(storage)) {
      return;
    }
    Box box = reach.box;
    long row = ((long) k - box.from()[0]) * box.extent(1) + j - box.from()[1];
    long iteration = first + row * box.extent(2) + i - box.from()[2];
    long mark = marks[starts[storage] + cell];
    long last = mark >>> ITERATION_SHIFT;
    int before = last < first ? 0 : (int) mark & ((1 << ACCESS_SHIFT) - 1);
    int ways = before | (access.kind == Op.LOAD ? READ : access.kind == Op.PUT ? PUT : ADDED);
    if (before != 0 && last != iteration) {
      ways |= SHARED;
    }
    if ((ways & SHARED) != 0
        ? ways != (SHARED | READ) && ways != (SHARED | ADDED)
        : access.kind == Op.LOAD && (before & (PUT | ADDED)) != 0) {
      Access earlier =
          reach.trace.accesses.get(((int) mark & ((1 << ITERATION_SHIFT) - 1)) >>> ACCESS_SHIFT);
      throw collision(access, earlier, (ways & SHARED) != 0, k, j, i);
    }
    // The mark names an access of another iteration for as long as there is one.
    boolean keeps = (ways & SHARED) != 0 || (before != 0 && access.kind == Op.LOAD);
    long toucher =
        keeps
            ? mark >>> ACCESS_SHIFT
            : iteration << (ITERATION_SHIFT - ACCESS_SHIFT) | access.number;
    marks[starts[storage] + cell] = toucher << ACCESS_SHIFT | ways;
  }

  private IllegalArgumentException collision(
      Access access, Access earlier, boolean shared, int... indices) {
    String iteration =
        Arrays.toString(
            Arrays.copyOfRange(indices, indices.length - reach.trace.dimensions, indices.length));
    if (!shared) {
      return new IllegalArgumentException(
          "Iteration %s of a kernel reads a cell at %s after writing it at %s. Keep the value in a local variable."
              .formatted(iteration, access.site, earlier.site));
    }
    return new IllegalArgumentException(
        ("The iterations of a kernel depend on each other: iteration %s %s a cell at %s, which another %s at %s."
                + " Write to a second array and swap, or use add for a sum.")
            .formatted(iteration, access.verb(), access.site, earlier.verb(), earlier.site));
  }
}
