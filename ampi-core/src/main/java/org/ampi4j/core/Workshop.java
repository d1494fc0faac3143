package org.ampi4j.core;

import java.util.ArrayDeque;
import org.ampi4j.tape.trace.Trace;
import org.ampi4j.tape.wire.Pool;
import org.ampi4j.tape.wire.Rank;
import org.jspecify.annotations.Nullable;

/** What the tapes of one rank share: memory, its limit, and the means to find out why. */
public final class Workshop {
  public final @Nullable NanCheck nanCheck;
  final @Nullable Trace trace;
  final Pool pool;
  final TapeLimit limit;

  private final ArrayDeque<double[]> zeros = new ArrayDeque<>();
  private final ArrayDeque<Page> pages = new ArrayDeque<>();

  public Workshop(Rank rank) {
    pool = rank.pool();
    trace = rank.trace();
    limit = new TapeLimit(rank.endpoint());
    nanCheck = NanCheck.ifWanted(rank.endpoint().world().rank());
  }

  Page page() {
    return pages.isEmpty() ? new Page() : pages.removeLast();
  }

  void giveBack(Page page) {
    pages.add(page);
  }

  /** Room for the adjoints of a page. */
  double[] zeros(int lanes) {
    double[] chunk = zeros.pollLast();
    return chunk != null && chunk.length == Page.ENTRIES * lanes
        ? chunk
        : new double[Page.ENTRIES * lanes];
  }

  void giveBack(double[] zeroed) {
    zeros.add(zeroed);
  }
}
