package org.ampi4j.tape;

import java.lang.foreign.MemorySegment;
import org.ampi4j.types.Datatype;
import org.jspecify.annotations.Nullable;

/**
 * Elements that a call reads or writes: data, count and type in one. This is all that the calls
 * know of an AD tool's numbers. A buffer of an active type must also be a {@link ReverseBuffer} to
 * be recorded, and a {@link TangentBuffer} to carry tangents.
 */
public interface Buffer {
  Datatype type();

  long count();

  /** The {@code count} elements from {@code first} on, as an alias. */
  Buffer slice(long first, long count);

  /** Writes the primitives of all elements to the start of {@code to}, in order and unaligned. */
  void pack(MemorySegment to);

  /** The inverse of {@link #pack}. A short message leaves the rest of the buffer as it is. */
  void unpack(MemorySegment from);

  /** The native memory that holds the elements just as {@link #pack} would write them, if any. */
  default @Nullable MemorySegment direct() {
    return null;
  }

  /**
   * As {@link #direct}, for a blocking call to receive into. {@link #unpack} is then called with
   * the part of it that was written.
   */
  default @Nullable MemorySegment directForWrite() {
    return null;
  }

  /** Whether no cell occurs twice. Only such a buffer can receive. */
  default boolean isDistinct() {
    return true;
  }

  /** Reports the cells that it covers, so that overlapping receives can be refused. */
  default void footprint(Footprint to) {}

  /** The length of its values in a message. */
  default long bytes() {
    return count() * type().size();
  }

  /** How many real numbers with a derivative it holds. */
  default long actives() {
    return count() * type().actives();
  }

  /** Takes the runs of cells that a buffer covers. */
  @FunctionalInterface
  interface Footprint {
    /** Cells {@code from} up to {@code to} of the object {@code memory}, in any one unit. */
    void covers(Object memory, long from, long to);
  }
}
