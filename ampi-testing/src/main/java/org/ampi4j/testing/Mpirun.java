package org.ampi4j.testing;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** The launcher that tests use: {@code AMPI_MPIRUN}, or else {@code mpirun} on the path. */
public final class Mpirun {
  /** Makes Open MPI and MPICH talk through the loopback interface instead of shared memory. */
  public static final Map<String, String> TCP =
      Map.of(
          "OMPI_MCA_pml", "ob1",
          "OMPI_MCA_btl", "tcp,self",
          "OMPI_MCA_btl_tcp_if_include", "lo",
          "MPIR_CVAR_NOLOCAL", "1",
          "FI_PROVIDER", "tcp",
          "FI_TCP_IFACE", "lo",
          "UCX_TLS", "tcp,self",
          "UCX_NET_DEVICES", "lo");

  /** Lets a job run as root and on fewer cores than ranks. Libraries ignore each other's names. */
  static final Map<String, String> SETTINGS =
      Map.of(
          "OMPI_ALLOW_RUN_AS_ROOT", "1",
          "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1",
          "OMPI_MCA_rmaps_base_oversubscribe", "1",
          "OMPI_MCA_hwloc_base_binding_policy", "none",
          "OMPI_MCA_mpi_yield_when_idle", "1",
          "PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe",
          "PRTE_MCA_hwloc_default_binding_policy", "none");

  private Mpirun() {}

  /** The launcher. Without one, the calling test is skipped as by {@link #skip}. */
  public static Path require() {
    String name = Optional.ofNullable(System.getenv("AMPI_MPIRUN")).orElse("mpirun");
    return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
        .map(folder -> name.contains("/") ? Path.of(name) : Path.of(folder, name))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(() -> skip(name + " was not found"))
        .toAbsolutePath();
  }

  /**
   * Prints which test is skipped for want of a part of MPI, and returns the exception to throw.
   *
   * @throws AssertionError if {@code AMPI_REQUIRE_MPI} is 1
   */
  public static TestAbortedException skip(String reason) {
    String message = caller().getSimpleName() + " needs MPI, but " + reason;
    if ("1".equals(System.getenv("AMPI_REQUIRE_MPI"))) {
      throw new AssertionError(message + ", and AMPI_REQUIRE_MPI=1 forbids skipping it");
    }
    System.err.println("SKIPPED: " + message);
    return new TestAbortedException(message);
  }

  /** The test class that called into this harness. */
  static Class<?> caller() {
    Object harness = Mpirun.class.getProtectionDomain();
    return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
        .walk(
            frames ->
                frames
                    .<Class<?>>map(StackWalker.StackFrame::getDeclaringClass)
                    .filter(type -> type.getClassLoader() != null)
                    .filter(type -> !type.getProtectionDomain().equals(harness))
                    .findFirst())
        .orElseThrow();
  }
}
