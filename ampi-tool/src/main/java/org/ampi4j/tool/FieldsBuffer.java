package org.ampi4j.tool;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.ampi4j.tape.ReverseBuffer;
import org.ampi4j.tape.TangentBuffer;
import org.ampi4j.tape.wire.Claims;
import org.ampi4j.types.Datatype;
import org.ampi4j.types.Primitive;

/** Structs whose fields lie in separate buffers. A message takes an element of each in turn. */
final class FieldsBuffer extends Buffer {
  private final List<Buffer> fields;
  private final Datatype type;
  private final Weave bytes;
  private final Weave actives;

  FieldsBuffer(List<Buffer> fields) {
    if (fields.stream().map(Buffer::count).distinct().count() != 1) {
      throw new IllegalArgumentException(
          "fields need one count, but have " + fields.stream().map(Buffer::count).toList());
    }
    this.fields = fields;
    type =
        Datatype.fields(
            fields.stream()
                .flatMap(field -> field.type().runs(1).stream())
                .flatMap(run -> Collections.nCopies((int) run.length(), run.primitive()).stream())
                .toArray(Primitive[]::new));
    bytes = new Weave(fields.stream().mapToLong(field -> field.type().size()).toArray());
    actives =
        new Weave(
            fields.stream().mapToLong(field -> field.type().actives() * Double.BYTES).toArray());
  }

  static MemorySegment scratch(long bytes) {
    return MemorySegment.ofArray(new long[Math.toIntExact(Math.ceilDiv(bytes, Long.BYTES))])
        .asSlice(0, bytes);
  }

  @Override
  Datatype type() {
    return type;
  }

  @Override
  int count() {
    return fields.getFirst().count();
  }

  @Override
  List<Buffer> leaves() {
    return fields.stream().flatMap(field -> field.leaves().stream()).toList();
  }

  @Override
  org.ampi4j.tape.Buffer open(Invocation call) {
    List<org.ampi4j.tape.Buffer> opened = fields.stream().map(call::open).toList();
    opened.forEach(call.check::readable);
    return new View(opened);
  }

  /**
   * Where each field's bytes lie in a plane of whole structs, of which the last may be cut short.
   */
  private static final class Weave {
    private final long[] widths;
    private final long stride;

    Weave(long[] widths) {
      this.widths = widths;
      stride = Arrays.stream(widths).sum();
    }

    private long start(int field) {
      return Arrays.stream(widths, 0, field).sum();
    }

    /** The bytes of a field in a plane of so many. */
    long share(int field, long plane) {
      return plane == 0
          ? 0
          : plane / stride * widths[field]
              + Math.clamp(plane % stride - start(field), 0, widths[field]);
    }

    /** Has {@code fill} write a field's own planes, and spreads them over the whole ones. */
    void gather(int field, MemorySegment whole, long plane, Consumer<MemorySegment> fill) {
      if (share(field, plane) > 0) {
        MemorySegment own = scratch(whole.byteSize() / plane * share(field, plane));
        fill.accept(own);
        copy(field, whole, plane, own, true);
      }
    }

    /** Hands {@code use} a field's own planes, picked from the whole ones. */
    void scatter(int field, MemorySegment whole, long plane, Consumer<MemorySegment> use) {
      if (share(field, plane) > 0) {
        MemorySegment own = scratch(whole.byteSize() / plane * share(field, plane));
        copy(field, whole, plane, own, false);
        use.accept(own);
      }
    }

    private void copy(
        int field, MemorySegment whole, long plane, MemorySegment own, boolean toWhole) {
      long next = 0;
      for (long lane = 0, start = start(field); lane < whole.byteSize(); lane += plane) {
        for (long at = start; at < plane; at += stride) {
          long length = Math.min(widths[field], plane - at);
          if (toWhole) {
            MemorySegment.copy(own, next, whole, lane + at, length);
          } else {
            MemorySegment.copy(whole, lane + at, own, next, length);
          }
          next += length;
        }
      }
    }
  }

  private final class View implements ReverseBuffer, TangentBuffer {
    private final List<org.ampi4j.tape.Buffer> parts;

    View(List<org.ampi4j.tape.Buffer> parts) {
      this.parts = parts;
    }

    private IntStream all() {
      return IntStream.range(0, parts.size());
    }

    @Override
    public Datatype type() {
      return type;
    }

    @Override
    public long count() {
      return parts.getFirst().count();
    }

    @Override
    public View slice(long first, long count) {
      return new View(parts.stream().map(part -> part.slice(first, count)).toList());
    }

    @Override
    public void pack(MemorySegment to) {
      all().forEach(f -> bytes.gather(f, to.asSlice(0, bytes()), bytes(), parts.get(f)::pack));
    }

    @Override
    public void unpack(MemorySegment from) {
      all().forEach(f -> bytes.scatter(f, from, from.byteSize(), parts.get(f)::unpack));
    }

    @Override
    public boolean isDistinct() {
      Claims earlier = new Claims();
      for (org.ampi4j.tape.Buffer part : parts) {
        if (!part.isDistinct() || earlier.overlaps(part)) {
          return false;
        }
        var _ = earlier.claim(List.of(part));
      }
      return true;
    }

    @Override
    public void footprint(Footprint to) {
      parts.forEach(part -> part.footprint(to));
    }

    @Override
    public Source sent() {
      List<Source> sources =
          parts.stream()
              .<Source>map(part -> part.actives() == 0 ? _ -> {} : ((ReverseBuffer) part).sent())
              .toList();
      return adjoints ->
          all()
              .forEach(
                  f -> actives.scatter(f, adjoints, actives() * Double.BYTES, sources.get(f)::add));
    }

    @Override
    public Target received(long numbers) {
      long plane = numbers * Double.BYTES;
      List<Target> targets =
          all()
              .<Target>mapToObj(
                  f ->
                      actives.share(f, plane) == 0
                          ? _ -> {}
                          : ((ReverseBuffer) parts.get(f))
                              .received(actives.share(f, plane) / Double.BYTES))
              .toList();
      return into -> all().forEach(f -> actives.gather(f, into, plane, targets.get(f)::take));
    }

    @Override
    public void packTangents(MemorySegment to) {
      all()
          .forEach(
              f ->
                  actives.gather(
                      f,
                      to,
                      actives() * Double.BYTES,
                      ((TangentBuffer) parts.get(f))::packTangents));
    }

    @Override
    public void unpackTangents(MemorySegment from, long numbers) {
      long plane = numbers * Double.BYTES;
      all()
          .forEach(
              f ->
                  actives.scatter(
                      f,
                      from,
                      plane,
                      own ->
                          ((TangentBuffer) parts.get(f))
                              .unpackTangents(own, actives.share(f, plane) / Double.BYTES)));
    }
  }
}
