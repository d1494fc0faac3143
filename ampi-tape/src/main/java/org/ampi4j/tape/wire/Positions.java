package org.ampi4j.tape.wire;

import java.util.HashMap;
import java.util.Map;

/** Counts the messages of each (peer, tag) of a communicator, in one direction. */
public final class Positions {
  private static final int TAG_BITS = 23;

  private final Map<Long, long[]> counts = new HashMap<>();
  private long lastKey = -1;
  private long[] lastCount = {};

  /** The position of the next message. */
  long next(int peer, int tag) {
    long key = (long) peer << TAG_BITS | tag;
    if (key != lastKey) {
      lastKey = key;
      lastCount = counts.computeIfAbsent(key, _ -> new long[1]);
    }
    return lastCount[0]++;
  }

  /** For each peer, the count of each tag that has any. */
  public Map<Integer, Map<Integer, Long>> byPeer() {
    Map<Integer, Map<Integer, Long>> peers = new HashMap<>();
    counts.forEach(
        (key, count) ->
            peers
                .computeIfAbsent((int) (key >>> TAG_BITS), _ -> new HashMap<>())
                .put((int) (key % (1 << TAG_BITS)), count[0]));
    return peers;
  }
}
