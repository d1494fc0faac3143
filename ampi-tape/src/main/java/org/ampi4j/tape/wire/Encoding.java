package org.ampi4j.tape.wire;

import java.lang.foreign.MemorySegment;
import org.ampi4j.tape.Buffer;
import org.ampi4j.types.Datatype;
import org.ampi4j.types.Operands;
import org.ampi4j.types.Reduction;

/**
 * What a message holds. It starts with the values, and the defaults are for values alone; tangent
 * mode puts more behind them.
 */
public interface Encoding {
  Encoding VALUES = new Encoding() {};

  /** The tangents that travel with each active number. With none, a buffer is its own message. */
  default int lanes() {
    return 0;
  }

  /** The length of a message of {@code count} elements. */
  default long length(Datatype type, long count) {
    return count * type.size();
  }

  /** The room to offer for a message that should hold at most {@code count} elements. */
  default long room(Datatype type, long count) {
    return length(type, count);
  }

  /** The bytes of values in a message of this length, if its elements are of {@code type}. */
  default long valueBytes(Datatype type, long length) {
    return length;
  }

  /** The bytes of values in a message. */
  default long valueBytes(MemorySegment message) {
    return message.byteSize();
  }

  default void encode(Buffer buffer, MemorySegment message) {
    buffer.pack(message);
  }

  /** Delivers a message whose values fit the buffer. */
  default void decode(MemorySegment message, Buffer buffer) {
    buffer.unpack(message);
  }

  /** Sets {@code result} to the message that combines the two of {@code messages}. */
  default void combine(Reduction op, Operands messages, MemorySegment result) {
    op.apply(messages, result);
  }

  /**
   * One lane's plane in a segment of {@code actives} derivatives a lane, from byte {@code start}.
   */
  static MemorySegment plane(MemorySegment planes, long start, long actives, int lane) {
    long bytes = actives * Double.BYTES;
    return start == 0 && lane == 0 && bytes == planes.byteSize()
        ? planes
        : planes.asSlice(start + lane * bytes, bytes);
  }
}
