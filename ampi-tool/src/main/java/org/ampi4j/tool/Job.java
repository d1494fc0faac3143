package org.ampi4j.tool;

import org.ampi4j.tape.Jobs;
import org.ampi4j.types.AmpiException;

/** Starts ranks for a tool. It needs nothing of {@code ampi-core}. */
public final class Job {
  private Job() {}

  /** What each rank does. */
  @FunctionalInterface
  public interface Body {
    /** Runs one rank; {@code world} holds all ranks of the job. */
    void run(Communicator world) throws Exception;
  }

  /**
   * Runs {@code body} on every rank. If {@code mpirun} or {@code srun} started this process, it is
   * one rank of that job, and an exception aborts the job. Otherwise the ranks are threads, and the
   * system property {@code ampi.ranks} gives their number, by default 2.
   */
  public static void run(Body body) {
    Jobs.run(Thread::new, world -> body.run(new Communicator(world)));
  }

  /**
   * Runs {@code body} on so many threads, and returns when all have finished.
   *
   * @throws AmpiException if a rank throws, with that as its cause, or if all ranks wait for each
   *     other; an {@link Error} is thrown as it is
   */
  public static void run(int ranks, Body body) {
    Jobs.run(ranks, Thread::new, world -> body.run(new Communicator(world)));
  }

  /**
   * As {@link #run(int, Body)}, but one rank runs at a time, and the seed alone decides where ranks
   * switch and how long messages take.
   *
   * @param synchronous whether a standard send waits for its receive, as MPI allows it to
   */
  public static void runSeeded(int ranks, long seed, boolean synchronous, Body body) {
    Jobs.runSeeded(
        ranks, seed, synchronous, Thread::new, world -> body.run(new Communicator(world)));
  }

  /**
   * Runs {@code body} on this thread, over a duplicate of an {@code mpi.Intracomm} of Open MPI's
   * Java bindings. All its members call this. The program initialises and finalises MPI, and gets
   * any exception.
   *
   * @throws IllegalArgumentException if it is no live {@code mpi.Intracomm}
   * @throws IllegalStateException if this thread is running as a rank already
   */
  public static void adopt(Object intracomm, Body body) {
    Jobs.adopt(intracomm, world -> body.run(new Communicator(world)));
  }

  /**
   * All ranks of the job that this thread is a rank of, whether this class or core's {@code Ampi}
   * started it.
   *
   * @throws IllegalStateException if it is none
   */
  public static Communicator world() {
    return new Communicator(Jobs.world());
  }
}
