package org.ampi4j.tool;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.List;
import org.ampi4j.tape.MemoryBuffer;
import org.ampi4j.tape.ReverseBuffer;
import org.ampi4j.tape.TangentBuffer;
import org.ampi4j.tape.wire.Encoding;
import org.ampi4j.tool.Numbers.Access;
import org.ampi4j.types.Datatype;
import org.jspecify.annotations.Nullable;

/**
 * A buffer by name during one call. Its derivatives are attached at once if tangents, and by the
 * reverse call if adjoints.
 */
final class NamedArgument {

  final NamedBuffer buffer;
  private final @Nullable Pending pending;
  private List<Numbers> lanes = List.of();

  /** In a forward sweep it tells {@code pending} what is done to it. */
  NamedArgument(NamedBuffer buffer, @Nullable Pending pending) {
    this.buffer = buffer;
    this.pending = pending;
  }

  org.ampi4j.tape.Buffer view() {
    return new View(buffer.values, 0);
  }

  void attach(List<NamedBuffer> derivatives) {
    lanes = derivatives.stream().map(NamedBuffer::numbers).toList();
  }

  private final class View implements ReverseBuffer, TangentBuffer {
    private final MemoryBuffer values;

    /** How many active numbers of the whole buffer come before it. */
    private final long first;

    View(MemoryBuffer values, long first) {
      this.values = values;
      this.first = first;
    }

    private void access(Access access, MemorySegment planes, long actives) {
      for (int lane = 0; lane < lanes.size(); lane++) {
        lanes.get(lane).access(access, first, Encoding.plane(planes, 0, actives, lane));
      }
    }

    @Override
    public Datatype type() {
      return values.type();
    }

    @Override
    public long count() {
      return values.count();
    }

    @Override
    public View slice(long from, long count) {
      return new View(values.slice(from, count), first + from * type().actives());
    }

    @Override
    public void pack(MemorySegment to) {
      values.pack(to);
    }

    @Override
    public void unpack(MemorySegment from) {
      if (pending != null && buffer.restoring) {
        MemorySegment old = FieldsBuffer.scratch(bytes());
        values.pack(old);
        long written = from.byteSize();
        pending.saved(old.byteSize(), () -> values.unpack(old.asSlice(0, written)));
      }
      values.unpack(from);
    }

    @Override
    public boolean isDistinct() {
      return values.isDistinct();
    }

    @Override
    public void footprint(Footprint to) {
      values.footprint(to);
    }

    @Override
    public Source sent() {
      requireNonNull(pending).uses(NamedArgument.this);
      return adjoints -> access(Access.ADD, adjoints, actives());
    }

    @Override
    public Target received(long actives) {
      requireNonNull(pending).uses(NamedArgument.this);
      return into -> access(Access.TAKE, into, actives);
    }

    @Override
    public void packTangents(MemorySegment to) {
      access(Access.READ, to, actives());
    }

    @Override
    public void unpackTangents(MemorySegment from, long actives) {
      access(Access.WRITE, from, actives);
    }
  }
}
