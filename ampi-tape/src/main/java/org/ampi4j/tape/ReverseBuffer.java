package org.ampi4j.tape;

import java.lang.foreign.MemorySegment;
import org.ampi4j.tape.wire.Block;
import org.ampi4j.tape.wire.Pool;

/**
 * An active buffer in a recorded call. A segment of adjoints holds one plane for each lane of the
 * sweep, and a plane holds an unaligned double for each active number, in the order of a message.
 */
public interface ReverseBuffer extends Buffer {
  /** A call has read the buffer: note the identifiers of its numbers as they are now. */
  Source sent();

  /** A call has unpacked its first {@code actives} active numbers: give them new identifiers. */
  Target received(long actives);

  /** The numbers that a call read. */
  @FunctionalInterface
  interface Source {
    /** Adds to their adjoints. */
    void add(MemorySegment adjoints);
  }

  /** The numbers that a call wrote. */
  @FunctionalInterface
  interface Target {
    /** Moves their adjoints to {@code into}, and leaves zeros behind. */
    void take(MemorySegment into);

    /** The same, into a block of so many bytes, which may be the one that they lay in. */
    default Block take(Pool pool, long bytes) {
      Block into = pool.take(bytes);
      take(into.memory());
      return into;
    }
  }
}
