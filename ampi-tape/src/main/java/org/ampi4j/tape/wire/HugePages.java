package org.ampi4j.tape.wire;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Cuts large blocks from mappings for which Linux is asked to use pages of 2 MB. A sweep over a
 * tape then needs few address translations, and its first run few page faults.
 */
@SuppressWarnings("restricted")
final class HugePages {
  /** Smaller blocks are not worth a page that is mostly empty. */
  private static final long SMALLEST = 1 << 18;

  private static final long PAGE = 1 << 12;
  private static final long HUGE_PAGE = 1 << 21;
  private static final long MAPPING = 1 << 26;

  /** Blocks start this much further into a page each, so that they use other sets of the cache. */
  private static final long STAGGER = 3 * 64;

  private static final boolean AVAILABLE = isAvailable();

  /** Linked at the first large block, since that takes a while. */
  private static final class Linux {
    static final int READ_AND_WRITE = 0x3;
    static final int PRIVATE_AND_ANONYMOUS = 0x22;
    static final int MADV_HUGEPAGE = 14;

    static final MethodHandle MMAP =
        link(
            "mmap",
            FunctionDescriptor.of(
                JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG));
    static final MethodHandle MADVISE =
        link("madvise", FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG, JAVA_INT));

    static final MethodHandle MUNMAP =
        link("munmap", FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG));

    static MethodHandle link(String name, FunctionDescriptor signature) {
      Linker linker = Linker.nativeLinker();
      return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), signature);
    }
  }

  /** The part of the latest mapping that has not been given out. */
  private long next;

  private long end;
  private long stagger;

  private static boolean isAvailable() {
    try {
      Path size = Path.of("/sys/kernel/mm/transparent_hugepage/hpage_pmd_size");
      return HugePages.class.getModule().isNativeAccessEnabled()
          && Files.readAllLines(size).equals(List.of(Long.toString(HUGE_PAGE)));
    } catch (IOException _) {
      return false;
    }
  }

  static boolean serves(long bytes) {
    return bytes >= SMALLEST && AVAILABLE;
  }

  /** Memory that is aligned to a cache line, and goes back to the system when the arena closes. */
  MemorySegment allocate(long bytes, Arena arena) {
    stagger = (stagger + STAGGER) % PAGE;
    long length = Math.ceilDiv(stagger + bytes, PAGE) * PAGE;
    if (length > end - next) {
      close();
      long size = Math.max(length, MAPPING);
      next = map(size);
      end = next + size;
    }
    long start = next;
    next += length;
    return MemorySegment.ofAddress(start + stagger)
        .reinterpret(bytes, arena, _ -> unmap(start, length));
  }

  /** Gives back what no block has. */
  void close() {
    if (next < end) {
      unmap(next, end - next);
      next = end;
    }
  }

  private static long map(long bytes) {
    try {
      long address =
          (long)
              Linux.MMAP.invokeExact(
                  0L, bytes, Linux.READ_AND_WRITE, Linux.PRIVATE_AND_ANONYMOUS, -1, 0L);
      if (address != -1) {
        Linux.MADVISE.invokeExact(address, bytes, Linux.MADV_HUGEPAGE);
        return address;
      }
    } catch (Throwable e) {
      throw new LinkageError("mmap", e);
    }
    throw new OutOfMemoryError("the system has no " + bytes + " bytes for arrays");
  }

  private static void unmap(long address, long bytes) {
    try {
      Linux.MUNMAP.invokeExact(address, bytes);
    } catch (Throwable e) {
      throw new LinkageError("munmap", e);
    }
  }
}
