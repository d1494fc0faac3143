package org.ampi4j.tape.wire;

import java.util.HashMap;
import java.util.Map;

/** Counts the messages of each (peer, tag) of a communicator, in one direction. */
public final class Positions {
  private final Map<Long, long[]> counts = new HashMap<>();
  private long lastKey = -1;
  private long[] lastCount = {};

  /** The position of the next message. */
  long next(int peer, int tag) {
    long key = (long) peer << 23 | tag;
    if (key != lastKey) {
      lastKey = key;
      lastCount = counts.computeIfAbsent(key, _ -> new long[1]);
    }
    return lastCount[0]++;
  }
}
