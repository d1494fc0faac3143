package org.ampi4j.transport;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Ends an MPI job that has failed. Finalising would wait for ranks that wait for this one. */
final class Abort {
  /** A launcher drops the output that it has not yet read when a job aborts. */
  static final Duration LAST_WORDS = Duration.ofMillis(200);

  /** {@code MPI_Abort} may wait for a launcher that it can no longer reach. */
  private static final Duration TIME_TO_ABORT = Duration.ofSeconds(5);

  private Abort() {}

  /** Writes a line in one piece, so that it does not mix with those of other ranks. */
  static void say(String text) {
    System.out.flush();
    System.err.print(text.stripTrailing() + "\n");
    System.err.flush();
  }

  /** Takes all processes down, once what was said has had time to get out. */
  static void job() {
    try {
      pause(LAST_WORDS);
      Thread.ofPlatform().daemon().start(() -> process(TIME_TO_ABORT));
      Mpi.call("MPI_Abort", "hi", Mpi.COMM_WORLD, 1);
    } finally {
      process(Duration.ZERO);
    }
  }

  /** Fails this process, on any thread, and leaves the others to the launcher. */
  static void process(Duration delay) {
    pause(delay);
    Runtime.getRuntime().halt(1);
  }

  static void pause(Duration time) {
    long end = System.nanoTime() + time.toNanos();
    for (long left = time.toNanos(); left > 0; left = end - System.nanoTime()) {
      Thread.interrupted();
      LockSupport.parkNanos(left);
    }
  }
}
