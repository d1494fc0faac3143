package org.ampi4j.transport;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.ampi4j.types.AmpiException;
import org.jspecify.annotations.Nullable;

/** A process of an MPI job, on a private duplicate of a communicator. */
final class NativeEndpoint implements Endpoint {
  private static final int POLLS_PER_ROUND = 8;
  private static final int SPINNING_ROUNDS = 16;

  /** Fewer than the 31 messages that Open MPI takes from a rank's shared memory in one poll. */
  private static final int SENDS_PER_SERVICE = 24;

  /** Long enough that the steps of a computation, and its long messages, never meet a sleeper. */
  private static final long YIELDING_NANOS = 20_000_000;

  private static final long PARKING_NANOS = 100_000;

  final MessageCalls calls = new MessageCalls();

  /**
   * Whether the program makes no MPI calls of its own. Only then are receives held, since it could
   * block in one.
   */
  final boolean soleUser;

  private final NativeLink world;

  /** Carries only the questions of a {@link WaitLimit}, which have tag 0. */
  private final NativeLink alarm;

  private final @Nullable WaitLimit timeout;

  private int sends;

  NativeEndpoint(long comm, boolean soleUser) {
    this.soleUser = soleUser;
    Optional<Duration> limit = WaitLimit.setting();
    world = new NativeLink(this, Mpi.askHandle("MPI_Comm_dup", "h", comm));
    alarm = new NativeLink(this, Mpi.askHandle("MPI_Comm_dup", "h", comm));
    timeout = limit.map(time -> new WaitLimit(time, alarm)).orElse(null);
  }

  @Override
  public Link world() {
    return world;
  }

  @Override
  public boolean seesDeadlocks() {
    return false;
  }

  @Override
  public int ranksOnHost() {
    return JobLauncher.processesHere();
  }

  @Override
  public void await(BooleanSupplier done, Supplier<String> waitingFor) {
    for (int round = 0; round < SPINNING_ROUNDS; round++) {
      if (poll(done)) {
        return;
      }
    }
    awaitLong(done, waitingFor, true);
  }

  @SuppressWarnings("ThreadPriorityCheck") // The process waited for may be waiting for a core.
  private void awaitLong(BooleanSupplier done, Supplier<String> waitingFor, boolean limited) {
    long start = System.nanoTime();
    while (!poll(done)) {
      long waited = System.nanoTime() - start;
      if (Thread.currentThread().isInterrupted()) {
        throw new AmpiException("interrupted while waiting for " + waitingFor.get());
      } else if (waited < YIELDING_NANOS) {
        Thread.yield();
      } else {
        if (timeout != null) {
          timeout.check(limited ? waited : 0, waitingFor);
        }
        LockSupport.parkNanos(PARKING_NANOS);
      }
    }
  }

  @Override
  public void release() {
    if (timeout != null) {
      timeout.stop();
    }
    alarm.free();
    world.free();
    calls.landings.close();
  }

  private boolean poll(BooleanSupplier done) {
    for (int i = 0; i < POLLS_PER_ROUND; i++) {
      if (done.getAsBoolean()) {
        return true;
      }
    }
    serveOthers();
    return false;
  }

  /**
   * MPI serves other ranks only inside its calls. A probe does so only if it finds nothing, and in
   * MPICH not on {@code MPI_COMM_SELF}.
   */
  void serveOthers() {
    alarm.probe(0, 1);
  }

  /**
   * Ranks that start many sends must take in each other's meanwhile. Else Open MPI runs out of
   * room, queues them, and walks the whole queue whenever it is polled.
   */
  void beforeSend() {
    if (++sends % SENDS_PER_SERVICE == 0) {
      serveOthers();
    }
  }

  /** Runs a call that blocks inside MPI until other ranks have entered MPI. */
  void block(Runnable call, Supplier<String> waitingFor) {
    // A flush that has nothing to wait for would not let a rank that polls with it serve others.
    serveOthers();
    watch(call, waitingFor);
  }

  /** Runs a call of MPI under the timeout. */
  void watch(Runnable call, Supplier<String> waitingFor) {
    if (timeout == null) {
      call.run();
    } else {
      timeout.watch(call, waitingFor);
    }
  }

  /** As {@link #block}, for a call that gives a new handle. */
  long create(LongSupplier call, Supplier<String> waitingFor) {
    long[] handle = new long[1];
    block(() -> handle[0] = call.getAsLong(), waitingFor);
    return handle[0];
  }

  /**
   * The number of processes that are exiting. Collective. One that is may wait without limit, for
   * another could still be writing results.
   */
  long countExiting(boolean exiting) {
    MemorySegment votes = Arena.ofAuto().allocateFrom(JAVA_LONG, exiting ? 1 : 0, 0);
    MemorySegment sum = votes.asSlice(Long.BYTES);
    long request =
        Mpi.askHandle("MPI_Iallreduce", "ppihhh", votes, sum, 1, Mpi.INT64, Mpi.SUM, world.comm());
    awaitLong(
        new NativeTransfer(calls, request, votes, false)::test,
        () -> exiting ? "the others to finish, as it has" : "the others to start this run",
        !exiting);
    return sum.get(JAVA_LONG, 0);
  }
}
