package org.ampi4j.transport;

import java.lang.foreign.MemorySegment;

/** A message that a matched probe has claimed. */
public interface Matched {
  /** Its source, tag and whole length. */
  Envelope envelope();

  /** Starts its receive; to be called once. */
  Transfer receive(MemorySegment into);
}
