package org.ampi4j.transport;

import static org.ampi4j.transport.DynamicLoader.unchecked;
import static org.ampi4j.transport.Mpi.LIBRARY;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import org.ampi4j.types.Primitive;

/** MPI's one-sided calls whose speed matters. A segment's elements must be countable in an int. */
final class WindowCalls {
  private static final MethodHandle GET = LIBRARY.function("MPI_Get", "pihiaihh");
  private static final MethodHandle PUT = LIBRARY.function("MPI_Put", "pihiaihh");
  private static final MethodHandle ACCUMULATE = LIBRARY.function("MPI_Accumulate", "pihiaihhh");
  private static final MethodHandle GET_ACCUMULATE =
      LIBRARY.function("MPI_Get_accumulate", "pihpihiaihhh");
  private static final MethodHandle SWAP = LIBRARY.function("MPI_Compare_and_swap", "ppphiah");
  private static final MethodHandle FLUSH = LIBRARY.function("MPI_Win_flush", "ih");
  private static final MethodHandle FLUSH_ALL = LIBRARY.function("MPI_Win_flush_all", "h");
  private static final MethodHandle SYNC = LIBRARY.function("MPI_Win_sync", "h");

  private static final long DOUBLE = LIBRARY.value(Constant.MPI_DOUBLE);
  private static final long FLOAT = LIBRARY.value(Constant.MPI_FLOAT);
  private static final long INT32 = LIBRARY.value(Constant.MPI_INT32_T);

  /** In the order of {@link Accumulation}. */
  private static final long[] OPS =
      Arrays.stream(Accumulation.values())
          .mapToLong(op -> LIBRARY.value(Constant.valueOf("MPI_" + op)))
          .toArray();

  private WindowCalls() {}

  static void get(MemorySegment into, int target, long address, long window) {
    int n = (int) into.byteSize();
    try {
      int code = (int) GET.invokeExact(into, n, Mpi.BYTE, target, address, n, Mpi.BYTE, window);
      Mpi.check(code, "MPI_Get");
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static void put(MemorySegment data, int target, long address, long window) {
    int n = (int) data.byteSize();
    try {
      int code = (int) PUT.invokeExact(data, n, Mpi.BYTE, target, address, n, Mpi.BYTE, window);
      Mpi.check(code, "MPI_Put");
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static void accumulate(
      MemorySegment data, Primitive type, Accumulation op, int target, long address, long window) {
    int n = (int) (data.byteSize() / type.size());
    long t = handle(type);
    try {
      int code =
          (int) ACCUMULATE.invokeExact(data, n, t, target, address, n, t, handle(op), window);
      Mpi.check(code, "MPI_Accumulate");
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static void getAccumulate(
      MemorySegment data,
      MemorySegment old,
      Primitive type,
      Accumulation op,
      int target,
      long address,
      long window) {
    int n = (int) (old.byteSize() / type.size());
    int given = op == Accumulation.NO_OP ? 0 : n;
    long t = handle(type);
    try {
      int code =
          (int)
              GET_ACCUMULATE.invokeExact(
                  data, given, t, old, n, t, target, address, n, t, handle(op), window);
      Mpi.check(code, "MPI_Get_accumulate");
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static void compareAndSwap(
      MemorySegment value,
      MemorySegment expected,
      MemorySegment old,
      Primitive type,
      int target,
      long address,
      long window) {
    try {
      int code =
          (int) SWAP.invokeExact(value, expected, old, handle(type), target, address, window);
      Mpi.check(code, "MPI_Compare_and_swap");
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static void flush(int target, long window) {
    try {
      Mpi.check((int) FLUSH.invokeExact(target, window), "MPI_Win_flush");
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static void flushAll(long window) {
    try {
      Mpi.check((int) FLUSH_ALL.invokeExact(window), "MPI_Win_flush_all");
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static void sync(long window) {
    try {
      Mpi.check((int) SYNC.invokeExact(window), "MPI_Win_sync");
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  @SuppressWarnings("EnumOrdinal") // The table is made from the same enum.
  private static long handle(Accumulation op) {
    return OPS[op.ordinal()];
  }

  private static long handle(Primitive type) {
    return switch (type) {
      case DOUBLE -> DOUBLE;
      case FLOAT -> FLOAT;
      case LONG -> Mpi.INT64;
      case INT -> INT32;
      default -> throw new IllegalArgumentException(type.name());
    };
  }
}
