package org.ampi4j.transport;

import static org.ampi4j.transport.Mpi.BLOCK_BYTES;

import java.lang.foreign.MemorySegment;
import java.util.function.Supplier;
import org.ampi4j.types.Primitive;

/** A dynamic {@code MPI_Win}, locked on all ranks for its whole life. */
final class NativeExposure implements Exposure {
  private final NativeEndpoint endpoint;

  /** A duplicate, since the window may outlive the link that it was made on. */
  private final NativeLink members;

  private final long handle;
  private final Attachments attachments = new Attachments();
  private final MemorySegment swapValue = Mpi.cell();
  private final MemorySegment swapExpected = Mpi.cell();
  private final MemorySegment swapOld = Mpi.cell();
  private boolean freed;

  NativeExposure(NativeEndpoint endpoint, NativeLink link) {
    this.endpoint = endpoint;
    Supplier<String> purpose = () -> "the other members to create a window";
    link.barrier(purpose);
    long comm = endpoint.create(() -> Mpi.askHandle("MPI_Comm_dup", "h", link.comm()), purpose);
    members = new NativeLink(endpoint, comm);
    long noInfo = Mpi.LIBRARY.value(Constant.MPI_INFO_NULL);
    handle =
        endpoint.create(() -> Mpi.askHandle("MPI_Win_create_dynamic", "hh", noInfo, comm), purpose);
    Mpi.call("MPI_Win_set_errhandler", "hh", handle, Mpi.ERRORS_RETURN);
    Mpi.call("MPI_Win_lock_all", "ih", (int) Mpi.LIBRARY.value(Constant.MPI_MODE_NOCHECK), handle);
  }

  /** The handle, which after {@link #free} would crash the JVM. */
  private long window() {
    if (freed) {
      throw new IllegalStateException("the window has been freed");
    }
    return handle;
  }

  @Override
  public long attach(MemorySegment memory) {
    long window = window();
    attachments.add(memory);
    if (memory.byteSize() > 0) {
      try {
        Mpi.call("MPI_Win_attach", "hpa", window, memory, memory.byteSize());
      } catch (RuntimeException refused) {
        attachments.remove(memory);
        throw refused;
      }
    }
    return memory.address();
  }

  @Override
  public void detach(MemorySegment memory) {
    long window = window();
    attachments.remove(memory);
    if (memory.byteSize() > 0) {
      Mpi.call("MPI_Win_detach", "hp", window, MemorySegment.ofAddress(memory.address()));
    }
  }

  @Override
  public void get(MemorySegment into, int target, long address) {
    long window = window();
    for (long at = 0; at < into.byteSize(); at += BLOCK_BYTES) {
      WindowCalls.get(block(into, at), target, address + at, window);
    }
  }

  @Override
  public void put(MemorySegment data, int target, long address) {
    long window = window();
    for (long at = 0; at < data.byteSize(); at += BLOCK_BYTES) {
      WindowCalls.put(block(data, at), target, address + at, window);
    }
  }

  @Override
  public void accumulate(
      MemorySegment data, Primitive type, Accumulation op, int target, long address) {
    Accumulation.checkType(type);
    long window = window();
    for (long at = 0; at < data.byteSize() && op != Accumulation.NO_OP; at += BLOCK_BYTES) {
      WindowCalls.accumulate(block(data, at), type, op, target, address + at, window);
    }
  }

  @Override
  public void getAccumulate(
      MemorySegment data,
      MemorySegment old,
      Primitive type,
      Accumulation op,
      int target,
      long address) {
    Accumulation.checkType(type);
    long window = window();
    for (long at = 0; at < old.byteSize(); at += BLOCK_BYTES) {
      MemorySegment operands = op == Accumulation.NO_OP ? MemorySegment.NULL : block(data, at);
      WindowCalls.getAccumulate(operands, block(old, at), type, op, target, address + at, window);
    }
  }

  private static MemorySegment block(MemorySegment memory, long at) {
    return memory.asSlice(at, Math.min(BLOCK_BYTES, memory.byteSize() - at));
  }

  @Override
  public long compareAndSwap(long expected, long value, Primitive type, int target, long address) {
    Accumulation.checkWord(type);
    Accumulation.setWord(type, swapValue, 0, value);
    Accumulation.setWord(type, swapExpected, 0, expected);
    WindowCalls.compareAndSwap(swapValue, swapExpected, swapOld, type, target, address, window());
    flush(target);
    return Accumulation.word(type, swapOld, 0);
  }

  @Override
  public void flush(int target) {
    long window = window();
    endpoint.block(
        () -> WindowCalls.flush(target, window), () -> "one-sided accesses to rank " + target);
  }

  @Override
  public void flushAll() {
    long window = window();
    endpoint.block(() -> WindowCalls.flushAll(window), () -> "its one-sided accesses");
  }

  @Override
  public void sync() {
    long window = window();
    endpoint.serveOthers();
    WindowCalls.sync(window);
  }

  @Override
  public void free() {
    flushAll();
    Supplier<String> purpose = () -> "the other members to free a window";
    members.barrier(purpose);
    endpoint.block(() -> Mpi.call("MPI_Win_unlock_all", "h", handle), purpose);
    attachments.all().forEach(this::detach);
    freed = true;
    endpoint.block(() -> Mpi.callOn("MPI_Win_free", handle), purpose);
    members.free();
  }
}
