package org.ampi4j.tape;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.ampi4j.tape.wire.Housekeeping;
import org.ampi4j.tape.wire.PrivateTags;
import org.ampi4j.tape.wire.Rank;
import org.ampi4j.transport.Link;
import org.jspecify.annotations.Nullable;

/** Makes communicators. Every way comes down to {@link #of}, which only the members call. */
public final class Communicators {
  private Communicators() {}

  /** The same ranks, with messages apart. All call it. */
  public static Communicator dup(Communicator parent) {
    return of(parent, "dup", IntStream.range(0, parent.size()).toArray(), 0);
  }

  /**
   * The ranks with this colour, ordered by key and rank; null for a negative colour. All call it.
   */
  public static @Nullable Communicator split(Communicator parent, int color, int key) {
    parent.requireUsable("split");
    long[][] all = Housekeeping.allGather(parent, "split", new long[] {color, key});
    if (color < 0) {
      return null;
    }
    List<Integer> members = new ArrayList<>();
    for (int rank = 0; rank < all.length; rank++) {
      if (all[rank][0] == color) {
        members.add(rank);
      }
    }
    members.sort(Comparator.comparingLong(rank -> all[rank][1]));
    return of(parent, "split", members.stream().mapToInt(Integer::intValue).toArray(), 0);
  }

  /** The given ranks of {@code parent}, in that order. Only they call it, with the same tag. */
  public static Communicator of(Communicator parent, String call, int[] members, int tag) {
    Arguments check = new Arguments(parent, call);
    if (tag < 0 || tag > PrivateTags.MAX_CREATION_TAG) {
      throw check.bad(
          "the tag %d is not from 0 to %d".formatted(tag, PrivateTags.MAX_CREATION_TAG));
    }
    Rank owner = parent.owner();
    // The transport's call blocks without advancing our collectives, so all members meet first.
    long id = Housekeeping.meet(parent, call, members, PrivateTags.meeting(tag), owner.freshId());
    Link open = parent.hidden().subset(members, tag);
    Link hidden = parent.hidden().subset(members, tag);
    int[] worldRanks = Arrays.stream(members).map(parent::worldRank).toArray();
    return owner.remember(new Communicator(owner, id, open, hidden, worldRanks));
  }
}
