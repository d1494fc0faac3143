package org.ampi4j.transport;

import java.lang.foreign.MemorySegment;
import java.util.LinkedHashSet;
import java.util.Set;
import org.ampi4j.types.Primitive;

/**
 * What one thread rank exposes. Other ranks work on it directly, and its lock makes them atomic. A
 * waiting rank signs up before it reads and a writer wakes after it writes, so no change is missed.
 */
final class ThreadMemory {
  /** Flipped in every address, so that code which takes one for a signed number fails here too. */
  private static final long TOP_BIT = Long.MIN_VALUE;

  private final int rank;
  private final Attachments attachments = new Attachments();
  private final Set<ThreadEndpoint> watchers = new LinkedHashSet<>();

  ThreadMemory(int rank) {
    this.rank = rank;
  }

  synchronized long attach(MemorySegment memory) {
    attachments.add(memory);
    return memory.address() ^ TOP_BIT;
  }

  synchronized void detach(MemorySegment memory) {
    attachments.remove(memory);
  }

  synchronized MemorySegment range(long address, long bytes) {
    MemorySegment range =
        bytes == 0 ? MemorySegment.NULL : attachments.find(address ^ TOP_BIT, bytes);
    if (range == null) {
      throw new IllegalArgumentException(
          "rank %d exposes no memory that covers the %d bytes from address 0x%x"
              .formatted(rank, bytes, address));
    }
    return range;
  }

  /** Has {@code reader} woken at the next change, if it reads in order to end a wait. */
  synchronized void watch(ThreadEndpoint reader) {
    if (reader.isWaiting()) {
      watchers.add(reader);
    }
  }

  synchronized void changedBy(ThreadEndpoint writer) {
    boolean watching = watchers.remove(writer);
    for (ThreadEndpoint watcher : watchers) {
      watcher.post(Notice.wakeUp());
    }
    watchers.clear();
    if (watching) {
      watchers.add(writer);
    }
  }

  synchronized void accumulate(
      ThreadEndpoint origin,
      MemorySegment data,
      Primitive type,
      Accumulation op,
      MemorySegment range) {
    op.apply(type, data, range);
    changedBy(origin);
  }

  synchronized void getAccumulate(
      ThreadEndpoint origin,
      MemorySegment data,
      MemorySegment old,
      Primitive type,
      Accumulation op,
      MemorySegment range) {
    watch(origin);
    old.copyFrom(range);
    op.apply(type, data, range);
    if (old.mismatch(range) >= 0) {
      changedBy(origin);
    }
  }

  synchronized long compareAndSwap(
      ThreadEndpoint origin, long expected, long value, Primitive type, MemorySegment range) {
    watch(origin);
    long old = Accumulation.word(type, range, 0);
    if (old == (type == Primitive.INT ? (int) expected : expected) && value != expected) {
      Accumulation.setWord(type, range, 0, value);
      changedBy(origin);
    }
    return old;
  }
}
