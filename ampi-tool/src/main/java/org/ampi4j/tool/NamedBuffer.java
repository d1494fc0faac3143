package org.ampi4j.tool;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.Stream;
import org.ampi4j.tape.MemoryBuffer;
import org.ampi4j.types.Datatype;
import org.ampi4j.types.Primitive;
import org.jspecify.annotations.Nullable;

/** Elements in plain memory, whose derivatives lie in other such buffers. */
final class NamedBuffer extends Buffer {
  private record Memory(MemorySegment segment, Datatype element) {
    static Memory of(Object array) {
      return switch (array) {
        case double[] a -> new Memory(MemorySegment.ofArray(a), Datatype.DOUBLE);
        case float[] a -> new Memory(MemorySegment.ofArray(a), Datatype.FLOAT);
        case long[] a -> new Memory(MemorySegment.ofArray(a), Datatype.LONG);
        case int[] a -> new Memory(MemorySegment.ofArray(a), Datatype.INT);
        case short[] a -> new Memory(MemorySegment.ofArray(a), Datatype.SHORT);
        case char[] a -> new Memory(MemorySegment.ofArray(a), Datatype.CHAR);
        case byte[] a -> new Memory(MemorySegment.ofArray(a), Datatype.BYTE);
        case MemorySegment segment -> new Memory(segment, Datatype.BYTE);
        default ->
            throw new IllegalArgumentException(
                "a %s is neither an array of primitive numbers nor a MemorySegment"
                    .formatted(array.getClass().getSimpleName()));
      };
    }

    boolean holds(Datatype.Run run) {
      Primitive kind = run.primitive().passive();
      return element.equals(Datatype.BYTE)
          || ((kind == Primitive.COMPLEX ? Primitive.DOUBLE : kind) == element.uniform()
              && run.offset() % element.size() == 0);
    }
  }

  final Object array;
  final MemoryBuffer values;
  final List<NamedBuffer> shadows;
  final boolean restoring;
  private final int offset;

  NamedBuffer(Object array, int offset, int count, Datatype type) {
    Memory memory = Memory.of(array);
    this(
        array,
        offset,
        new MemoryBuffer(memory.segment, offset * memory.element.size(), count, type),
        List.of(),
        false);
    if (!type.runs(Math.min(count, 2)).stream().allMatch(memory::holds)) {
      throw new IllegalArgumentException(
          "the type %s does not fit an array of %s".formatted(type, memory.element));
    }
  }

  private NamedBuffer(
      Object array, int offset, MemoryBuffer values, List<NamedBuffer> shadows, boolean restoring) {
    this.array = array;
    this.offset = offset;
    this.values = values;
    this.shadows = shadows;
    this.restoring = restoring;
  }

  static NamedBuffer whole(Object array) {
    Memory memory = Memory.of(array);
    return new NamedBuffer(
        array,
        0,
        Math.toIntExact(memory.segment.byteSize() / memory.element.size()),
        memory.element);
  }

  /** The same elements of another array. */
  NamedBuffer on(Object other) {
    return new NamedBuffer(other, offset, count(), type());
  }

  /** Whether both begin at the same place of one array. */
  @SuppressWarnings("ReferenceEquality") // arrays
  boolean coincides(NamedBuffer other) {
    return array == other.array && offset == other.offset;
  }

  /** Its active numbers. */
  Numbers numbers() {
    return new Numbers(
        values.memory(), offset * Memory.of(array).element.size(), type().runs(count()));
  }

  /** {@code other}, if it can hold a derivative for each active number of this one. */
  NamedBuffer requirePartner(@Nullable Buffer other, String role) {
    if (other instanceof NamedBuffer named && named.values.actives() == values.actives()) {
      return named;
    }
    throw new IllegalArgumentException(
        "the %s of %d active numbers must be a buffer by name with as many"
            .formatted(role, values.actives()));
  }

  @Override
  public Buffer withShadows(Buffer... shadows) {
    return new NamedBuffer(
        array,
        offset,
        values,
        Stream.of(shadows).map(shadow -> requirePartner(shadow, "shadow")).toList(),
        restoring);
  }

  @Override
  public Buffer restoring() {
    return new NamedBuffer(array, offset, values, shadows, true);
  }

  @Override
  Datatype type() {
    return values.type();
  }

  @Override
  int count() {
    return (int) values.count();
  }

  @Override
  org.ampi4j.tape.Buffer open(Invocation call) {
    boolean active = values.actives() > 0;
    if (active && call.mode.use == Invocation.Use.ADJOINTS_BY_TYPE) {
      throw call.check.bad(
          "a Recording takes a tool's own numbers; an active buffer by name needs a Forward");
    }
    NamedArgument argument =
        new NamedArgument(this, call.mode instanceof Forward forward ? forward.pending : null);
    if (active && call.mode.use == Invocation.Use.TANGENTS) {
      if (shadows.size() != call.mode.lanes) {
        throw call.check.bad(
            "an active buffer has %d shadows for %d lanes"
                .formatted(shadows.size(), call.mode.lanes));
      }
      argument.attach(shadows);
    }
    call.named.put(this, argument);
    return argument.view();
  }
}
