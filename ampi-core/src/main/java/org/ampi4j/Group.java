package org.ampi4j;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An immutable, ordered set of the job's ranks. Making one sends nothing. */
public final class Group {
  /** The members' ranks in the whole job. */
  final List<Integer> members;

  Group(List<Integer> members) {
    this.members = members;
  }

  /** The number of members. */
  public int size() {
    return members.size();
  }

  /** The members with these ranks in this group, in the given order. */
  public Group incl(int... ranks) {
    if (Arrays.stream(ranks).filter(rank -> rank >= 0 && rank < size()).distinct().count()
        != ranks.length) {
      throw new IllegalArgumentException(
          "%s are not different ranks of a group of %d".formatted(Arrays.toString(ranks), size()));
    }
    return new Group(Arrays.stream(ranks).mapToObj(members::get).toList());
  }

  /** The members with other ranks than these. */
  public Group excl(int... ranks) {
    return difference(incl(ranks));
  }

  /** These members, and then the further ones of {@code other}. */
  public Group union(Group other) {
    return new Group(Stream.concat(members.stream(), other.members.stream()).distinct().toList());
  }

  /** The members that are also in {@code other}. */
  public Group intersection(Group other) {
    return difference(difference(other));
  }

  /** The members that are not in {@code other}. */
  public Group difference(Group other) {
    Set<Integer> others = Set.copyOf(other.members);
    return new Group(members.stream().filter(member -> !others.contains(member)).toList());
  }

  /**
   * The rank in {@code other} of each member of this group; {@link Comm#UNDEFINED} if it has none.
   */
  public int[] translateRanks(Group other) {
    return IntStream.range(0, size())
        .map(rank -> other.members.indexOf(members.get(rank)))
        .toArray();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Group group && members.equals(group.members);
  }

  @Override
  public int hashCode() {
    return members.hashCode();
  }

  @Override
  public String toString() {
    return "the group of the job's ranks " + members;
  }
}
