package org.ampi4j.transport;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.ampi4j.types.AmpiException;

/**
 * The loaded library's constants and errors, and the calls whose speed does not matter. Call {@link
 * MpiLibrary#get} before touching this class, so that a failed load is not a failed initialiser.
 */
final class Mpi {
  static final MpiLibrary LIBRARY = MpiLibrary.get();
  static final long COMM_WORLD = LIBRARY.value(Constant.MPI_COMM_WORLD);
  static final long COMM_SELF = LIBRARY.value(Constant.MPI_COMM_SELF);
  static final long BYTE = LIBRARY.value(Constant.MPI_BYTE);
  static final long INT64 = LIBRARY.value(Constant.MPI_INT64_T);
  static final long SUM = LIBRARY.value(Constant.MPI_SUM);
  static final long ERRORS_RETURN = LIBRARY.value(Constant.MPI_ERRORS_RETURN);

  /** MPI counts in ints, so a longer buffer is cut into blocks of this size. */
  static final int BLOCK_BYTES = 1 << 30;

  static final boolean WIDE_HANDLES = LIBRARY.value(Constant.HANDLE_BYTES) == Long.BYTES;
  private static final Map<String, MethodHandle> FUNCTIONS = new ConcurrentHashMap<>();

  private Mpi() {}

  /** Calls a function; see {@link MpiLibrary#function} for {@code parameters}. */
  static void call(String name, String parameters, Object... arguments) {
    MethodHandle function =
        FUNCTIONS.computeIfAbsent(name, _ -> LIBRARY.function(name, parameters));
    check((Integer) DynamicLoader.invoke(function, arguments), name);
  }

  /** As {@link #call}, for a function with one more parameter, through which it gives an int. */
  static int askInt(String name, String parameters, Object... arguments) {
    return ask(name, parameters, arguments).get(JAVA_INT, 0);
  }

  /** As {@link #askInt}, for a handle. */
  static long askHandle(String name, String parameters, Object... arguments) {
    return handleIn(ask(name, parameters, arguments));
  }

  private static MemorySegment ask(String name, String parameters, Object[] arguments) {
    MemorySegment answer = cell();
    Object[] all = Arrays.copyOf(arguments, arguments.length + 1);
    all[arguments.length] = answer;
    call(name, parameters + "p", all);
    return answer;
  }

  /** Calls a function whose only parameter points to the handle that it commits or frees. */
  static void callOn(String name, long handle) {
    MemorySegment cell = cell();
    putHandle(cell, handle);
    call(name, "p", cell);
  }

  /** Memory for one handle or number. */
  static MemorySegment cell() {
    return Arena.ofAuto().allocate(JAVA_LONG);
  }

  static long handleIn(MemorySegment cell) {
    return WIDE_HANDLES ? cell.get(JAVA_LONG, 0) : cell.get(JAVA_INT, 0);
  }

  static void putHandle(MemorySegment cell, long handle) {
    if (WIDE_HANDLES) {
      cell.set(JAVA_LONG, 0, handle);
    } else {
      cell.set(JAVA_INT, 0, (int) handle);
    }
  }

  static void check(int code, String function) {
    if (code != 0) {
      MemorySegment text = Arena.ofAuto().allocate(MpiLibrary.TEXT_BYTES);
      DynamicLoader.invoke(LIBRARY.function("MPI_Error_string", "ipp"), code, text, cell());
      throw new AmpiException(function + " failed: " + text.getString(0));
    }
  }

  static boolean isTruncation(int code) {
    return askInt("MPI_Error_class", "i", code) == LIBRARY.value(Constant.MPI_ERR_TRUNCATE);
  }
}
