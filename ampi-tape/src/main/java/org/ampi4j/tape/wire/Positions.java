package org.ampi4j.tape.wire;

import java.util.HashMap;
import java.util.Map;

/** Counts the messages of each (peer, tag) of a communicator, in one direction. */
public final class Positions {
  private final Map<Long, long[]> counts = new HashMap<>();

  /** The position of the next message. */
  long next(int peer, int tag) {
    return counts.computeIfAbsent((long) peer << 23 | tag, _ -> new long[1])[0]++;
  }
}
