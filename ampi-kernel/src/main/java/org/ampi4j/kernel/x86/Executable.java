package org.ampi4j.kernel.x86;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.ref.Reference;

/**
 * Machine code behind its constants, in pages that are writable only until they are executable.
 * They go back to the system with this object.
 */
@SuppressWarnings("restricted")
public final class Executable {
  private static final int READ_AND_WRITE = 0x3;
  private static final int READ_AND_EXECUTE = 0x5;
  private static final int PRIVATE_AND_ANONYMOUS = 0x22;

  /**
   * Calls a function of up to six words. Each further type would take a fresh JVM long to link. It
   * holds up the collector, so that arrays can be passed; a call takes microseconds.
   */
  private static final MethodHandle CALL =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(
                  JAVA_LONG, ADDRESS, ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
              Linker.Option.critical(true));

  private final MemorySegment pages;
  private final MemorySegment entry;

  /** Only if {@link Processor#isSuitable()}. */
  public Executable(long[] pool, Assembler assembler) {
    byte[] code = assembler.toBytes();
    long start = (long) pool.length * Long.BYTES;
    long bytes = start + code.length;
    long address = system("mmap", 0, bytes, READ_AND_WRITE, PRIVATE_AND_ANONYMOUS, -1);
    if (address == -1) {
      throw new OutOfMemoryError("the system has no memory for generated code");
    }
    pages =
        MemorySegment.ofAddress(address)
            .reinterpret(bytes, Arena.ofAuto(), _ -> system("munmap", address, bytes, 0, 0, 0));
    MemorySegment.copy(pool, 0, pages, JAVA_LONG, 0, pool.length);
    MemorySegment.copy(code, 0, pages, JAVA_BYTE, start, code.length);
    if ((int) system("mprotect", address, bytes, READ_AND_EXECUTE, 0, 0) != 0) {
      throw new IllegalStateException(
          "the system refuses to run generated code; start the JVM with -Dampi.kernels=jit");
    }
    entry = MemorySegment.ofAddress(address + start);
  }

  /** Calls it, by the System V convention, with the arrays, its constants, and the numbers. */
  public long run(MemorySegment words, MemorySegment doubles, long a, long b, long c) {
    try {
      return call(entry, words, doubles, pages.address(), a, b, c);
    } finally {
      Reference.reachabilityFence(pages);
    }
  }

  private static long system(String name, long a, long b, long c, long d, long e) {
    MemorySegment function = Linker.nativeLinker().defaultLookup().findOrThrow(name);
    return call(function, MemorySegment.ofAddress(a), MemorySegment.ofAddress(b), c, d, e, 0);
  }

  private static long call(
      MemorySegment function, MemorySegment a, MemorySegment b, long c, long d, long e, long f) {
    try {
      return (long) CALL.invokeExact(function, a, b, c, d, e, f);
    } catch (RuntimeException | Error failure) {
      throw failure;
    } catch (Throwable impossible) {
      throw new LinkageError("a downcall threw", impossible);
    }
  }
}
