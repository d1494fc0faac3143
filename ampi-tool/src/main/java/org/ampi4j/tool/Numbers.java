package org.ampi4j.tool;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import org.ampi4j.types.Datatype;
import org.ampi4j.types.Primitive;

/** The active doubles and floats among some elements in memory, by their order in a message. */
final class Numbers {
  private final MemorySegment memory;
  private final long start;
  private final List<Datatype.Run> runs;

  /** How many numbers come before each run. */
  private final long[] before;

  Numbers(MemorySegment memory, long start, List<Datatype.Run> all) {
    this.memory = memory;
    this.start = start;
    runs = all.stream().filter(run -> run.primitive().actives() > 0).toList();
    before = new long[runs.size()];
    for (int r = 1; r < before.length; r++) {
      before[r] = before[r - 1] + runs.get(r - 1).length() * runs.get(r - 1).primitive().actives();
    }
  }

  /** What to do with a number, given the one at its place in a plane. */
  enum Access {
    /** Copy it to the plane. */
    READ,
    /** Copy it to the plane, and set it to zero. */
    TAKE,
    WRITE,
    ADD
  }

  /** Goes through as many numbers, from the {@code first}, as the plane holds. */
  void access(Access access, long first, MemorySegment plane) {
    int found = Arrays.binarySearch(before, first);
    long count = plane.byteSize() / Double.BYTES;
    long k = 0;
    for (int r = found >= 0 ? found : -found - 2; k < count; r++) {
      Datatype.Run run = runs.get(r);
      boolean single = run.primitive() == Primitive.ACTIVE_FLOAT;
      int size = single ? Float.BYTES : Double.BYTES;
      long end = start + run.offset() + run.bytes();
      for (long at = start + run.offset() + (first + k - before[r]) * size;
          at < end && k < count;
          at += size, k++) {
        double own =
            single ? memory.get(JAVA_FLOAT_UNALIGNED, at) : memory.get(JAVA_DOUBLE_UNALIGNED, at);
        if (access == Access.READ || access == Access.TAKE) {
          plane.setAtIndex(JAVA_DOUBLE_UNALIGNED, k, own);
        }
        if (access != Access.READ) {
          double next =
              access == Access.TAKE
                  ? 0
                  : plane.getAtIndex(JAVA_DOUBLE_UNALIGNED, k) + (access == Access.ADD ? own : 0);
          if (single) {
            memory.set(JAVA_FLOAT_UNALIGNED, at, (float) next);
          } else {
            memory.set(JAVA_DOUBLE_UNALIGNED, at, next);
          }
        }
      }
    }
  }
}
