package org.ampi4j;

import org.ampi4j.kernel.Compiler;
import org.ampi4j.tape.Jobs;
import org.ampi4j.transport.Endpoint;
import org.ampi4j.transport.NativeMpi;

/** Starts ranks. Everything else in this package works inside the body that it runs. */
public final class Ampi {
  private Ampi() {}

  /** What each rank does. */
  @FunctionalInterface
  public interface Body {
    /** Runs one rank; {@code world} holds all ranks of the job. */
    void run(Comm world) throws Exception;
  }

  /**
   * Runs {@code body} on every rank. If {@code mpirun} or {@code srun} started this process, it is
   * one rank of that job, and an exception aborts the job. Otherwise the ranks are threads, as in
   * {@link #run(int, Body)}, and the system property {@code ampi.ranks} gives their number, by
   * default 2.
   *
   * <p>Either way the body runs on other threads, so the caller must hold no lock that it needs.
   *
   * @throws IllegalStateException in a static initialiser, which is such a lock
   */
  public static void run(Body body) {
    Jobs.run(RankThread::new, withState(body));
  }

  /**
   * Runs {@code body} on so many threads, and returns when all have finished.
   *
   * @throws org.ampi4j.types.AmpiException if a rank throws, with that as its cause, or if all
   *     ranks wait for each other; an {@link Error}, such as a failed assertion, is thrown as it is
   */
  public static void run(int ranks, Body body) {
    Jobs.run(ranks, RankThread::new, withState(body));
  }

  /**
   * As {@link #run(int, Body)}, but one rank runs at a time, and the seed alone decides where ranks
   * switch and how long messages take. It makes a race repeatable.
   *
   * @param synchronous whether a standard send waits for its receive, as MPI allows it to
   */
  public static void runSeeded(int ranks, long seed, boolean synchronous, Body body) {
    Jobs.runSeeded(ranks, seed, synchronous, RankThread::new, withState(body));
  }

  /**
   * Runs {@code body} on this thread, over an {@code mpi.Intracomm} of Open MPI's Java bindings.
   * All its members call this. The body may go on using the bindings: it gets a duplicate, so its
   * messages never meet theirs. The program initialises and finalises MPI, and gets any exception.
   *
   * @throws IllegalArgumentException if it is no live {@code mpi.Intracomm}
   * @throws IllegalStateException if this thread is running as a rank already
   */
  public static void adopt(Object intracomm, Body body) {
    Jobs.adopt(intracomm, withState(body));
  }

  static void runRank(Endpoint endpoint, Body body) throws Exception {
    Jobs.runRank(endpoint, withState(body));
  }

  private static Jobs.Body withState(Body body) {
    return world -> {
      RankState state = new RankState(world.owner());
      try {
        ScopedValue.where(RankState.CURRENT, state)
            .call(
                () -> {
                  body.run(new Comm(state, world));
                  return world;
                });
      } finally {
        state.thread = null;
      }
    };
  }

  /**
   * A few lines on the JDK, the vector width and the MPI library, or on every place where that was
   * looked for.
   */
  public static String describe() {
    return "JDK: %s at %s\nVector width: %s\n%s"
        .formatted(
            Runtime.version(),
            System.getProperty("java.home"),
            Compiler.describe(),
            NativeMpi.describe());
  }
}
