package org.ampi4j.core;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Has each {@link Round} compiled that a rank's sweeps meet often enough. */
final class Rounds {
  /** Reversing so many entries without their code costs more than compiling does. */
  private static final int ENTRIES = 1 << 15;

  /** With more than these, it starts afresh. */
  private static final int MOST = 1024;

  private static final class Use {
    long entries;
    @Nullable RoundCode code;
  }

  private final Map<Round, Use> uses = new HashMap<>();

  /** Hears of a cycle of so many entries, and gives its code if it has any by now. */
  @Nullable RoundCode code(Round round, int entries) {
    if (uses.size() > MOST) {
      uses.clear();
    }
    Use use = uses.computeIfAbsent(round, _ -> new Use());
    if (use.entries < ENTRIES) {
      use.entries += entries;
      BitSet carried = use.entries < ENTRIES ? null : round.carried();
      use.code = carried == null ? null : new RoundCode(round, carried);
    }
    return use.code;
  }

  boolean hasCode() {
    return uses.values().stream().anyMatch(use -> use.code != null);
  }
}
