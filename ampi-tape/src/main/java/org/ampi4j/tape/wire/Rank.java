package org.ampi4j.tape.wire;

import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.ampi4j.tape.Communicator;
import org.ampi4j.tape.Operation;
import org.ampi4j.tape.Outcome;
import org.ampi4j.tape.trace.Trace;
import org.ampi4j.tape.window.Windows;
import org.ampi4j.transport.Endpoint;
import org.ampi4j.types.AmpiException;
import org.ampi4j.types.registry.Registry;
import org.jspecify.annotations.Nullable;

/** What one rank owns, and the one place where it waits. Every wait advances all open schedules. */
public final class Rank {
  /** Work that goes on whenever the rank waits. */
  public interface Task {
    /** Does what it can without blocking, and says whether it is done. */
    boolean advance();
  }

  private static final int POLLS_PER_LOOK = 1 << 10;

  private final Endpoint endpoint;
  private final Thread thread = Thread.currentThread();
  private final Pool pool = new Pool();
  private final Registry registry = new Registry();
  private final Claims claims = new Claims();
  private final Windows windows = new Windows(this);
  private final ArrayDeque<Task> tasks = new ArrayDeque<>();
  private final Set<Outbox> busy = new LinkedHashSet<>();
  private final Outbox buffered = new Outbox(busy);
  private final Set<Communicator> communicators = new LinkedHashSet<>();
  private final Exchange plain = new Exchange(Encoding.VALUES, null);
  private final @Nullable Trace trace;
  private @Nullable Communicator world;
  private @Nullable Watchdog watchdog;
  private long waits;
  private int polls;
  private int ids;
  private boolean abandoned;
  private boolean ended;

  /** The rank of the calling thread. */
  public Rank(Endpoint endpoint) {
    this.endpoint = endpoint;
    trace = Trace.ifWanted(endpoint.world().rank());
  }

  /** Gives the communicator of all ranks, once. All call it. */
  public Communicator start() {
    Communicator all = remember(Communicator.world(this));
    world = all;
    all.retain();
    watchdog = new Watchdog(all);
    if (trace != null) {
      trace.start(all);
    }
    return all;
  }

  public Watchdog watchdog() {
    return Objects.requireNonNull(watchdog);
  }

  /** Its timeline, if one is being drawn. */
  public @Nullable Trace trace() {
    return trace;
  }

  public Endpoint endpoint() {
    return endpoint;
  }

  public Pool pool() {
    return pool;
  }

  public Registry registry() {
    return registry;
  }

  public Claims claims() {
    return claims;
  }

  public Windows windows() {
    return windows;
  }

  /** The mode that moves values and keeps no account. */
  public Exchange plain() {
    return plain;
  }

  /** A number that no rank of the job has given before. */
  public long freshId() {
    return (long) endpoint.world().rank() << 32 | ++ids;
  }

  /** Throws unless the rank is still running, and on the calling thread. */
  public void requireThread(String call) {
    if (ended || Thread.currentThread() != thread) {
      throw new IllegalStateException(
          "%s: this belongs to rank %d, %s"
              .formatted(
                  call,
                  endpoint.world().rank(),
                  ended ? "which has ended" : "and only that rank's own thread may use it"));
    }
  }

  /** Has {@code comm} freed when the rank ends. */
  public Communicator remember(Communicator comm) {
    communicators.add(comm);
    return comm;
  }

  public void forget(Communicator comm) {
    communicators.remove(comm);
    watchdog().freed(comm);
  }

  /** Those that are not freed. */
  public Set<Communicator> communicators() {
    return communicators;
  }

  /** Starts a task, and ends the oldest if they are done, so that many in a row hold little. */
  public void launch(Task task) {
    if (!task.advance()) {
      tasks.add(task);
      while (tasks.size() > 1 && tasks.getFirst().advance()) {
        tasks.removeFirst();
      }
    }
  }

  /** Advances all tasks. None depends on another of the same rank but through a message. */
  public void advance() {
    if (!tasks.isEmpty()) {
      tasks.removeIf(Task::advance);
    }
  }

  /** Returns once {@code done} holds. */
  public void await(BooleanSupplier done, Supplier<String> waitingFor) {
    if (!done.getAsBoolean()) {
      keepWaiting(done, waitingFor);
    }
  }

  private void keepWaiting(BooleanSupplier done, Supplier<String> waitingFor) {
    long wait = ++waits;
    String name = trace == null ? "" : "waits for " + waitingFor.get();
    long start = trace == null ? 0 : System.nanoTime();
    endpoint.await(
        () -> {
          advance();
          if (++polls % POLLS_PER_LOOK == 0 && !endpoint.seesDeadlocks()) {
            watchdog().look(wait);
          }
          return done.getAsBoolean();
        },
        waitingFor);
    if (trace != null) {
      trace.slice(name, start);
    }
  }

  /** Waits until {@code poll} gives something. */
  public <T> T awaitValue(Supplier<@Nullable T> poll, Supplier<String> waitingFor) {
    AtomicReference<@Nullable T> found = new AtomicReference<>();
    await(
        () -> {
          found.setPlain(poll.get());
          return found.getPlain() != null;
        },
        waitingFor);
    return Objects.requireNonNull(found.getPlain());
  }

  /** Waits for a call and finishes it. */
  public Outcome complete(Operation operation) {
    await(operation);
    return operation.finish();
  }

  /** Waits until a call is ready. */
  public void await(Operation operation) {
    if (!operation.isReady()) {
      keepWaiting(operation::isReady, operation::describe);
    }
  }

  /** A new one. What an error leaves in it is never waited for. */
  Outbox outbox() {
    reap();
    return new Outbox(busy);
  }

  private void reap() {
    List.copyOf(busy).forEach(Outbox::reap);
  }

  /** For buffered sends, whose receives the program may put off for long. */
  Outbox buffered() {
    return buffered;
  }

  /** Notes that a request was left open for good, so the transport may still use its memory. */
  void abandoned() {
    abandoned = true;
  }

  /** Ends a rank whose program has returned. */
  public void end() {
    String open = plain.describeOpen();
    if (open != null) {
      throw new AmpiException("the program ended with %s still open; wait for it".formatted(open));
    }
    windows.close();
    await(buffered::reap, () -> "its buffered sends to be received, before it ends");
    Communicator all = Objects.requireNonNull(world);
    watchdog().end();
    if (trace != null) {
      trace.finish(all);
    }
    all.release();
    List.copyOf(communicators).forEach(Communicator::free);
    ended = true;
    reap();
    if (!abandoned && tasks.isEmpty() && busy.isEmpty()) {
      pool.close();
    }
  }
}
