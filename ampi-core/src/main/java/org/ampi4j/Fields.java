package org.ampi4j;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A Java array seen as the fields of its elements, one element after the other. Received fields
 * wait here until the call is on the tape, because a record's constructor may compute with them.
 */
final class Fields {
  final Object array;
  final Shape shape;

  private final @Nullable Object[] split;
  private int splitElement = -1;
  private @Nullable Object @Nullable [] received;
  private int from = Integer.MAX_VALUE;
  private int to;

  Fields(Object array) {
    this(array, Shape.of(array.getClass().componentType()));
  }

  Fields(Object array, Shape shape) {
    this.array = array;
    this.shape = shape;
    split = new Object[shape.width()];
  }

  int elements() {
    return Array.getLength(array);
  }

  /** A field of the array. */
  Object get(int field) {
    int element = field / split.length;
    if (element != splitElement) {
      shape.split(
          array instanceof Object[] objects ? objects[element] : Array.get(array, element),
          split,
          0);
      splitElement = element;
    }
    Object value = split[field % split.length];
    if (value == null) {
      throw new IllegalArgumentException(
          "element %d of the buffer is null, or has a null in it".formatted(element));
    }
    return value;
  }

  /** A field that was received, and is not yet in the array. */
  Object received(int field) {
    return Objects.requireNonNull(Objects.requireNonNull(received)[field]);
  }

  void receive(int field, Object value) {
    if (received == null) {
      received = new Object[Math.multiplyExact(elements(), split.length)];
    }
    received[field] = value;
    from = Math.min(from, field / split.length);
    to = Math.max(to, field / split.length + 1);
  }

  /** Replaces the elements of which a field was received. */
  void commit() {
    for (int element = from; received != null && element < to; element++) {
      int first = element * split.length;
      int missing = 0;
      for (int k = first; k < first + split.length; k++) {
        missing += received[k] == null ? 1 : 0;
      }
      if (missing == split.length) {
        continue;
      }
      splitElement = -1;
      for (int k = first; missing > 0 && k < first + split.length; k++) {
        received[k] = received[k] == null ? get(k) : received[k];
      }
      Object joined = Objects.requireNonNull(shape.join(received, first));
      if (array instanceof Object[] objects) { // Reflection takes a native call.
        objects[element] = joined;
      } else {
        Array.set(array, element, joined);
      }
      Arrays.fill(received, first, first + split.length, null);
    }
    splitElement = -1;
    from = Integer.MAX_VALUE;
    to = 0;
  }
}
