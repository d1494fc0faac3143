package org.ampi4j.examples.cli;

import org.ampi4j.Comm;

/**
 * An example or a workload. Its name, description and options are picocli annotations. Each rank
 * has an instance of its own.
 */
public interface Program {
  /**
   * Runs on every rank; rank 0's report is printed. Anything else goes to standard error.
   *
   * @throws BadInput on every rank or on none; see {@link BadInput#onAnyRank}
   */
  Report run(Comm world);
}
