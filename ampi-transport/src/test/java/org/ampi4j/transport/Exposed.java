package org.ampi4j.transport;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.ampi4j.types.Primitive.LONG;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.LongStream;

/** A segment on each rank, attached to one exposure, with the addresses of all. */
record Exposed(Rank rank, Exposure exposure, MemorySegment own, List<Long> addresses) {
  static Exposed on(Rank rank, MemorySegment own) {
    Exposure exposure = rank.link().expose();
    long address = exposure.attach(own);
    exposure.sync();
    return new Exposed(
        rank, exposure, own, LongStream.of(rank.allGather(address)).boxed().toList());
  }

  long at(int target, long offset) {
    return addresses.get(target) + offset;
  }

  /** Returns when all ranks' accesses and stores so far can be seen by all. */
  void fence() {
    exposure.flushAll();
    exposure.sync();
    rank.barrier();
    exposure.sync();
  }

  long fetch(Accumulation op, long operand, int target, long offset) {
    MemorySegment both = Rank.longs(-99, operand);
    MemorySegment old = both.asSlice(0, 8);
    exposure.getAccumulate(both.asSlice(8), old, LONG, op, target, at(target, offset));
    exposure.flush(target);
    return old.get(JAVA_LONG, 0);
  }

  /** Takes the lock that is the first word of {@code target}. */
  void lock(int target) {
    rank.endpoint()
        .await(
            () -> exposure.compareAndSwap(0, 1L + rank.id(), LONG, target, at(target, 0)) == 0,
            () -> "the lock of rank " + target);
  }

  long unlock(int target) {
    return fetch(Accumulation.REPLACE, 0, target, 0);
  }

  void free() {
    exposure.free();
  }
}
