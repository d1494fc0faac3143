package org.ampi4j.transport;

import static org.ampi4j.transport.Mpi.BLOCK_BYTES;

import java.lang.foreign.MemorySegment;
import java.util.function.ObjLongConsumer;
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
    start(into, target, (block, at) -> WindowCalls.get(block, target, address + at, handle));
  }

  @Override
  public void put(MemorySegment data, int target, long address) {
    start(data, target, (block, at) -> WindowCalls.put(block, target, address + at, handle));
  }

  @Override
  public void accumulate(
      MemorySegment data, Primitive type, Accumulation op, int target, long address) {
    Accumulation.checkType(type);
    start(
        op == Accumulation.NO_OP ? MemorySegment.NULL : data,
        target,
        (block, at) -> WindowCalls.accumulate(block, type, op, target, address + at, handle));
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
    start(
        old,
        target,
        (block, at) -> {
          MemorySegment operands =
              op == Accumulation.NO_OP ? MemorySegment.NULL : data.asSlice(at, block.byteSize());
          WindowCalls.getAccumulate(operands, block, type, op, target, address + at, handle);
        });
  }

  /** Starts an access for each block of memory, with its offset. In Open MPI 5 even that blocks. */
  private void start(MemorySegment memory, int target, ObjLongConsumer<MemorySegment> access) {
    window();
    endpoint.watch(
        () -> {
          for (long at = 0; at < memory.byteSize(); at += BLOCK_BYTES) {
            access.accept(memory.asSlice(at, Math.min(BLOCK_BYTES, memory.byteSize() - at)), at);
          }
        },
        accessesTo(target));
  }

  private static Supplier<String> accessesTo(int target) {
    return () -> "one-sided accesses to rank " + target;
  }

  @Override
  public long compareAndSwap(long expected, long value, Primitive type, int target, long address) {
    Accumulation.checkWord(type);
    Accumulation.setWord(type, swapValue, 0, value);
    Accumulation.setWord(type, swapExpected, 0, expected);
    start(
        swapOld,
        target,
        (old, _) ->
            WindowCalls.compareAndSwap(
                swapValue, swapExpected, old, type, target, address, handle));
    flush(target);
    return Accumulation.word(type, swapOld, 0);
  }

  @Override
  public void flush(int target) {
    long window = window();
    endpoint.block(() -> WindowCalls.flush(target, window), accessesTo(target));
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
