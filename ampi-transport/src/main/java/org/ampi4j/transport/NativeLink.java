package org.ampi4j.transport;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An {@code MPI_Comm} that is ours alone. */
final class NativeLink implements Link {
  private final NativeEndpoint endpoint;
  private final MessageCalls calls;
  private final long handle;
  private final int rank;
  private final int size;
  private boolean freed;

  NativeLink(NativeEndpoint endpoint, long handle) {
    this.endpoint = endpoint;
    calls = endpoint.calls;
    this.handle = handle;
    Mpi.call("MPI_Comm_set_errhandler", "hh", handle, Mpi.ERRORS_RETURN);
    rank = Mpi.askInt("MPI_Comm_rank", "h", handle);
    size = Mpi.askInt("MPI_Comm_size", "h", handle);
  }

  /** The handle, which after {@link #free} would crash the JVM. */
  long comm() {
    if (freed) {
      throw new IllegalStateException("the communicator has been freed");
    }
    return handle;
  }

  @Override
  public int rank() {
    return rank;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public Transfer send(MemorySegment data, int destination, int tag, boolean synchronous) {
    endpoint.beforeSend();
    return calls.send(data, destination, tag, comm(), synchronous);
  }

  @Override
  public Transfer receive(MemorySegment into, int source, int tag) {
    return receive(into, source, tag, /* fits= */ false);
  }

  private Transfer receive(MemorySegment into, int source, int tag, boolean fits) {
    return endpoint.soleUser
        ? calls.held.receive(into, source, tag, comm(), fits)
        : calls.receive(into, source, tag, comm(), fits);
  }

  @Override
  public Transfer receiveFitting(MemorySegment into, int source, int tag) {
    return receive(into, source, tag, /* fits= */ true);
  }

  @Override
  public @Nullable Envelope probe(int source, int tag) {
    return calls.held.probe(source, tag, comm());
  }

  @Override
  public @Nullable Matched claim(int source, int tag) {
    return calls.held.claim(source, tag, comm());
  }

  @Override
  public Link subset(int[] members, int tag) {
    Supplier<String> purpose =
        () -> "the other members to create a communicator of ranks " + Arrays.toString(members);
    meet(members, tag, purpose);
    long all = Mpi.askHandle("MPI_Comm_group", "h", comm());
    MemorySegment ranks = Arena.ofAuto().allocateFrom(JAVA_INT, members);
    long group = Mpi.askHandle("MPI_Group_incl", "hip", all, members.length, ranks);
    long created =
        endpoint.create(
            () -> Mpi.askHandle("MPI_Comm_create_group", "hhi", comm(), group, tag), purpose);
    Mpi.callOn("MPI_Group_free", group);
    Mpi.callOn("MPI_Group_free", all);
    return new NativeLink(endpoint, created);
  }

  /**
   * Inside a blocking call a rank would neither serve its held receives nor say what it waits for.
   */
  private void meet(int[] members, int tag, Supplier<String> purpose) {
    if (rank == members[0]) {
      for (int i = 1; i < members.length; i++) {
        endpoint.await(receive(MemorySegment.NULL, members[i], tag)::test, purpose);
      }
      for (int i = 1; i < members.length; i++) {
        endpoint.await(send(MemorySegment.NULL, members[i], tag, false)::test, purpose);
      }
    } else {
      endpoint.await(send(MemorySegment.NULL, members[0], tag, false)::test, purpose);
      endpoint.await(receive(MemorySegment.NULL, members[0], tag)::test, purpose);
    }
  }

  /** As {@link #meet}, for all members. */
  void barrier(Supplier<String> waitingFor) {
    long request = Mpi.askHandle("MPI_Ibarrier", "h", comm());
    Transfer barrier = new NativeTransfer(calls, request, MemorySegment.NULL, false);
    endpoint.await(barrier::test, waitingFor);
  }

  @Override
  public Exposure expose() {
    if (!endpoint.soleUser) {
      MpiLibrary.get().requireSafeWindows();
    }
    return new NativeExposure(endpoint, this);
  }

  @Override
  public void free() {
    calls.held.free(comm());
    freed = true;
  }
}
