package org.ampi4j.kernel;

import java.lang.classfile.TypeKind;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Copies of the Java arrays that a reverse sweep will read, since the program may change them
 * before then. An array that has not changed since its last copy shares that copy.
 */
final class Snapshots {
  private record Snapshot(Object copy, WeakReference<Object> tape) {}

  private final Map<Object, Snapshot> latest = new WeakHashMap<>();

  /** An unchanging copy; {@code charge} is told its bytes if {@code tape} does not hold it yet. */
  Object of(Object array, Object tape, LongConsumer charge) {
    Snapshot known = latest.get(array);
    Object copy = known != null && Objects.deepEquals(array, known.copy) ? known.copy : null;
    if (known == null || copy == null || !known.tape.refersTo(tape)) {
      copy = copy == null ? copy(array) : copy;
      latest.put(array, new Snapshot(copy, new WeakReference<>(tape)));
      charge.accept(bytes(copy));
    }
    return copy;
  }

  private static Object copy(Object array) {
    int length = Array.getLength(array);
    Object copy = Array.newInstance(array.getClass().getComponentType(), length);
    System.arraycopy(array, 0, copy, 0, length);
    if (copy instanceof Object[] rows) {
      for (int k = 0; k < length; k++) {
        rows[k] = isArray(rows[k]) ? copy(rows[k]) : rows[k];
      }
    }
    return copy;
  }

  private static boolean isArray(@Nullable Object value) {
    return value != null && value.getClass().isArray();
  }

  private static long bytes(Object array) {
    if (array instanceof Object[] rows) {
      long bytes = (long) rows.length * Long.BYTES;
      for (Object row : rows) {
        bytes += isArray(row) ? bytes(row) : 0;
      }
      return bytes;
    }
    int size =
        switch (TypeKind.from(array.getClass().getComponentType())) {
          case BOOLEAN, BYTE -> Byte.BYTES;
          case CHAR, SHORT -> Short.BYTES;
          case INT, FLOAT -> Integer.BYTES;
          default -> Long.BYTES;
        };
    return (long) size * Array.getLength(array);
  }
}
