package org.ampi4j.tape;

import java.lang.foreign.MemorySegment;

/**
 * An active buffer in a tangent call. A segment of tangents holds one plane for each lane, and a
 * plane holds an unaligned double for each active number, in the order of a message.
 */
public interface TangentBuffer extends Buffer {
  /** Writes the tangents of all its active numbers. */
  void packTangents(MemorySegment to);

  /** Sets the tangents of the first {@code actives} numbers, whose values were just unpacked. */
  void unpackTangents(MemorySegment from, long actives);

  /** The buffer as one with tangents, which every active one in a tangent call must be. */
  static TangentBuffer of(Buffer buffer) {
    if (buffer instanceof TangentBuffer tangential) {
      return tangential;
    }
    throw new IllegalArgumentException(
        "a buffer of the active type %s has no tangents: it is no TangentBuffer"
            .formatted(buffer.type()));
  }
}
