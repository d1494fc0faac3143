package org.ampi4j.transport;

import java.util.OptionalLong;
import java.util.concurrent.ThreadFactory;

/** Runs a job whose ranks are threads of this JVM. */
public final class ThreadRanks {
  private ThreadRanks() {}

  /**
   * How a job behaves where MPI leaves a choice.
   *
   * @param eagerLimit a send of more bytes than this is synchronous; if it is negative, all are
   * @param seed if present, one rank runs at a time, and the seed alone decides where ranks switch
   *     and how long messages and completions are delayed
   */
  public record Options(long eagerLimit, OptionalLong seed) {
    /** Ranks run in parallel, and sends of up to 32 KiB are buffered. */
    public static final Options DEFAULT = new Options(32 * 1024, OptionalLong.empty());
  }

  /** As {@link #run(int, Options, RankBody)} with {@link Options#DEFAULT}. */
  public static void run(int ranks, RankBody body) {
    run(ranks, Options.DEFAULT, body);
  }

  /**
   * Runs {@code body} on each rank and returns when all have finished.
   *
   * <p>If every unfinished rank waits, each gets an exception that says who waits for what. If a
   * rank throws, or the caller is interrupted, the other ranks are interrupted, and unwound by an
   * {@link Error} at their next call of the transport.
   *
   * @throws org.ampi4j.types.AmpiException with the first exception of any rank as its cause; an
   *     {@link Error} is thrown as it is
   * @throws IllegalArgumentException if {@code ranks} is not positive
   */
  public static void run(int ranks, Options options, RankBody body) {
    run(ranks, options, Thread::new, body);
  }

  /** The same, on threads of the caller's making. */
  public static void run(int ranks, Options options, ThreadFactory threads, RankBody body) {
    if (ranks < 1) {
      throw new IllegalArgumentException("a job needs at least 1 rank, not " + ranks);
    }
    new ThreadJob(ranks, options).run(threads, body);
  }
}
