package org.ampi4j.tape.window;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.ampi4j.types.Datatype;
import org.ampi4j.types.Datatype.Run;
import org.ampi4j.types.Primitive;
import org.jspecify.annotations.Nullable;

/** The elements of a region that an access reaches, in the order of its buffer. */
record Spans(List<Span> list) {
  /** {@code count} elements from {@code first}. */
  record Span(long first, long count) {
    long end() {
      return first + count;
    }
  }

  static Spans of(long first, long count) {
    return new Spans(count == 0 ? List.of() : List.of(new Span(first, count)));
  }

  /**
   * The elements that {@code count} of {@code type} cover from the one at {@code first}, or null if
   * they do not cover whole ones, field for field. Bytes are covered by any type.
   */
  static @Nullable Spans of(long first, long count, Datatype type, Datatype element) {
    List<Span> spans = new ArrayList<>();
    List<Run> pattern = element.runs(1);
    long extent = element.extent();
    boolean dense = pattern.size() == 1 && element.size() == extent;
    int field = 0;
    long base = 0;
    long done = 0;
    for (Run run : type.runs(count)) {
      if (isBytes(element)) {
        append(spans, first + run.offset(), run.bytes());
        continue;
      }
      for (long at = run.offset(), end = at + run.bytes(); at < end; ) {
        Run wanted = pattern.get(field);
        base = field == 0 && done == 0 ? at - wanted.offset() : base;
        if (run.primitive() != wanted.primitive()
            || base % extent != 0
            || at != base + wanted.offset() + done) {
          return null;
        }
        if (dense && done == 0 && end - at >= extent) {
          long whole = (end - at) / extent;
          append(spans, first + base / extent, whole);
          at += whole * extent;
          continue;
        }
        long step = Math.min(end - at, wanted.bytes() - done);
        at += step;
        done = (done + step) % wanted.bytes();
        if (done == 0 && (field = (field + 1) % pattern.size()) == 0) {
          append(spans, first + base / extent, 1);
        }
      }
    }
    return field == 0 && done == 0 ? new Spans(spans) : null;
  }

  static boolean isBytes(Datatype element) {
    return element.size() == 1 && element.uniform() == Primitive.BYTE;
  }

  private static void append(List<Span> spans, long first, long count) {
    if (!spans.isEmpty() && spans.getLast().end() == first) {
      Span last = spans.removeLast();
      spans.add(new Span(last.first, last.count + count));
    } else {
      spans.add(new Span(first, count));
    }
  }

  long count() {
    long count = 0;
    for (Span span : list) {
      count += span.count;
    }
    return count;
  }

  /** From the lowest element to the highest. */
  Span hull() {
    long from = Long.MAX_VALUE;
    long to = Long.MIN_VALUE;
    for (Span span : list) {
      from = Math.min(from, span.first);
      to = Math.max(to, span.end());
    }
    return list.isEmpty() ? new Span(0, 0) : new Span(from, to - from);
  }

  boolean isDistinct() {
    if (list.size() < 2) {
      return true;
    }
    long end = Long.MIN_VALUE;
    for (Span span : list.stream().sorted(Comparator.comparingLong(Span::first)).toList()) {
      if (span.first < end) {
        return false;
      }
      end = span.end();
    }
    return true;
  }
}
