package org.ampi4j.types;

import java.lang.foreign.MemorySegment;

/**
 * Two lists of {@code count} elements to combine one by one, packed as in a message and so not
 * aligned. The left one stems from lower ranks than the right one.
 */
public record Operands(Datatype type, long count, MemorySegment left, MemorySegment right) {
  /** How many real numbers with a derivative each side holds. */
  public long actives() {
    return count * type.actives();
  }
}
