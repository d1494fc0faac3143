package org.ampi4j.transport;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.ampi4j.types.AmpiException;

/** A process of an MPI job, on a private duplicate of a communicator. */
final class NativeEndpoint implements Endpoint {
  private static final int POLLS_PER_ROUND = 8;
  private static final int SPINNING_ROUNDS = 16;

  /** Long enough that the steps of a computation, and its long messages, never meet a sleeper. */
  private static final long YIELDING_NANOS = 20_000_000;

  private static final long PARKING_NANOS = 100_000;

  private final MessageCalls calls = new MessageCalls();
  private final NativeLink world;

  NativeEndpoint(long comm) {
    world = new NativeLink(calls, Mpi.askHandle("MPI_Comm_dup", "h", comm));
  }

  @Override
  public Link world() {
    return world;
  }

  @Override
  @SuppressWarnings("ThreadPriorityCheck") // The process waited for may be waiting for a core.
  public void await(BooleanSupplier done, Supplier<String> waitingFor) {
    for (int round = 0; round < SPINNING_ROUNDS; round++) {
      if (poll(done)) {
        return;
      }
    }
    long start = System.nanoTime();
    while (!poll(done)) {
      if (Thread.currentThread().isInterrupted()) {
        throw new AmpiException("interrupted while waiting for " + waitingFor.get());
      } else if (System.nanoTime() - start < YIELDING_NANOS) {
        Thread.yield();
      } else {
        LockSupport.parkNanos(PARKING_NANOS);
      }
    }
  }

  private boolean poll(BooleanSupplier done) {
    for (int i = 0; i < POLLS_PER_ROUND; i++) {
      if (done.getAsBoolean()) {
        return true;
      }
    }
    // MPI serves other ranks only inside its calls, and a probe only if it finds nothing.
    calls.probe(0, Short.MAX_VALUE, Mpi.COMM_SELF);
    return false;
  }

  /** The number of processes that vote yes. Collective. */
  long countVotes(boolean yes, String waitingFor) {
    MemorySegment votes = Arena.ofAuto().allocateFrom(JAVA_LONG, yes ? 1 : 0, 0);
    MemorySegment sum = votes.asSlice(Long.BYTES);
    long request =
        Mpi.askHandle("MPI_Iallreduce", "ppihhh", votes, sum, 1, Mpi.INT64, Mpi.SUM, world.comm());
    await(new NativeTransfer(calls, request, votes, false)::test, () -> waitingFor);
    return sum.get(JAVA_LONG, 0);
  }
}
