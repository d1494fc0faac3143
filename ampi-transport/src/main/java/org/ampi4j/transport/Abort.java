package org.ampi4j.transport;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Ends an MPI job that has failed. Finalising would wait for ranks that wait for this one. */
final class Abort {
  /** A launcher drops the output that it has not yet read when a job aborts. */
  static final Duration LAST_WORDS = Duration.ofMillis(200);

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
      Mpi.call("MPI_Abort", "hi", Mpi.COMM_WORLD, 1);
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }

  static void pause(Duration time) {
    long end = System.nanoTime() + time.toNanos();
    for (long left = time.toNanos(); left > 0; left = end - System.nanoTime()) {
      Thread.interrupted();
      LockSupport.parkNanos(left);
    }
  }
}
