package org.ampi4j.core;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The directory of a {@link ScalarTape}. A stretch of entries is part of one page, with all its
 * headers, or one of the {@link Cycles}, with those of two rounds. It ends where the next begins.
 */
final class Stretches {
  // The words of a stretch.
  private static final int EARLIER = 0;
  private static final int PERIOD = 1;
  private static final int HEADERS = 2;
  private static final int NUMBERS = 3;
  private static final int WORDS = 4;

  /** An object for each would be copied by every collection, and miss the cache in a sweep. */
  private long[] words = new long[WORDS];

  private final List<int @Nullable []> pinned = new ArrayList<>();

  void add(int earlier, int period, long headers, int @Nullable [] results) {
    int place = WORDS * size();
    if (place == words.length) {
      words = Arrays.copyOf(words, 2 * place);
    }
    words[place + EARLIER] = earlier;
    words[place + PERIOD] = period;
    words[place + HEADERS] = headers;
    words[place + NUMBERS] = 0;
    pinned.add(results);
  }

  /** Sets the {@link #numbersEnd} of the last one. */
  void endNumbers(long address) {
    words[WORDS * (size() - 1) + NUMBERS] = address;
  }

  int size() {
    return pinned.size();
  }

  /** The last entry before a stretch. */
  int earlier(int stretch) {
    return (int) words[WORDS * stretch + EARLIER];
  }

  /** The entries in each of its rounds, or 0 if it is no cycle. */
  int period(int stretch) {
    return (int) words[WORDS * stretch + PERIOD];
  }

  /** The address of its headers. */
  long headers(int stretch) {
    return words[WORDS * stretch + HEADERS];
  }

  /** The address at which its numbers end, or 0 if that is where those of the next begin. */
  long numbersEnd(int stretch) {
    return words[WORDS * stretch + NUMBERS];
  }

  /** The results at its {@link Pins}. */
  int @Nullable [] pinned(int stretch) {
    return pinned.get(stretch);
  }

  void clear() {
    pinned.clear();
  }
}
