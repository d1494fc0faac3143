package org.ampi4j.transport;

/**
 * Decides when thread ranks run and when their notices arrive. Apart from the addressee of {@link
 * #post}, {@code rank} is always the caller.
 */
sealed interface Scheduler permits ParallelScheduler, SeededScheduler {
  /** Returns when the rank may start. */
  void enter(int rank);

  void leave(int rank);

  void post(int rank, Notice notice);

  /** A point at which other ranks may get ahead. */
  void pass(int rank);

  /** The rank polled in vain, outside a wait. */
  void missed(int rank);

  /** Delivers notices that have arrived, and says whether there were any. */
  boolean deliver(int rank);

  /** Returns when the rank has a notice, or a deadlock has been declared. */
  void idle(int rank);

  /** Whether work that could be done now is to be put off, where MPI would allow that. */
  boolean putsOff();
}
