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
}
