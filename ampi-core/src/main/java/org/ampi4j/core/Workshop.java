package org.ampi4j.core;

import java.util.ArrayDeque;
import org.ampi4j.tape.trace.Trace;
import org.ampi4j.tape.wire.Pool;
import org.ampi4j.tape.wire.Rank;
import org.jspecify.annotations.Nullable;

/** What the tapes of one rank share: memory, its limit, and the means to find out why. */
public final class Workshop {
  static final int ADJOINT_BITS = 12;
  static final int ADJOINT_LENGTH = 1 << ADJOINT_BITS;

  public final @Nullable NanCheck nanCheck;
  final @Nullable Trace trace;
  final Pool pool;
  final TapeLimit limit;

  private final ArrayDeque<double[]> zeros = new ArrayDeque<>();
  private final ArrayDeque<int[]> pages = new ArrayDeque<>();

  public Workshop(Rank rank) {
    pool = rank.pool();
    trace = rank.trace();
    limit = new TapeLimit(rank.endpoint());
    nanCheck = NanCheck.ifWanted(rank.endpoint().world().rank());
  }

  int[] page() {
    return pages.isEmpty() ? new int[Pages.WORDS] : pages.removeLast();
  }

  void giveBack(int[] page) {
    if (page.length == Pages.WORDS) {
      pages.add(page);
    }
  }

  /** A chunk of the adjoints of scalars. */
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
