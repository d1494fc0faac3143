package org.ampi4j.tape.window;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.ampi4j.tape.Access.Kind;
import org.ampi4j.tape.wire.Rank;
import org.ampi4j.types.Reduction;
import org.jspecify.annotations.Nullable;

/**
 * Finds accesses to one region that race. Each names an epoch, and accesses of different ranks name
 * the same one only if nothing orders them, so no correct program is refused.
 */
final class Conflicts {
  // The kinds of epoch that ranks can share.
  static final int COLLECTIVE = 1;
  static final int FENCE = 2;
  static final int POST = 3;
  static final int MEETING = 4;

  private static final int EPOCHS_KEPT = 8;

  /**
   * What an access does.
   *
   * @param visit its ticket; one rank's visits are ordered
   * @param kind null for the owner's own read or write
   */
  record Use(int rank, int visit, @Nullable Kind kind, Reduction op) {
    boolean writes() {
      return !op.equals(Reduction.NO_OP);
    }

    boolean racesWith(Use other) {
      if (kind == null || other.kind == null) {
        return rank != other.rank;
      }
      if (!kind.isAtomic() || !other.kind.isAtomic()) {
        return rank != other.rank || visit == other.visit;
      }
      return rank != other.rank
          && kind == Kind.ACCUMULATE
          && other.kind == Kind.ACCUMULATE
          && writes()
          && other.writes()
          && !op.equals(other.op);
    }

    @Override
    public String toString() {
      if (kind == null) {
        return "a local %s by rank %d".formatted(writes() ? "write" : "read", rank);
      }
      return kind == Kind.ACCUMULATE
          ? "an accumulate with %s by rank %d".formatted(op.name(), rank)
          : "a %s by rank %d".formatted(kind, rank);
    }
  }

  private record Claim(long end, Use use) {}

  private record Epoch(TreeMap<Long, Claim> reads, TreeMap<Long, Claim> writes) {}

  private final LinkedHashMap<Long, Epoch> epochs = new LinkedHashMap<>(16, 0.75f, true);

  /** The name of an epoch that the members of a communicator share. */
  static long epoch(long comm, int kind, long number) {
    long mixed = (comm * 8 + kind) * 0x9E3779B97F4A7C15L;
    return ((mixed ^ mixed >>> 29) * 0xD6E8FEB86659FD93L + number) & Long.MAX_VALUE;
  }

  /** The name of an epoch that no other rank has. */
  static long unique(Rank owner) {
    return ~owner.freshId();
  }

  /** Notes an access to the elements {@code from} up to {@code to}; gives words for a race. */
  @Nullable String enter(long name, long from, long to, Use use) {
    Epoch epoch = epochs.computeIfAbsent(name, _ -> new Epoch(new TreeMap<>(), new TreeMap<>()));
    if (epochs.size() > EPOCHS_KEPT) {
      epochs.pollFirstEntry();
    }
    String race = find(epoch.writes, from, to, use);
    if (race == null && use.writes()) {
      race = find(epoch.reads, from, to, use);
    }
    claim(use.writes() ? epoch.writes : epoch.reads, from, to, use);
    return race;
  }

  private static @Nullable String find(
      NavigableMap<Long, Claim> claims, long from, long to, Use use) {
    for (Map.Entry<Long, Claim> other = claims.lowerEntry(to);
        other != null && other.getValue().end > from;
        other = claims.lowerEntry(other.getKey())) {
      if (other.getValue().use.racesWith(use)) {
        return "%s and %s conflict at the elements %d up to %d"
            .formatted(
                other.getValue().use,
                use,
                Math.max(from, other.getKey()),
                Math.min(to, other.getValue().end));
      }
    }
    return null;
  }

  private static void claim(NavigableMap<Long, Claim> claims, long from, long to, Use use) {
    Map.Entry<Long, Claim> last = claims.lowerEntry(to);
    Map.Entry<Long, Claim> before = claims.lowerEntry(from);
    long start = from;
    long end = to;
    if (last != null && last.getValue().end > to) {
      if (last.getValue().use.equals(use)) {
        end = last.getValue().end;
      } else {
        claims.put(to, last.getValue());
      }
    }
    if (before != null && before.getValue().end >= from) {
      if (before.getValue().use.equals(use)) {
        start = before.getKey();
      } else {
        claims.put(before.getKey(), new Claim(from, before.getValue().use));
      }
    }
    claims.subMap(start, end).clear();
    claims.put(start, new Claim(end, use));
  }
}
