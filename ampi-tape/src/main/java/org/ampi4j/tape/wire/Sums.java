package org.ampi4j.tape.wire;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** Adds lists of doubles, in a loop of its own that the JIT frees of checks. */
public final class Sums {
  /**
   * It is no constant, so the JIT cannot inline the loop. In a large caller it might stop before
   * the accesses, and each would then be a call.
   */
  @SuppressWarnings("FieldCanBeFinal")
  private static MethodHandle outOfLine = find();

  private Sums() {}

  /** Sets all of {@code to}, which may be one of the terms, to a + b. */
  public static void add(MemorySegment a, MemorySegment b, MemorySegment to) {
    add(a, 0, b, 0, to, to.byteSize() / Double.BYTES);
  }

  /** The same for {@code count} numbers, from {@code first} in a and {@code to}. */
  public static void add(
      MemorySegment a, long first, MemorySegment b, long firstOfB, MemorySegment to, long count) {
    if (count == 1) {
      addOne(a, first, b, firstOfB, to);
      return;
    }
    try {
      outOfLine.invokeExact(a, first, b, firstOfB, to, count);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new LinkageError("a sum threw", e);
    }
  }

  @SuppressWarnings("UnusedMethod") // called through the handle
  private static void loop(
      MemorySegment a, long first, MemorySegment b, long firstOfB, MemorySegment to, long count) {
    for (long i = 0; i < count; i++) {
      addOne(a, first + i, b, firstOfB + i, to);
    }
  }

  private static void addOne(
      MemorySegment a, long at, MemorySegment b, long inB, MemorySegment to) {
    double sum = a.getAtIndex(JAVA_DOUBLE_UNALIGNED, at) + b.getAtIndex(JAVA_DOUBLE_UNALIGNED, inB);
    to.setAtIndex(JAVA_DOUBLE_UNALIGNED, at, sum);
  }

  private static MethodHandle find() {
    Class<?> list = MemorySegment.class;
    MethodType type =
        MethodType.methodType(void.class, list, long.class, list, long.class, list, long.class);
    try {
      return MethodHandles.lookup().findStatic(Sums.class, "loop", type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }
}
