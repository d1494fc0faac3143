package org.ampi4j.tape;

import java.lang.foreign.MemorySegment;
import java.util.Comparator;
import java.util.List;
import org.ampi4j.types.Datatype;
import org.ampi4j.types.Datatype.Run;

/** Elements in plain memory: a segment, or a primitive array through its segment. */
public final class MemoryBuffer implements Buffer {
  private static final Object NATIVE_MEMORY = new Object();

  private final MemorySegment memory;
  private final long offset;
  private final long count;
  private final Datatype type;
  private final List<Run> runs;

  /**
   * {@code count} elements, the first at byte {@code offset}.
   *
   * @throws IllegalArgumentException if the count is negative or they reach outside the memory
   */
  public MemoryBuffer(MemorySegment memory, long offset, long count, Datatype type) {
    this.memory = memory;
    this.offset = offset;
    this.count = count;
    this.type = type;
    runs = runsWithin(memory.byteSize(), offset, count, type);
  }

  /**
   * The runs of {@code count} elements from byte {@code offset}, checked to lie in {@code bytes}.
   */
  public static List<Run> runsWithin(long bytes, long offset, long count, Datatype type) {
    if (count < 0) {
      throw new IllegalArgumentException("a buffer's count is negative: " + count);
    }
    // The first and the last element bound all others, and checking them first keeps a wild count
    // from being expanded.
    for (Run run : count == 0 ? List.<Run>of() : type.runs(1)) {
      double end = (double) offset + (count - 1.0) * type.extent() + run.offset() + run.bytes();
      if (offset + run.offset() < 0 || end > bytes) {
        throw new IllegalArgumentException(
            "%d elements of type %s from byte %d reach outside a buffer of %d bytes"
                .formatted(count, type, offset, bytes));
      }
    }
    return type.runs(count);
  }

  /** All the memory that it was given. */
  public MemorySegment memory() {
    return memory;
  }

  @Override
  public Datatype type() {
    return type;
  }

  @Override
  public long count() {
    return count;
  }

  @Override
  public MemoryBuffer slice(long first, long count) {
    return new MemoryBuffer(memory, offset + first * type.extent(), count, type);
  }

  @Override
  public void pack(MemorySegment to) {
    long at = 0;
    for (Run run : runs) {
      MemorySegment.copy(memory, offset + run.offset(), to, at, run.bytes());
      at += run.bytes();
    }
  }

  @Override
  public void unpack(MemorySegment from) {
    long at = 0;
    for (Run run : runs) {
      long bytes = Math.min(run.bytes(), from.byteSize() - at);
      MemorySegment.copy(from, at, memory, offset + run.offset(), bytes);
      at += bytes;
    }
  }

  @Override
  public boolean isDistinct() {
    if (runs.size() < 2) {
      return true;
    }
    long end = Long.MIN_VALUE;
    for (Run run : runs.stream().sorted(Comparator.comparingLong(Run::offset)).toList()) {
      if (run.offset() < end) {
        return false;
      }
      end = run.offset() + run.bytes();
    }
    return true;
  }

  @Override
  public void footprint(Footprint to) {
    Object identity = memory.heapBase().orElse(NATIVE_MEMORY);
    for (Run run : runs) {
      long from = memory.address() + offset + run.offset();
      to.covers(identity, from, from + run.bytes());
    }
  }
}
