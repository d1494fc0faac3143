package org.ampi4j.transport;

import org.jspecify.annotations.Nullable;

/**
 * What one thread rank tells another. It is acted on by the thread of the rank that gets it, so
 * matching needs no locks.
 */
abstract class Notice {
  /** The scheduler's link to a neighbour in the inbox. */
  @Nullable Notice next;

  /** A notice that only makes its rank look again at what it waits for. */
  static Notice wakeUp() {
    return new Notice() {
      @Override
      void deliver() {}
    };
  }

  abstract void deliver();

  /** Notices of equal channels are delivered in the order in which they were posted. */
  Object channel() {
    return this;
  }
}
