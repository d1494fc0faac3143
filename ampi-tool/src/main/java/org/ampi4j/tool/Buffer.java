package org.ampi4j.tool;

import java.lang.foreign.MemorySegment;
import java.util.List;
import org.ampi4j.types.Datatype;

/**
 * Elements that a call reads or writes: an array, an offset, a count and a type. The type alone
 * says which numbers are active. A buffer only names its array, and serves any number of calls.
 *
 * <p>The factories throw {@link IllegalArgumentException} if the elements reach outside the array,
 * or the type does not fit it.
 */
public abstract sealed class Buffer permits NamedBuffer, BoundBuffer, FieldsBuffer {
  Buffer() {}

  /**
   * By type: numbers of an overloading tool, from the one at {@code offset}. The type is made of
   * one active primitive. Its byte offsets count as if the numbers were doubles (or floats) side by
   * side, and a complex number is two of them.
   */
  public static <A> Buffer of(Binding<A> binding, A array, int offset, int count, Datatype type) {
    return new BoundBuffer<>(binding, array, offset, count, type);
  }

  /** By type: {@code count} active doubles. */
  public static <A> Buffer of(Binding<A> binding, A array, int offset, int count) {
    return of(binding, array, offset, count, Datatype.ACTIVE_DOUBLE);
  }

  /**
   * By name, or passive: elements of a primitive array other than {@code boolean[]}, or of a {@link
   * MemorySegment}, from the array's own element {@code offset}. Only bytes can hold a type of
   * mixed primitives.
   */
  public static Buffer of(Object array, int offset, int count, Datatype type) {
    return new NamedBuffer(array, offset, count, type);
  }

  /** By name: {@code count} active doubles. */
  public static Buffer active(double[] array, int offset, int count) {
    return of(array, offset, count, Datatype.ACTIVE_DOUBLE);
  }

  /** By name: {@code count} active floats. */
  public static Buffer active(float[] array, int offset, int count) {
    return of(array, offset, count, Datatype.ACTIVE_FLOAT);
  }

  /** A whole primitive array or segment, with no derivatives. */
  public static Buffer passive(Object array) {
    return NamedBuffer.whole(array);
  }

  /**
   * Structs whose fields lie in buffers of their own: element k is element k of each. A buffer of
   * values and one of ints make the pairs of MINLOC. All have the same count.
   */
  public static Buffer fields(Buffer... fields) {
    return new FieldsBuffer(List.of(fields));
  }

  /**
   * This buffer by name, with its tangents in other ones, one for each lane. In a reverse call they
   * are the lanes after the first, which is this buffer. A shadow has its own array and type, with
   * as many active numbers as this one; its passive fields are left alone.
   *
   * @throws IllegalArgumentException if one of them is not by name, or differs in its active
   *     numbers
   */
  public Buffer withShadows(Buffer... shadows) {
    throw new IllegalArgumentException("only a buffer by name has shadows");
  }

  /**
   * This buffer by name, such that the reverse of a {@link Forward} call puts back the values that
   * the call overwrote.
   *
   * @throws IllegalArgumentException if it is not by name
   */
  public Buffer restoring() {
    throw new IllegalArgumentException("only a buffer by name can be restored");
  }

  /** What the calls beneath see of it, during one call. */
  abstract org.ampi4j.tape.Buffer open(Invocation call);

  /** The buffers that it is made of. */
  List<Buffer> leaves() {
    return List.of(this);
  }

  abstract Datatype type();

  abstract int count();
}
