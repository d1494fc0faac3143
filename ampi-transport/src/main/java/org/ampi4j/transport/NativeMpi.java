package org.ampi4j.transport;

import java.util.concurrent.ThreadFactory;
import org.ampi4j.types.AmpiException;
import org.jspecify.annotations.Nullable;

/**
 * Ranks that are the processes of an MPI job. The library is the one that the system property
 * {@code ampi.mpi.library} or the variable {@code AMPI_MPI_LIBRARY} names, or else is searched for.
 * {@code ampi.timeout} or {@code AMPI_TIMEOUT} limits each wait, in seconds.
 */
public final class NativeMpi {
  private static @Nullable NativeJob job;

  private NativeMpi() {}

  /** Whether {@code mpirun}, {@code mpiexec} or {@code srun} started this process. */
  public static boolean launched() {
    return JobLauncher.startedThisProcess();
  }

  /**
   * Runs {@code body} as this process's rank. Every process of the job calls it equally often, from
   * any thread but one call at a time. The first call initialises MPI, unless the program has, and
   * then MPI is finalised when the JVM exits. The body gets a thread of its own, or the calling one
   * if the program initialised MPI.
   *
   * <p>If {@code body} throws, the rank and the cause are printed and the whole job is aborted.
   *
   * @throws AmpiException if no library can be loaded, or it does not belong to the launcher
   * @throws IllegalStateException if another call is under way
   */
  public static void run(RankBody body) {
    run(Thread::new, body);
  }

  /** The same, on a thread of the caller's making. */
  public static void run(ThreadFactory threads, RankBody body) {
    job().run(threads, body);
  }

  private static synchronized NativeJob job() {
    if (job == null) {
      MpiLibrary.get();
      job = new NativeJob();
    }
    return job;
  }

  /**
   * An endpoint over an MPI that the program has initialised, and will finalise, by other means.
   * All members of the communicator call it. The endpoint's world is a duplicate, so its messages
   * never meet the program's own; it may be freed, and must not be used after finalising.
   *
   * @param comm the value of an {@code MPI_Comm} of C, such as the field {@code handle} of {@code
   *     mpi.Comm} in Open MPI's Java bindings; it must be a live intracommunicator
   * @throws AmpiException if MPI is not initialised, or is already finalised
   */
  public static Endpoint adopt(long comm) {
    MpiLibrary library = MpiLibrary.get();
    if (Mpi.askInt("MPI_Initialized", "") == 0 || Mpi.askInt("MPI_Finalized", "") != 0) {
      throw new AmpiException(
          "%s is not initialised: adopt a communicator between MPI.Init and MPI.Finalize"
              .formatted(library.file));
    }
    return new NativeEndpoint(comm, false);
  }

  /** The library, its version and its ABI, or every place searched. Does not initialise MPI. */
  public static String describe() {
    try {
      MpiLibrary library = MpiLibrary.get();
      return "MPI library: %s\nMPI version: %s\nMPI ABI: %s"
          .formatted(library.file, library.version(), library.abi.title);
    } catch (AmpiException e) {
      return String.valueOf(e.getMessage());
    }
  }
}
