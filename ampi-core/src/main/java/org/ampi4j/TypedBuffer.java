package org.ampi4j;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;
import org.ampi4j.tape.Buffer;
import org.ampi4j.tape.MemoryBuffer;
import org.ampi4j.types.Datatype;
import org.ampi4j.types.Datatype.Run;
import org.ampi4j.types.Primitive;
import org.jspecify.annotations.Nullable;

/**
 * A part of an array, given as in MPI by an offset, a count and a datatype. It is good as the
 * buffer of any call.
 *
 * <p>The type's byte offsets count as if the array's elements lay side by side in row-major order,
 * and a record were a flat C struct of its fields. Every primitive of the type must meet a field of
 * the same kind, so a type can neither drop a derivative nor invent one. Only a {@code byte[]} or a
 * {@link MemorySegment} takes any passive type.
 */
public final class TypedBuffer {
  private final Object array;
  private final long offset;
  private final long count;
  private final @Nullable Datatype type;

  private TypedBuffer(Object array, long offset, long count, @Nullable Datatype type) {
    if (array instanceof TypedBuffer) {
      throw new IllegalArgumentException(
          "a TypedBuffer is made of an array, not of another TypedBuffer");
    }
    this.array = array;
    this.offset = offset;
    this.count = count;
    this.type = type;
  }

  /** {@code count} of the array's own elements, from the one at {@code offset}. */
  public static TypedBuffer of(Object array, int offset, int count) {
    return new TypedBuffer(array, offset, count, null);
  }

  /**
   * {@code count} elements of {@code type}, the first at the array's own element {@code offset}.
   */
  public static TypedBuffer of(Object array, int offset, int count, Datatype type) {
    return new TypedBuffer(array, offset, count, type);
  }

  /**
   * The datatype of an array's elements, such as a record of {@link Real}, {@link Complex} and
   * primitive components, or of other such records. It needs no commit.
   *
   * @throws IllegalArgumentException if such elements cannot be sent
   */
  public static Datatype typeOf(Class<?> element) {
    return Shape.of(element).type;
  }

  Object array() {
    return array;
  }

  /** This part of the buffer of the whole array. */
  Buffer within(Buffer whole, @Nullable Evaluation evaluation) {
    Datatype own =
        switch (whole) {
          case FieldBuffer objects -> objects.fields.shape.type;
          case CellBuffer cells ->
              cells.single()
                  ? Datatype.ACTIVE_FLOAT
                  : cells.imaginary() != null ? Datatype.ACTIVE_COMPLEX : Datatype.ACTIVE_DOUBLE;
          default -> whole.type();
        };
    Datatype wanted = type == null ? own : type;
    long start = offset * own.extent();
    List<Run> runs = MemoryBuffer.runsWithin(whole.count() * own.extent(), start, count, wanted);
    if (type == null) {
      return whole.slice(count == 0 ? 0 : offset, count);
    }
    if (whole instanceof MemoryBuffer plain) {
      if (wanted.actives() > 0) {
        throw misfit(own, wanted);
      }
      if (!own.equals(Datatype.BYTE)) {
        requireFit(runs, start, own, wanted);
      }
      return new MemoryBuffer(plain.memory(), start, count, wanted);
    }
    int[] picks = fieldsAt(runs, start, own, wanted);
    if (whole instanceof CellBuffer cells) {
      RealArray imaginary = cells.imaginary() == null ? null : cells.imaginary().select(picks);
      return CellBuffer.of(cells.array().select(picks), imaginary, cells.single(), wanted, count);
    }
    return new FieldBuffer(((FieldBuffer) whole).fields, evaluation, wanted, count, picks);
  }

  /** For a primitive array, in which two doubles may also be a complex number. */
  private static void requireFit(List<Run> runs, long start, Datatype own, Datatype wanted) {
    for (Run run : runs) {
      Primitive kind = run.primitive() == Primitive.COMPLEX ? Primitive.DOUBLE : run.primitive();
      if (kind != own.uniform() || (start + run.offset()) % own.extent() != 0) {
        throw misfit(own, wanted);
      }
    }
  }

  /** The index of the field that each primitive meets, counting on from element to element. */
  private static int[] fieldsAt(List<Run> runs, long start, Datatype own, Datatype wanted) {
    int[] fieldAt = new int[(int) own.extent()];
    Primitive[] kindAt = new Primitive[fieldAt.length];
    int width = 0;
    for (Run run : own.runs(1)) {
      for (int at = (int) run.offset();
          at < run.offset() + run.bytes();
          at += run.primitive().size()) {
        fieldAt[at] = width++;
        kindAt[at] = run.primitive();
      }
    }
    IntStream.Builder picks = IntStream.builder();
    for (Run run : runs) {
      for (long at = start + run.offset(), end = at + run.bytes();
          at < end;
          at += run.primitive().size()) {
        int inside = (int) (at % own.extent());
        if (kindAt[inside] != run.primitive()) {
          throw misfit(own, wanted);
        }
        picks.add((int) (at / own.extent()) * width + fieldAt[inside]);
      }
    }
    return picks.build().toArray();
  }

  private static IllegalArgumentException misfit(Datatype own, Datatype wanted) {
    return new IllegalArgumentException(
        "the type %s does not fit an array of %s: each of its primitives must meet a field of the same kind"
            .formatted(wanted, own));
  }
}
