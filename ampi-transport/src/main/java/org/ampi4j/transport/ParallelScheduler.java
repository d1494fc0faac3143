package org.ampi4j.transport;

import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** Lets all ranks run at once. A notice costs its sender one compare-and-set. */
final class ParallelScheduler implements Scheduler {
  /** Array slots per rank: 128 bytes keep the ranks off each other's cache lines. */
  private static final int STRIDE = 32;

  private static final long SPIN_NANOS = 100_000;
  private static final int MISSES_PER_YIELD = 64;

  private final ThreadJob job;
  private final int size;
  private final boolean crowded;

  /** Each rank's undelivered notices, newest first. */
  private final AtomicReferenceArray<@Nullable Notice> inboxes;

  /** 1 while a rank is counted as blocked. Written only under this object's lock. */
  private final AtomicIntegerArray asleep;

  private final int[] misses;
  private int unfinished;
  private int blocked;

  ParallelScheduler(ThreadJob job, int size) {
    this.job = job;
    this.size = size;
    crowded = size > Runtime.getRuntime().availableProcessors();
    inboxes = new AtomicReferenceArray<>(slot(size));
    asleep = new AtomicIntegerArray(slot(size));
    misses = new int[slot(size)];
    unfinished = size;
  }

  private static int slot(int rank) {
    return (rank + 1) * STRIDE;
  }

  @Override
  public void enter(int rank) {
    job.checkAlive();
  }

  @Override
  public synchronized void leave(int rank) {
    unfinished--;
    detectDeadlock();
  }

  @Override
  public void post(int rank, Notice notice) {
    int slot = slot(rank);
    // Once it is in the inbox the receiver may relink the notice, so its link must not be read
    // again.
    Notice newest;
    do {
      newest = inboxes.get(slot);
      notice.next = newest;
    } while (!inboxes.compareAndSet(slot, newest, notice));
    // The sleeper raises its flag and then reads its inbox, so one of the two sees the other.
    if (asleep.get(slot) == 1) {
      wake(rank);
      job.unpark(rank);
    }
  }

  private synchronized void wake(int rank) {
    blocked -= asleep.getAndSet(slot(rank), 0);
  }

  @Override
  public void pass(int rank) {}

  @Override
  @SuppressWarnings("ThreadPriorityCheck") // The rank that it polls for may be waiting for a core.
  public void missed(int rank) {
    if (crowded && ++misses[slot(rank)] % MISSES_PER_YIELD == 0) {
      Thread.yield();
    }
  }

  @Override
  public boolean deliver(int rank) {
    if (!hasNotice(rank)) {
      return false;
    }
    Notice oldest = null;
    for (Notice notice = inboxes.getAndSet(slot(rank), null); notice != null; ) {
      Notice older = notice.next;
      notice.next = oldest;
      oldest = notice;
      notice = older;
    }
    while (oldest != null) {
      Notice notice = oldest;
      oldest = notice.next;
      notice.next = null;
      notice.deliver();
    }
    return true;
  }

  private boolean hasNotice(int rank) {
    return inboxes.get(slot(rank)) != null;
  }

  @Override
  public void idle(int rank) {
    if (!crowded && spin(rank)) {
      return;
    }
    fallAsleep(rank);
    boolean interrupted = false;
    while (asleep.get(slot(rank)) == 1) {
      interrupted |= job.park();
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean spin(int rank) {
    long start = System.nanoTime();
    do {
      for (int i = 0; i < 64; i++) {
        if (hasNotice(rank)) {
          return true;
        }
        Thread.onSpinWait();
      }
    } while (System.nanoTime() - start < SPIN_NANOS);
    return false;
  }

  private synchronized void fallAsleep(int rank) {
    asleep.set(slot(rank), 1);
    blocked++;
    if (hasNotice(rank)) {
      wake(rank);
    } else {
      detectDeadlock();
    }
  }

  /** A sender wakes its addressee before it can block itself, so the count is never early. */
  private void detectDeadlock() {
    if (blocked > 0 && blocked == unfinished) {
      job.declareDeadlock();
      for (int rank = 0; rank < size; rank++) {
        wake(rank);
        job.unpark(rank);
      }
    }
  }

  @Override
  public boolean putsOff() {
    return false;
  }
}
