package org.ampi4j.tape.window;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.ampi4j.tape.Buffer;
import org.ampi4j.tape.Region;
import org.ampi4j.tape.TangentBuffer;
import org.ampi4j.tape.wire.Block;
import org.ampi4j.tape.wire.Pool;
import org.ampi4j.types.Datatype;
import org.jspecify.annotations.Nullable;

/** A native copy of a region that cannot be exposed itself, such as a Java array. */
final class Mirror implements Surface {
  /**
   * @param shown what other ranks work on
   * @param known the region as it was when the two last agreed; where the region differs from it,
   *     the owner has written
   */
  private record Copy(Block shown, Block known) {
    Copy(Pool pool, long bytes) {
      this(pool.zeros(bytes), pool.zeros(bytes));
    }

    /** Only changed bytes are written, since other ranks may be writing their neighbours. */
    void show(Pool pool, Consumer<MemorySegment> pack) {
      MemorySegment before = known.memory();
      long end = before.byteSize();
      Block block = pool.take(end);
      MemorySegment now = block.memory();
      pack.accept(now);
      for (long at = 0, same;
          (same = MemorySegment.mismatch(now, at, end, before, at, end)) >= 0; ) {
        long from = at + same;
        at = from + 1;
        while (at < end && now.get(JAVA_BYTE, at) != before.get(JAVA_BYTE, at)) {
          at++;
        }
        MemorySegment.copy(now, from, shown.memory(), from, at - from);
        MemorySegment.copy(now, from, before, from, at - from);
      }
      block.release();
    }

    MemorySegment read(long from, long bytes) {
      return known.memory().asSlice(from, bytes).copyFrom(shown.memory().asSlice(from, bytes));
    }

    void release() {
      shown.release();
      known.release();
    }
  }

  private final Region region;
  private final Pool pool;
  private final Datatype element;
  private final long laneBytes;
  private final Copy values;
  private @Nullable Copy tangents;
  private int lanes;

  Mirror(Region region, Buffer whole, Pool pool) {
    this.region = region;
    this.pool = pool;
    element = whole.type();
    laneBytes = whole.actives() * Double.BYTES;
    values = new Copy(pool, whole.bytes());
    values.show(pool, whole::pack);
  }

  @Override
  public MemorySegment values() {
    return values.shown.memory();
  }

  @Override
  public List<MemorySegment> openTangents(int lanes) {
    this.lanes = lanes;
    Copy copy = new Copy(pool, lanes * laneBytes);
    tangents = copy;
    publish();
    return IntStream.range(0, lanes)
        .mapToObj(lane -> copy.shown.memory().asSlice(lane * laneBytes, laneBytes))
        .toList();
  }

  @Override
  public void endEvaluation() {
    closeTangents();
    if (element.actives() > 0) {
      Buffer whole = region.buffer();
      Block block = pool.take(whole.bytes());
      whole.pack(block.memory());
      whole.unpack(block.memory());
      region.written();
      block.release();
    }
  }

  private void closeTangents() {
    if (tangents != null) {
      tangents.release();
      tangents = null;
    }
  }

  @Override
  public void publish() {
    Buffer whole = region.buffer();
    values.show(pool, whole::pack);
    if (tangents != null) {
      tangents.show(pool, TangentBuffer.of(whole)::packTangents);
    }
  }

  @Override
  public void takeIn(Buffer part, long first) {
    part.unpack(values.read(first * element.size(), part.bytes()));
    if (tangents != null) {
      long bytes = part.actives() * Double.BYTES;
      long from = first * element.actives() * Double.BYTES;
      Block planes = pool.take(lanes * bytes);
      for (int lane = 0; lane < lanes; lane++) {
        planes
            .memory()
            .asSlice(lane * bytes)
            .copyFrom(tangents.read(lane * laneBytes + from, bytes));
      }
      TangentBuffer.of(part).unpackTangents(planes.memory(), part.actives());
      planes.release();
    }
  }

  @Override
  public void close() {
    closeTangents();
    values.release();
  }
}
