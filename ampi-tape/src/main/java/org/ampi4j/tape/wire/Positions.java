package org.ampi4j.tape.wire;

import java.util.HashMap;
import java.util.Map;

/** Counts the messages of each (peer, tag) of a communicator, in one direction. */
public final class Positions {
  private static final int TAG_BITS = 23;

  /** So many successive tags share an entry, since programs that use many mostly count them up. */
  private static final int GROUP = 16;

  private final Map<Long, long[]> counts = new HashMap<>();
  private long lastKey = -1;
  private long[] lastCounts = {};

  /** The position of the next message. */
  long next(int peer, int tag) {
    long key = ((long) peer << TAG_BITS | tag) / GROUP;
    if (key != lastKey) {
      lastKey = key;
      lastCounts = counts.computeIfAbsent(key, _ -> new long[GROUP]);
    }
    return lastCounts[tag % GROUP]++;
  }

  /** For each peer, the count of each tag that has any. */
  public Map<Integer, Map<Integer, Long>> byPeer() {
    Map<Integer, Map<Integer, Long>> peers = new HashMap<>();
    counts.forEach(
        (key, group) -> {
          for (int k = 0; k < GROUP; k++) {
            long both = key * GROUP + k;
            if (group[k] > 0) {
              peers
                  .computeIfAbsent((int) (both >>> TAG_BITS), _ -> new HashMap<>())
                  .put((int) (both % (1 << TAG_BITS)), group[k]);
            }
          }
        });
    return peers;
  }
}
