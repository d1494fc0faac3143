package org.ampi4j.transport;

import static java.util.Objects.requireNonNull;

import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.ampi4j.types.AmpiException;
import org.jspecify.annotations.Nullable;

/** One thread rank. Other threads touch its state only while it is blocked. */
final class ThreadEndpoint implements Endpoint {
  final ThreadJob job;
  final int id;
  private final Scheduler scheduler;
  private @Nullable Link world;

  /** Grows whenever something happens that a wait's condition could depend on. */
  private long events;

  private @Nullable Supplier<String> waitingFor;
  private @Nullable String deadlock;
  private boolean finished;

  /** Set while another thread asks for {@link #waitingFor}, which may test transfers. */
  private boolean frozen;

  ThreadEndpoint(ThreadJob job, int id) {
    this.job = job;
    this.id = id;
    scheduler = job.scheduler;
  }

  void join(ThreadContext everyone) {
    world = new ThreadLink(everyone, id);
  }

  @Override
  public Link world() {
    return requireNonNull(world);
  }

  @Override
  public void await(BooleanSupplier done, Supplier<String> description) {
    Supplier<String> outer = waitingFor;
    waitingFor = description;
    try {
      while (true) {
        long before = events;
        if (done.getAsBoolean()) {
          return;
        }
        if (events == before) {
          scheduler.idle(id);
          throwIfDeadlocked();
        }
        poll();
      }
    } finally {
      waitingFor = outer;
    }
  }

  private void throwIfDeadlocked() {
    String message = deadlock;
    if (message != null) {
      deadlock = null;
      throw new AmpiException(message);
    }
  }

  /** To be called before starting anything. */
  void step() {
    job.checkAlive();
    scheduler.pass(id);
  }

  /** Acts on what other ranks have posted. */
  void poll() {
    if (!frozen) {
      step();
      if (scheduler.deliver(id)) {
        events++;
      }
    }
  }

  boolean isWaiting() {
    return waitingFor != null;
  }

  /** Keeps a program that polls in a loop from starving the rank that it waits for. */
  void missed() {
    if (waitingFor == null) {
      scheduler.missed(id);
    }
  }

  /** Records a completion that came about without a notice. */
  void progressed() {
    events++;
  }

  /** May be called by any rank. */
  void post(Notice notice) {
    scheduler.post(id, notice);
  }

  void finish() {
    finished = true;
  }

  String describe() {
    if (finished) {
      return "has finished";
    }
    frozen = true;
    try {
      return "waits for " + requireNonNull(waitingFor).get();
    } finally {
      frozen = false;
    }
  }

  void abandonWait(String message) {
    deadlock = message;
  }
}
