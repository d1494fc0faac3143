package org.ampi4j.tape.window;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.BitSet;
import org.ampi4j.tape.wire.Pool;

/**
 * One word for each window of a rank, by which visitors take turns: the high half is the next
 * ticket, and the low half the number of visits that have ended. The words share a page that every
 * window exposes, so a visitor can read how far all of them have got.
 */
final class Turnstiles {
  static final int COUNT = 256;
  static final int BYTES = COUNT * Long.BYTES;
  static final long TICKET = 1L << 32;

  private static final VarHandle WORD = JAVA_LONG.varHandle();

  private final MemorySegment page;
  private final BitSet used = new BitSet();

  Turnstiles(Pool pool) {
    page = pool.zeros(BYTES).memory();
  }

  MemorySegment page() {
    return page;
  }

  boolean isFull() {
    return used.cardinality() == COUNT;
  }

  /** A free word. It counts on from where its last window stopped. */
  int take() {
    int slot = used.nextClearBit(0);
    used.set(slot);
    return slot;
  }

  void giveBack(int slot) {
    used.clear(slot);
  }

  int ended(int slot) {
    return (int) (long) WORD.getVolatile(page, (long) slot * Long.BYTES);
  }

  /** What to add to the word to end a visit, without a carry into the tickets. */
  static long exit(int ticket) {
    return ticket == -1 ? 1 - TICKET : 1;
  }

  /** All visits that have ended, by a copy of the page. A later visit reads a greater number. */
  static int stamp(MemorySegment copy) {
    int sum = 0;
    for (int slot = 0; slot < COUNT; slot++) {
      sum += (int) copy.getAtIndex(JAVA_LONG, slot);
    }
    return sum;
  }
}
