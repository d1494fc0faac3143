package org.ampi4j.transport;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** An {@code MPI_Comm} that is ours alone. */
final class NativeLink implements Link {
  private final MessageCalls calls;
  private final long handle;
  private final int rank;
  private final int size;
  private boolean freed;

  NativeLink(MessageCalls calls, long handle) {
    this.calls = calls;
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
    if (destination == rank && !synchronous && Mpi.LIBRARY.abi == Abi.OPEN_MPI) {
      return calls.toSelf.send(data, rank, tag, comm());
    }
    return calls.send(data, destination, tag, comm(), synchronous);
  }

  @Override
  public Transfer receive(MemorySegment into, int source, int tag) {
    return calls.receive(into, source, tag, comm());
  }

  @Override
  public @Nullable Envelope probe(int source, int tag) {
    return calls.probe(source, tag, comm());
  }

  @Override
  public @Nullable Matched claim(int source, int tag) {
    return calls.claim(source, tag, comm());
  }

  @Override
  public Link subset(int[] members, int tag) {
    long all = Mpi.askHandle("MPI_Comm_group", "h", comm());
    MemorySegment ranks = Arena.ofAuto().allocateFrom(JAVA_INT, members);
    long group = Mpi.askHandle("MPI_Group_incl", "hip", all, members.length, ranks);
    long created = Mpi.askHandle("MPI_Comm_create_group", "hhi", comm(), group, tag);
    Mpi.callOn("MPI_Group_free", group);
    Mpi.callOn("MPI_Group_free", all);
    return new NativeLink(calls, created);
  }

  @Override
  public void free() {
    Mpi.callOn("MPI_Comm_free", comm());
    freed = true;
  }
}
