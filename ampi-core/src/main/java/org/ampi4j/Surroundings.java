package org.ampi4j;

import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.ampi4j.core.Contents;
import org.jspecify.annotations.Nullable;

/**
 * All that a user's lambda takes from outside, found by watching it run. It holds the arrays as
 * they were, so the lambda can run again after the program has overwritten or released them.
 */
final class Surroundings {
  final RankState state;

  /** The evaluation whose derivatives reach the lambda; if null, it sees constants. */
  final @Nullable Evaluation linked;

  private final @Nullable Enclosure outside;
  private final Map<Storage, Capture> arrays = new LinkedHashMap<>();
  private final Set<Real.Key> numbers = new HashSet<>();
  private boolean sealed;
  private @Nullable String fault;

  Surroundings(RankState state, @Nullable Evaluation linked) {
    this.state = state;
    this.linked = linked;
    outside = state.enclosure;
  }

  Capture capture(Storage storage) {
    Capture capture = arrays.get(storage);
    if (capture == null) {
      requireUnsealed("an array");
      capture = new Capture(contentsOutside(storage), linked == null ? 0 : linked.tangents);
      arrays.put(storage, capture);
    }
    return capture;
  }

  private Contents contentsOutside(Storage storage) {
    Enclosure inside = state.enclosure;
    state.enclosure = outside;
    try {
      return storage.contents();
    } finally {
      state.enclosure = inside;
    }
  }

  /** Notes the use of a number, and says whether its derivatives may be followed. */
  boolean capture(Real number) {
    if (numbers.contains(number.key())) {
      return true;
    }
    requireUnsealed("a Real");
    return !sealed && numbers.add(number.key());
  }

  private void requireUnsealed(String what) {
    if (sealed) {
      fault("it now uses %s that it did not use at first".formatted(what));
    }
  }

  /** From now on the lambda only runs again, and must take nothing new. */
  void seal() {
    sealed = true;
  }

  Collection<Capture> captures() {
    return arrays.values();
  }

  void fault(String finding) {
    fault = fault == null ? finding : fault;
  }

  /** The first thing that the lambda did wrong, or null. */
  @Nullable String fault() {
    return fault;
  }

  void release() {
    arrays.values().forEach(Capture::release);
    arrays.clear();
  }
}
