package org.ampi4j;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.ampi4j.core.Contents;
import org.ampi4j.core.Planes;
import org.ampi4j.tape.Buffer;
import org.ampi4j.tape.Region;
import org.jspecify.annotations.Nullable;

/** Any buffer of a program as the memory of a window. */
final class WindowMemory implements Region {
  private final Comm comm;
  private final String call;
  private final Object memory;
  private @Nullable Invocation last;

  private WindowMemory(Comm comm, String call, Object memory) {
    this.comm = comm;
    this.call = call;
    this.memory = memory;
  }

  static Region of(Comm comm, String call, Object memory) {
    return new WindowMemory(comm, call, memory);
  }

  /** Other ranks may be recording while this one is paused. */
  @Override
  public Buffer buffer() {
    Invocation invocation = new Invocation(comm, call, true);
    last = invocation;
    Evaluation evaluation = comm.state.evaluation;
    return evaluation == null
        ? invocation.buffer(memory)
        : evaluation.unpaused(() -> invocation.buffer(memory));
  }

  @Override
  public void written() {
    if (last != null) {
      last.commit();
    }
  }

  @Override
  public @Nullable Pinned pin(Watcher watcher) {
    return memory instanceof RealArray array && array.layout.isContiguous()
        ? new PinnedArray(array, watcher)
        : null;
  }

  private static final class PinnedArray implements Pinned, Contents.Watcher {
    private final RankState state;
    private final Contents contents;
    private final int first;
    private final int count;
    private final Watcher watcher;
    private @Nullable Planes tangents;

    PinnedArray(RealArray array, Watcher watcher) {
      this.watcher = watcher;
      state = array.storage.owner;
      contents = array.storage.contents();
      first = array.layout.offset();
      count = array.length();
      contents.values().pin();
      contents.watch(this);
    }

    private MemorySegment within(MemorySegment plane) {
      return plane.asSlice((long) first * Double.BYTES, (long) count * Double.BYTES);
    }

    @Override
    public MemorySegment values() {
      return within(contents.values().read(0));
    }

    @Override
    public List<MemorySegment> pinTangents() {
      Planes planes = Objects.requireNonNull(state.evaluation).activate(contents).tangents();
      planes.pin();
      tangents = planes;
      return IntStream.range(0, planes.lanes()).mapToObj(k -> within(planes.read(k))).toList();
    }

    @Override
    public void unpinTangents() {
      if (tangents != null) {
        tangents.unpin();
        tangents = null;
      }
    }

    @Override
    public void unpin() {
      contents.unwatch(this);
      contents.values().unpin();
    }

    @Override
    public void touched(int from, int to, boolean write) {
      if (from < first + count && to > first) {
        watcher.touched(Math.max(from - first, 0), Math.min(to - first, count), write);
      }
    }
  }
}
