package org.ampi4j.transport;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;

/**
 * Memory in which one rank receives for short buffers, if MPI would overrun them. All pieces are
 * alike, so one guarded type serves them, and such a receive needs no probe.
 */
@SuppressWarnings("MustBeClosedChecker") // it closes its arena itself
final class Landings {
  static final int BYTES = 128;

  private static final int BATCH = 64;
  private static final int SIZE = BYTES + BufferTypes.GUARD_BYTES;

  /** It lasts as long as MPI; other libraries need none, and would call it a leak. */
  static final long TYPE = MessageCalls.OVERRUNS ? new BufferTypes().guardedWithin(BYTES) : 0;

  private final Arena arena = Arena.ofShared();

  private final ArrayDeque<MemorySegment> idle = new ArrayDeque<>();
  private int taken;

  MemorySegment take() {
    if (idle.isEmpty()) {
      MemorySegment batch = arena.allocate((long) BATCH * SIZE, Long.BYTES);
      for (long k = 0; k < BATCH; k++) {
        idle.add(batch.asSlice(k * SIZE, SIZE));
      }
    }
    taken++;
    return idle.removeLast();
  }

  /** Moves so many bytes to the buffer, and takes the landing back. */
  void deliver(MemorySegment landing, MemorySegment into, long bytes) {
    MemorySegment.copy(landing, 0, into, 0, bytes);
    idle.add(landing);
    taken--;
  }

  /** Frees the memory, unless a receive was left open and may still write to it. */
  void close() {
    if (taken == 0) {
      arena.close();
    }
  }
}
