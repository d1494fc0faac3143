package org.ampi4j.transport;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.ampi4j.types.Primitive;

/**
 * One thread rank's side of an exposure. A seeded schedule puts accesses off until they are
 * flushed, as MPI may, so that a missing flush shows.
 */
final class ThreadExposure implements Exposure {
  /** What the members share. They meet in a context of its own, since it may outlive its link. */
  private record Shared(ThreadContext context, List<ThreadMemory> memories) {
    static Shared of(ThreadContext link) {
      return new Shared(
          new ThreadContext(link.mailboxes.stream().map(mailbox -> mailbox.owner).toList()),
          IntStream.range(0, link.mailboxes.size()).mapToObj(ThreadMemory::new).toList());
    }
  }

  private final ThreadEndpoint owner;
  private final int rank;
  private final Shared shared;
  private final TreeMap<Integer, List<Runnable>> putOff = new TreeMap<>();
  private boolean freed;

  ThreadExposure(ThreadContext link, int rank) {
    this.rank = rank;
    owner = link.mailboxes.get(rank).owner;
    int size = link.mailboxes.size();
    shared = link.meet(owner, "create a window", size, Shared.class, () -> Shared.of(link));
  }

  private ThreadMemory memoryOf(int target) {
    if (freed) {
      throw new IllegalStateException("the window has been freed");
    }
    owner.step();
    return shared.memories.get(target);
  }

  @Override
  public long attach(MemorySegment memory) {
    return memoryOf(rank).attach(memory);
  }

  @Override
  public void detach(MemorySegment memory) {
    memoryOf(rank).detach(memory);
  }

  @Override
  public void get(MemorySegment into, int target, long address) {
    ThreadMemory memory = memoryOf(target);
    MemorySegment range = memory.range(address, into.byteSize());
    start(
        target,
        () -> {
          memory.watch(owner);
          into.copyFrom(range);
        });
  }

  @Override
  public void put(MemorySegment data, int target, long address) {
    ThreadMemory memory = memoryOf(target);
    MemorySegment range = memory.range(address, data.byteSize());
    start(
        target,
        () -> {
          range.copyFrom(data);
          memory.changedBy(owner);
        });
  }

  @Override
  public void accumulate(
      MemorySegment data, Primitive type, Accumulation op, int target, long address) {
    Accumulation.checkType(type);
    ThreadMemory memory = memoryOf(target);
    MemorySegment range = memory.range(address, data.byteSize());
    start(target, () -> memory.accumulate(owner, data, type, op, range));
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
    ThreadMemory memory = memoryOf(target);
    MemorySegment range = memory.range(address, old.byteSize());
    start(target, () -> memory.getAccumulate(owner, data, old, type, op, range));
  }

  private void start(int target, Runnable access) {
    if (putOff.containsKey(target) || owner.job.scheduler.putsOff()) {
      putOff.computeIfAbsent(target, _ -> new ArrayList<>()).add(access);
    } else {
      access.run();
    }
  }

  @Override
  public long compareAndSwap(long expected, long value, Primitive type, int target, long address) {
    Accumulation.checkWord(type);
    flush(target);
    ThreadMemory memory = memoryOf(target);
    return memory.compareAndSwap(owner, expected, value, type, memory.range(address, type.size()));
  }

  @Override
  public void flush(int target) {
    memoryOf(target);
    List<Runnable> accesses = putOff.remove(target);
    if (accesses != null) {
      for (Runnable access : accesses) {
        access.run();
        owner.step();
      }
    }
    owner.missed();
  }

  @Override
  public void flushAll() {
    flush(rank);
    while (!putOff.isEmpty()) {
      flush(putOff.firstKey());
    }
  }

  @Override
  public void sync() {
    ThreadMemory memory = memoryOf(rank);
    // Waiting ranks that sync would wake each other for ever.
    if (owner.isWaiting()) {
      memory.watch(owner);
    } else {
      memory.changedBy(owner);
      owner.missed();
    }
  }

  @Override
  public void free() {
    flushAll();
    shared.context.meet(owner, "free a window", shared.memories.size(), Shared.class, () -> shared);
    freed = true;
  }
}
