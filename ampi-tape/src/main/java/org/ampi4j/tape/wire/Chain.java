package org.ampi4j.tape.wire;

import org.jspecify.annotations.Nullable;

/**
 * A queue from which any member can be removed at once. Members are their own links: with thousands
 * of open requests, each look into a hash table would miss the cache.
 */
final class Chain<T extends Chain.Member<T>> {
  /** It can be in one chain. */
  abstract static class Member<T extends Member<T>> {
    @Nullable T earlier;
    @Nullable T later;
  }

  private @Nullable T first;
  private @Nullable T last;
  private int size;

  int size() {
    return size;
  }

  @Nullable T first() {
    return first;
  }

  void add(T member) {
    member.earlier = last;
    if (last == null) {
      first = member;
    } else {
      last.later = member;
    }
    last = member;
    size++;
  }

  /** It must be in the chain. */
  void remove(T member) {
    if (member.earlier == null) {
      first = member.later;
    } else {
      member.earlier.later = member.later;
    }
    if (member.later == null) {
      last = member.earlier;
    } else {
      member.later.earlier = member.earlier;
    }
    member.earlier = null;
    member.later = null;
    size--;
  }
}
