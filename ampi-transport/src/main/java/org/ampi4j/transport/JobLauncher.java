package org.ampi4j.transport;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** What the environment says about {@code mpirun}, {@code mpiexec} or {@code srun}. */
final class JobLauncher {
  enum Family {
    OPEN_MPI,
    MPICH,
    UNKNOWN
  }

  private JobLauncher() {}

  /** The number of processes that the launcher says it started. */
  static Optional<String> size() {
    // Slurm comes last, since mpirun may use srun to start its daemons. Batch scripts lack it.
    return first("OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS");
  }

  static boolean startedThisProcess() {
    return size().or(() -> first("PMIX_RANK", "PMI_RANK")).isPresent();
  }

  static Family family() {
    if (first("OMPI_COMM_WORLD_SIZE").isPresent()) {
      return Family.OPEN_MPI;
    }
    return first("PMI_SIZE").isPresent() ? Family.MPICH : Family.UNKNOWN;
  }

  /** The {@code lib} folder of the installation that the user's {@code mpirun} belongs to. */
  static Optional<Path> libraryFolder() {
    String name = first("AMPI_MPIRUN").orElse("mpirun");
    return Stream.of(first("PATH").orElse("").split(File.pathSeparator, -1))
        .map(folder -> name.contains("/") ? Path.of(name) : Path.of(folder, name))
        .filter(Files::isExecutable)
        .findFirst()
        .map(program -> program.toAbsolutePath().resolveSibling("../lib").normalize());
  }

  /** How many of the job's processes are on this host; 1 if the launcher does not say. */
  static int processesHere() {
    return first("OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS", "SLURM_NTASKS_PER_NODE")
        .map(Integer::parseInt)
        .orElse(1);
  }

  private static Optional<String> first(String... variables) {
    return Stream.of(variables)
        .map(System::getenv)
        .filter(Objects::nonNull)
        .filter(value -> !value.isEmpty())
        .findFirst();
  }
}
