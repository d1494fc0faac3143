package org.ampi4j.transport;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Optional;

/**
 * Linux's {@code dlopen}. The JDK's own lookup will not do: MPI's plug-ins need the library's
 * symbols to be global.
 */
final class DynamicLoader {
  private static final int RTLD_LAZY = 0x1;
  private static final int RTLD_NOLOAD = 0x4;
  private static final int RTLD_GLOBAL = 0x100;

  private final MethodHandle dlopen =
      libc("dlopen", FunctionDescriptor.of(ADDRESS, ADDRESS, JAVA_INT));
  private final MethodHandle dlsym =
      libc("dlsym", FunctionDescriptor.of(ADDRESS, ADDRESS, ADDRESS));
  private final MethodHandle dlerror = libc("dlerror", FunctionDescriptor.of(ADDRESS));
  private final MethodHandle setenv =
      libc("setenv", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, JAVA_INT));

  private static MethodHandle libc(String name, FunctionDescriptor descriptor) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), descriptor);
  }

  /** Calls a downcall handle, which throws nothing checked. */
  static Object invoke(MethodHandle function, Object... arguments) {
    try {
      return function.invokeWithArguments(arguments);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static RuntimeException unchecked(Throwable fromDowncall) {
    if (fromDowncall instanceof Error error) {
      throw error;
    }
    return (RuntimeException) fromDowncall;
  }

  /** Sets a variable of the C library's environment, unless it is set. */
  void setDefault(String name, String value) {
    invoke(setenv, text(name), text(value), 0);
  }

  boolean isLoaded(String file) {
    return !invoke(dlopen, text(file), RTLD_LAZY | RTLD_NOLOAD).equals(MemorySegment.NULL);
  }

  /** Opens a library for good, or throws an {@link UnsatisfiedLinkError} with the reason. */
  SymbolLookup open(String file) {
    Object library = invoke(dlopen, text(file), RTLD_LAZY | RTLD_GLOBAL);
    if (library.equals(MemorySegment.NULL)) {
      MemorySegment reason = (MemorySegment) invoke(dlerror);
      throw new UnsatisfiedLinkError(
          reason.address() == 0 ? file : reason.reinterpret(Integer.MAX_VALUE).getString(0));
    }
    return name ->
        Optional.of((MemorySegment) invoke(dlsym, library, text(name)))
            .filter(symbol -> symbol.address() != 0);
  }

  private static MemorySegment text(String value) {
    return Arena.ofAuto().allocateFrom(value);
  }
}
