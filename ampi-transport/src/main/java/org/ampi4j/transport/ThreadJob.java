package org.ampi4j.transport;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.ampi4j.types.AmpiException;
import org.jspecify.annotations.Nullable;

/** The life of a job of thread ranks: its start, its first failure and its end. */
final class ThreadJob {
  /** A rank that never calls the transport cannot be unwound, and must not hide the failure. */
  private static final Duration UNWINDING = Duration.ofSeconds(3);

  /** An error, so that a rank's {@code catch (Exception e)} does not keep it running. */
  private static final class Unwound extends Error {
    private static final long serialVersionUID = 1L;

    Unwound(Throwable failure) {
      super("this rank was stopped because the job failed: " + failure.getMessage());
    }
  }

  final long eagerLimit;
  final Scheduler scheduler;
  private final int size;
  private final List<ThreadEndpoint> ranks = new ArrayList<>();
  private final List<Thread> threads = new ArrayList<>();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
  private final Set<String> hints = new ConcurrentSkipListSet<>();
  private final CountDownLatch running;
  private final CountDownLatch decided = new CountDownLatch(1);

  ThreadJob(int size, ThreadRanks.Options options) {
    this.size = size;
    eagerLimit = options.eagerLimit();
    running = new CountDownLatch(size);
    scheduler =
        options.seed().isPresent()
            ? new SeededScheduler(this, size, options.seed().getAsLong())
            : new ParallelScheduler(this, size);
  }

  void run(ThreadFactory factory, RankBody body) {
    for (int rank = 0; rank < size; rank++) {
      ranks.add(new ThreadEndpoint(this, rank));
    }
    ThreadContext world = new ThreadContext(ranks);
    for (ThreadEndpoint rank : ranks) {
      rank.join(world);
      Thread thread = factory.newThread(() -> live(rank, body));
      thread.setName("rank " + rank.id);
      thread.setDaemon(true);
      threads.add(thread);
    }
    start();
    awaitEnd();
    switch (failure.get()) {
      case null -> {}
      case Error error -> throw error;
      // With the rank's few frames in place of the caller's, `java File.java` would crash on it.
      case Throwable exception -> throw (AmpiException) exception.fillInStackTrace();
    }
  }

  private void start() {
    for (Thread thread : threads) {
      try {
        thread.start();
      } catch (OutOfMemoryError tooManyThreads) {
        fail(tooManyThreads);
        running.countDown();
      }
    }
  }

  private void awaitEnd() {
    boolean interrupted = false;
    try {
      decided.await();
    } catch (InterruptedException e) {
      interrupted = true;
      fail(new AmpiException("the job was interrupted before its ranks had finished", e));
    }
    try {
      if (!running.await(UNWINDING.toSeconds(), TimeUnit.SECONDS) && failure.get() != null) {
        failure.get().addSuppressed(new AmpiException("some ranks are still computing"));
      }
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void live(ThreadEndpoint rank, RankBody body) {
    try {
      scheduler.enter(rank.id);
      body.run(rank);
      rank.finish();
      scheduler.leave(rank.id);
    } catch (Error error) {
      fail(error);
    } catch (Throwable e) {
      String message = e.getMessage() == null ? e.toString() : e.getMessage();
      String prefix = "rank " + rank.id + ": ";
      fail(new AmpiException(message.startsWith(prefix) ? message : prefix + message, e));
    } finally {
      running.countDown();
      if (running.getCount() == 0) {
        decided.countDown();
      }
    }
  }

  private void fail(Throwable cause) {
    if (failure.compareAndSet(null, cause)) {
      threads.forEach(Thread::interrupt);
      decided.countDown();
    }
  }

  /** Unwinds the calling rank if the job has failed. */
  void checkAlive() {
    Throwable cause = failure.get();
    if (cause != null) {
      throw new Unwound(cause);
    }
  }

  /** Parks the calling rank, and says whether that took an interrupt that it has to restore. */
  boolean park() {
    boolean interrupted = Thread.interrupted();
    checkAlive();
    LockSupport.park(this);
    return interrupted;
  }

  void unpark(int rank) {
    LockSupport.unpark(threads.get(rank));
  }

  /** Keeps a likely cause for the message of a deadlock that may follow. */
  void hint(String cause) {
    hints.add(cause);
  }

  /** Makes the wait of each unfinished rank fail once it wakes. No rank may be running. */
  void declareDeadlock() {
    StringJoiner text = new StringJoiner("\n  ", "deadlock: no rank can go on\n  ", "");
    for (ThreadEndpoint rank : ranks) {
      text.add("rank " + rank.id + " " + rank.describe());
    }
    hints.forEach(text::add);
    String message = text.toString();
    ranks.forEach(rank -> rank.abandonWait(message));
  }
}
