package org.ampi4j.core;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import org.ampi4j.kernel.x86.Processor;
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
  final Formulas formulas = new Formulas();
  final Rounds rounds = new Rounds();
  private final boolean machineCode;

  private final Map<Integer, ArrayDeque<double[]>> zeros = new HashMap<>();
  private final ArrayDeque<int[]> pages = new ArrayDeque<>();

  private final ArrayDeque<PlaneTable> tables = new ArrayDeque<>();

  public Workshop(Rank rank, boolean machineCode) {
    this.machineCode = machineCode;
    pool = rank.pool();
    trace = rank.trace();
    limit = new TapeLimit(rank.endpoint());
    nanCheck = NanCheck.ifWanted(rank.endpoint().world().rank());
  }

  boolean hasMachineCode() {
    return machineCode && Processor.isSuitable();
  }

  /** Room for the headers of a page while it is written. */
  int[] page() {
    return pages.isEmpty() ? new int[Pages.ENTRIES] : pages.removeLast();
  }

  void giveBack(int[] page) {
    pages.add(page);
  }

  PlaneTable planeTable() {
    return tables.isEmpty() ? new PlaneTable() : tables.removeLast();
  }

  void giveBack(PlaneTable table) {
    table.clear();
    tables.add(table);
  }

  double[] zeros(int length) {
    double[] spare = spares(length).pollLast();
    return spare != null ? spare : new double[length];
  }

  void giveBack(double[] zeroed) {
    spares(zeroed.length).add(zeroed);
  }

  private ArrayDeque<double[]> spares(int length) {
    return zeros.computeIfAbsent(length, _ -> new ArrayDeque<>());
  }
}
