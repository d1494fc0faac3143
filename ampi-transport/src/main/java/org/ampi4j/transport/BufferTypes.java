package org.ampi4j.transport;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.ampi4j.transport.DynamicLoader.unchecked;
import static org.ampi4j.transport.Mpi.BLOCK_BYTES;
import static org.ampi4j.transport.Mpi.LIBRARY;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * Describes one rank's buffers to MPI. A type other than {@code MPI_BYTE} stands for the whole
 * buffer, and is to be freed once the transfer has started.
 */
final class BufferTypes {
  private static final MethodHandle CREATE = LIBRARY.function("MPI_Type_create_hindexed", "ipphp");
  private static final MethodHandle COMMIT = LIBRARY.function("MPI_Type_commit", "p");
  private static final MethodHandle FREE = LIBRARY.function("MPI_Type_free", "p");

  static final int GUARD_BYTES = Long.BYTES;

  /** Enough for a buffer of 4 TiB. */
  private static final int MAX_BLOCKS = 4098;

  private final MemorySegment lengths = Arena.ofAuto().allocate(JAVA_INT, MAX_BLOCKS);
  private final MemorySegment starts = Arena.ofAuto().allocate(JAVA_LONG, MAX_BLOCKS);
  private final MemorySegment handle = Mpi.cell();
  private final MemorySegment spill = Mpi.cell();

  long plain(MemorySegment buffer) {
    return buffer.byteSize() <= BLOCK_BYTES ? Mpi.BYTE : create(describe(buffer));
  }

  /**
   * The buffer and then two scattered bytes elsewhere. That is never contiguous, so MPI unpacks
   * into it piece by piece and stops at its end.
   */
  long guarded(MemorySegment buffer) {
    return guard(describe(buffer), spill.address() - buffer.address());
  }

  /** The same for any buffer of this length that has {@link #GUARD_BYTES} to spare after it. */
  long guardedWithin(int bytes) {
    setBlock(0, 0, bytes);
    return guard(1, bytes);
  }

  private long guard(int blocks, long spare) {
    setBlock(blocks, spare + 3, 1);
    setBlock(blocks + 1, spare + 1, 1);
    return create(blocks + 2);
  }

  private int describe(MemorySegment buffer) {
    int blocks = 0;
    for (long at = 0; at < buffer.byteSize(); at += BLOCK_BYTES) {
      setBlock(blocks++, at, (int) Math.min(BLOCK_BYTES, buffer.byteSize() - at));
    }
    return blocks;
  }

  private void setBlock(int index, long start, int length) {
    starts.setAtIndex(JAVA_LONG, index, start);
    lengths.setAtIndex(JAVA_INT, index, length);
  }

  private long create(int blocks) {
    try {
      int code = (int) CREATE.invokeExact(blocks, lengths, starts, Mpi.BYTE, handle);
      Mpi.check(code, "MPI_Type_create_hindexed");
      Mpi.check((int) COMMIT.invokeExact(handle), "MPI_Type_commit");
    } catch (Throwable e) {
      throw unchecked(e);
    }
    return Mpi.handleIn(handle);
  }

  void free(long type) {
    Mpi.putHandle(handle, type);
    try {
      Mpi.check((int) FREE.invokeExact(handle), "MPI_Type_free");
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }
}
