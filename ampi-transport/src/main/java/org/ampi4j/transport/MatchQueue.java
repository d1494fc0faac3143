package org.ampi4j.transport;

import static java.util.Objects.requireNonNull;
import static org.ampi4j.transport.Link.ANY_SOURCE;
import static org.ampi4j.transport.Link.ANY_TAG;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Unmatched messages or receives, of which a search finds the oldest that fits in constant time.
 * The newest few are only scanned, which is all that most programs need; older ones are indexed.
 */
final class MatchQueue<T> {
  private static final int SCANNED = 8;

  private record Pattern(int source, int tag) {
    boolean fits(int otherSource, int otherTag) {
      return (source == otherSource || source == ANY_SOURCE || otherSource == ANY_SOURCE)
          && (tag == otherTag || tag == ANY_TAG || otherTag == ANY_TAG);
    }

    /** All that a receive could ask for to get a message with this source and tag. */
    List<Pattern> widened() {
      return List.of(
          this,
          new Pattern(ANY_SOURCE, tag),
          new Pattern(source, ANY_TAG),
          new Pattern(ANY_SOURCE, ANY_TAG));
    }
  }

  private static final class Entry<T> {
    final Pattern pattern;
    final long order;
    final T item;

    Entry(Pattern pattern, long order, T item) {
      this.pattern = pattern;
      this.order = order;
      this.item = item;
    }
  }

  private final boolean holdsMessages;
  private final List<Entry<T>> newest = new ArrayList<>();
  private final Map<Pattern, LinkedHashSet<Entry<T>>> older = new HashMap<>();
  private long added;

  private MatchQueue(boolean holdsMessages) {
    this.holdsMessages = holdsMessages;
  }

  /** Its searches may have wildcards. */
  static <T> MatchQueue<T> ofMessages() {
    return new MatchQueue<>(true);
  }

  /** Its entries may have wildcards. */
  static <T> MatchQueue<T> ofReceives() {
    return new MatchQueue<>(false);
  }

  void add(int source, int tag, T item) {
    if (newest.size() == SCANNED) {
      Entry<T> entry = newest.removeFirst();
      for (Pattern key : keys(entry)) {
        older.computeIfAbsent(key, _ -> new LinkedHashSet<>()).add(entry);
      }
    }
    newest.add(new Entry<>(new Pattern(source, tag), added++, item));
  }

  @Nullable T peek(int source, int tag) {
    Entry<T> entry = find(source, tag);
    return entry == null ? null : entry.item;
  }

  @Nullable T take(int source, int tag) {
    Entry<T> entry = find(source, tag);
    if (entry == null) {
      return null;
    }
    if (!newest.remove(entry)) {
      for (Pattern key : keys(entry)) {
        LinkedHashSet<Entry<T>> entries = requireNonNull(older.get(key));
        entries.remove(entry);
        if (entries.isEmpty()) {
          older.remove(key);
        }
      }
    }
    return entry.item;
  }

  private List<Pattern> keys(Entry<T> entry) {
    return holdsMessages ? entry.pattern.widened() : List.of(entry.pattern);
  }

  private @Nullable Entry<T> find(int source, int tag) {
    Entry<T> found = older.isEmpty() ? null : findOlder(new Pattern(source, tag));
    for (int i = 0; found == null && i < newest.size(); i++) {
      if (newest.get(i).pattern.fits(source, tag)) {
        found = newest.get(i);
      }
    }
    return found;
  }

  private @Nullable Entry<T> findOlder(Pattern wanted) {
    Entry<T> oldest = null;
    for (Pattern key : holdsMessages ? List.of(wanted) : wanted.widened()) {
      LinkedHashSet<Entry<T>> entries = older.get(key);
      if (entries != null && (oldest == null || entries.getFirst().order < oldest.order)) {
        oldest = entries.getFirst();
      }
    }
    return oldest;
  }
}
