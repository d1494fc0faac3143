package org.ampi4j.transport;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * Memory in which one rank receives for short buffers, if MPI would overrun them. All pieces are
 * alike, so one guarded type serves them, and such a receive needs no probe.
 */
@SuppressWarnings("MustBeClosedChecker") // it closes its arena itself
final class Landings {
  static final int NONE = -1;

  static final int BYTES = 128;

  private static final int BATCH = 64;
  private static final int SIZE = BYTES + BufferTypes.GUARD_BYTES;

  private final Arena arena = Arena.ofShared();

  private final List<MemorySegment> all = new ArrayList<>();
  private final BufferTypes types;
  private long type;

  /** From {@code taken} on, the numbers of the idle ones. */
  private int[] idle = {};

  private int taken;

  Landings(BufferTypes types) {
    this.types = types;
  }

  /** Whether a buffer is short enough. */
  static boolean serve(MemorySegment buffer) {
    return buffer.byteSize() <= BYTES;
  }

  /** That of a landing that has been taken. */
  long type() {
    return type;
  }

  /** The number of an idle one. */
  int take() {
    if (taken == all.size()) {
      grow();
    }
    return idle[taken++];
  }

  private void grow() {
    type = type == 0 ? types.guardedWithin(BYTES) : type;
    int more = Math.max(BATCH, taken);
    MemorySegment batch = arena.allocate((long) more * SIZE, Long.BYTES);
    idle = new int[taken + more];
    for (long k = 0; k < more; k++) {
      idle[all.size()] = all.size();
      all.add(batch.asSlice(k * SIZE, SIZE));
    }
  }

  MemorySegment memory(int landing) {
    return all.get(landing);
  }

  /** Moves so many bytes to the buffer, and takes the landing back. */
  void deliver(int landing, MemorySegment into, long bytes) {
    MemorySegment.copy(memory(landing), 0, into, 0, bytes);
    idle[--taken] = landing;
  }

  /** Frees the memory, unless a receive was left open and may still write to it. */
  void close() {
    if (type != 0) {
      types.free(type);
    }
    if (taken == 0) {
      arena.close();
    }
  }
}
