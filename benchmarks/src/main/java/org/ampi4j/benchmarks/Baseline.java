package org.ampi4j.benchmarks;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * A program in another language, kept as a resource of this package, that prints one JSON object.
 */
sealed interface Baseline {
  /** Its column in tables, and its key in the results. */
  String name();

  /**
   * Returns what it printed.
   *
   * @throws IOException if a tool is missing or fails; the message says which
   */
  String run(int ranks) throws IOException, InterruptedException;

  /** A C program with MPI, and the flags for its compiler. */
  record C(String source, List<String> flags, List<String> arguments) implements Baseline {
    @Override
    public String name() {
      return "C";
    }

    @Override
    public String run(int ranks) throws IOException, InterruptedException {
      Path code = extract(source);
      Path program = code.resolveSibling("baseline");
      program.toFile().deleteOnExit();
      String cure = "apt install gcc openmpi-bin libopenmpi-dev";
      call(tool("AMPI_MPICC", "mpicc"), cure, flags, List.of("" + code, "-lm", "-o", "" + program));
      return call(
          tool("AMPI_MPIRUN", "mpirun"), cure, List.of("-n", "" + ranks, "" + program), arguments);
    }
  }

  /** A Python script. It is one process, whatever the number of ranks. */
  record Jax(String source, List<String> arguments) implements Baseline {
    private static final String FIND =
        "import importlib.util; print(importlib.util.find_spec('jax') is not None)";

    @Override
    public String name() {
      return "JAX";
    }

    @Override
    public String run(int ranks) throws IOException, InterruptedException {
      String python = tool("AMPI_PYTHON", "python3");
      String cure = "conda install -c conda-forge jax, and set AMPI_PYTHON";
      if (!call(python, cure, List.of("-c", FIND), List.of()).strip().equals("True")) {
        throw new IOException(python + " has no JAX (" + cure + ")");
      }
      return call(python, cure, List.of(extract(source).toString()), arguments);
    }
  }

  private static Path extract(String source) throws IOException {
    Path folder = Files.createTempDirectory("ampi-baseline");
    Path code = folder.resolve(source);
    List.of(folder, code).forEach(path -> path.toFile().deleteOnExit());
    try (InputStream in = Baseline.class.getResourceAsStream(source)) {
      Files.copy(Objects.requireNonNull(in), code);
    }
    return code;
  }

  private static String tool(String setting, String usual) {
    return System.getenv().getOrDefault(setting, usual);
  }

  private static String call(String tool, String cure, List<String> first, List<String> rest)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(tool));
    command.addAll(first);
    command.addAll(rest);
    Job job;
    try {
      job = Job.run(command);
    } catch (IOException e) {
      throw new IOException("there is no " + tool + " (" + cure + ")", e);
    }
    if (job.status() != 0) {
      throw new IOException(tool + " failed with status " + job.status());
    }
    return job.output();
  }
}
