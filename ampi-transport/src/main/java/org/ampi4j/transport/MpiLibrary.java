package org.ampi4j.transport;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.ampi4j.types.AmpiException;
import org.jspecify.annotations.Nullable;

/** The process's one MPI library: finds it, tells its ABI and links its functions. */
final class MpiLibrary {
  /** The largest {@code MPI_MAX_LIBRARY_VERSION_STRING} and {@code MPI_MAX_ERROR_STRING}. */
  static final int TEXT_BYTES = 8192;

  private static final List<String> OPEN_MPI_NAMES = List.of("libmpi.so.40");
  private static final List<String> MPICH_NAMES = List.of("libmpi.so.12", "libmpich.so.12");
  private static final List<String> OTHER_NAMES = List.of("libmpi_abi.so.1", "libmpi.so");
  private static final List<String> ALL_NAMES =
      Stream.of(OPEN_MPI_NAMES, MPICH_NAMES, OTHER_NAMES).flatMap(List::stream).toList();

  private static @Nullable MpiLibrary loaded;

  final String file;
  final Abi abi;
  private final SymbolLookup symbols;

  private MpiLibrary(String file, SymbolLookup symbols) {
    if (symbols.find("MPI_Improbe").isEmpty()) {
      throw new UnsatisfiedLinkError(file + ": not a library of MPI 3 or newer");
    }
    this.file = file;
    this.symbols = symbols;
    abi = detectAbi(symbols);
  }

  /** Loads the library if need be, or throws an exception that lists each attempt. */
  static synchronized MpiLibrary get() {
    if (loaded == null) {
      loaded = search();
    }
    return loaded;
  }

  private static MpiLibrary search() {
    if (!System.getProperty("os.name").equals("Linux")) {
      throw new AmpiException("native MPI needs Linux; thread ranks run everywhere");
    }
    DynamicLoader loader = new DynamicLoader();
    // These libraries would take over signals that the JVM needs.
    loader.setDefault("UCX_ERROR_SIGNALS", "");
    loader.setDefault("IPATH_NO_BACKTRACE", "1");
    loader.setDefault("HFI_NO_BACKTRACE", "1");
    MpiLibrary library =
        firstOf(setting().map(List::of).orElseGet(() -> candidates(loader)), loader);
    // Debian's default leaves no component for windows on one rank or over TCP. Before version 5,
    // the component rdma crashes in MPI_Compare_and_swap on shared memory.
    loader.setDefault("OMPI_MCA_osc", library.isOldOpenMpi() ? "^ucx,rdma" : "^ucx");
    // By default a window of that component takes only a few dozen segments.
    loader.setDefault("OMPI_MCA_osc_rdma_max_attach", "1024");
    return library;
  }

  private boolean isOldOpenMpi() {
    return version().matches("Open MPI v[1-4]\\..*");
  }

  /** For a program that initialised MPI itself, and so before the defaults above were set. */
  void requireSafeWindows() {
    String osc = System.getenv().getOrDefault("OMPI_MCA_osc", "^");
    if (isOldOpenMpi() && osc.startsWith("^") != osc.contains("rdma")) {
      throw new AmpiException(
          "windows could crash this Open MPI: since the program initialises MPI itself, start it with OMPI_MCA_osc=^ucx,rdma");
    }
  }

  static MpiLibrary firstOf(List<String> files, DynamicLoader loader) {
    StringJoiner attempts = new StringJoiner("\n  ", "no MPI library could be loaded:\n  ", "\n");
    for (String file : files) {
      try {
        return new MpiLibrary(file, loader.open(file));
      } catch (UnsatisfiedLinkError e) {
        String reason = String.valueOf(e.getMessage());
        attempts.add(reason.startsWith(file) ? reason : file + ": " + reason);
      }
    }
    throw new AmpiException(
        attempts + "Install Open MPI or MPICH, or set AMPI_MPI_LIBRARY to the library's path.");
  }

  private static Optional<String> setting() {
    return Settings.get("ampi.mpi.library");
  }

  /** One that the program has loaded; else the launcher's kind first, and beside mpirun first. */
  private static List<String> candidates(DynamicLoader loader) {
    List<List<String>> ranking =
        switch (JobLauncher.family()) {
          case OPEN_MPI -> List.of(OPEN_MPI_NAMES, MPICH_NAMES, OTHER_NAMES);
          case MPICH -> List.of(MPICH_NAMES, OTHER_NAMES, OPEN_MPI_NAMES);
          case UNKNOWN -> List.of(ALL_NAMES);
        };
    Optional<Path> folder = JobLauncher.libraryFolder();
    List<String> files = new ArrayList<>(ALL_NAMES.stream().filter(loader::isLoaded).toList());
    for (List<String> names : ranking) {
      folder.ifPresent(lib -> names.forEach(name -> files.add(lib.resolve(name).toString())));
      files.addAll(names);
    }
    return files;
  }

  private static Abi detectAbi(SymbolLookup symbols) {
    // Libraries of MPI 5 have this function under every ABI; outside the standard one it gives -1.
    MemorySegment version = Arena.ofAuto().allocate(JAVA_INT, 2);
    symbols
        .find("MPI_Abi_get_version")
        .map(
            f ->
                Linker.nativeLinker()
                    .downcallHandle(f, FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS)))
        .ifPresent(f -> DynamicLoader.invoke(f, version, version.asSlice(Integer.BYTES)));
    if (version.get(JAVA_INT, 0) > 0) {
      return Abi.STANDARD;
    }
    return symbols.find("ompi_mpi_comm_self").isPresent() ? Abi.OPEN_MPI : Abi.MPICH;
  }

  /** The address of a symbol that the library need not have, or 0. */
  long addressOrZero(String symbol) {
    return symbols.find(symbol).map(MemorySegment::address).orElse(0L);
  }

  long value(Constant constant) {
    return abi.value(constant, name -> symbols.findOrThrow(name).address());
  }

  /** The first line of what the library says of itself. MPI need not be initialised. */
  String version() {
    MemorySegment text = Arena.ofAuto().allocate(TEXT_BYTES);
    DynamicLoader.invoke(
        function("MPI_Get_library_version", "pp"), text, Arena.ofAuto().allocate(JAVA_INT));
    return text.getString(0).lines().findFirst().orElse("").replaceAll("\\s+", " ").strip();
  }

  /**
   * Links a function that returns an error code.
   *
   * @param parameters a letter for each: {@code i} an int, {@code a} an {@code MPI_Aint}, {@code p}
   *     a pointer, {@code h} a handle, which is a long in Java whatever its width
   */
  MethodHandle function(String name, String parameters) {
    MemoryLayout handle = value(Constant.HANDLE_BYTES) == Long.BYTES ? JAVA_LONG : JAVA_INT;
    MethodHandle function =
        Linker.nativeLinker()
            .downcallHandle(symbols.findOrThrow(name), descriptor(parameters, handle));
    MethodType uniform = descriptor(parameters, JAVA_LONG).toMethodType();
    return MethodHandles.explicitCastArguments(function, uniform);
  }

  private static FunctionDescriptor descriptor(String parameters, MemoryLayout handle) {
    Stream<MemoryLayout> layouts =
        parameters
            .chars()
            .mapToObj(
                letter ->
                    switch (letter) {
                      case 'i' -> JAVA_INT;
                      case 'a' -> JAVA_LONG;
                      case 'p' -> ADDRESS;
                      case 'h' -> handle;
                      default -> throw new IllegalArgumentException(parameters);
                    });
    return FunctionDescriptor.of(JAVA_INT, layouts.toArray(MemoryLayout[]::new));
  }
}
