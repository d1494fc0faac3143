package org.ampi4j.benchmarks;

import java.util.List;
import org.ampi4j.examples.cli.Program;

/** A program that reports times, under keys that end in {@code Ms} or {@code Us}. */
interface Workload extends Program {
  /** How a job is started. */
  record Placement(int ranks, boolean mpi) {}

  /**
   * A bound that a figure should keep with the default options.
   *
   * @param figure a key of the report, or {@code "KEY / C"} for that time over the C baseline's
   */
  record Target(String figure, double atMost) {}

  /** Other programs that do the same work and print some of the same keys. */
  default List<Baseline> baselines() {
    return List.of();
  }

  /** Its rows in the table that {@code ampi bench} prints when no workload is named. */
  default List<Target> targets() {
    return List.of();
  }

  /** Where it runs for that table. */
  default List<Placement> placements(Placement usual) {
    return List.of(usual);
  }

  /** How many ranks to start when the user asks for {@code asked}. */
  default int ranks(int asked) {
    return asked;
  }
}
