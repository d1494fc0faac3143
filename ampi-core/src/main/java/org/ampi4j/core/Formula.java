package org.ampi4j.core;

import java.util.List;
import java.util.stream.IntStream;

/**
 * Entries that a tape repeats. Results are counted back from the last one.
 *
 * @param headers from the last to the first; a load or store stands for one of any cell
 * @param shared a bit for each result that may have an adjoint from later entries
 */
record Formula(List<Integer> headers, long shared) {
  static final int LONGEST = Long.SIZE;

  int size() {
    return headers.size();
  }

  int kind(int result) {
    return headers.get(result) & Entries.KIND;
  }

  /** The longest distance to an argument that is no pin; at least 1, which a store has. */
  int reach() {
    return headers.stream()
        .flatMapToInt(header -> IntStream.of(Entries.toFirst(header), Entries.toSecond(header)))
        .filter(distance -> distance < Pins.FIRST)
        .reduce(1, Math::max);
  }

  /** How many results in a row are not shared, from this one on. */
  int unsharedFrom(int result) {
    return Math.min(Long.numberOfTrailingZeros(shared >>> result), size() - result);
  }

  boolean isShared(int result) {
    return (shared >>> result & 1) != 0;
  }
}
