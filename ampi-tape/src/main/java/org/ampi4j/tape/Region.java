package org.ampi4j.tape;

import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Numbers that a window exposes. Unless they can be pinned, other ranks work on a copy, which is
 * compared with them at each of this rank's calls.
 */
@FunctionalInterface
public interface Region {
  /** All of it, as it is now. Its type stays the same, also while recording is paused. */
  Buffer buffer();

  /** Some of the last {@link #buffer} was written, and that is on the tape. */
  default void written() {}

  /** Fixes the numbers in native memory, or gives null if they are not there. */
  default @Nullable Pinned pin(Watcher watcher) {
    return null;
  }

  /** Numbers that stay where they are, for other ranks to work on. */
  interface Pinned {
    /** The values, as a message would hold them. */
    MemorySegment values();

    /**
     * Fixes the tangents of the evaluation that is starting, and gives their evenly spaced lanes.
     */
    List<MemorySegment> pinTangents();

    /** That evaluation ends. */
    void unpinTangents();

    /** Lets the numbers move again. */
    void unpin();
  }

  /** Hears of the owner's own reads and writes, in order to report those that race with others. */
  @FunctionalInterface
  interface Watcher {
    /** The elements {@code from} up to {@code to} are read, or written. */
    void touched(long from, long to, boolean write);
  }
}
