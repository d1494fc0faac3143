package org.ampi4j.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Runs a program for a test, plainly or under {@code mpirun}, with a time limit.
 *
 * <pre>{@code
 * Launch.java(Solver.class, "--json").onMpi(3).run().assertSucceeded().out()
 * }</pre>
 */
public final class Launch {
  /** Many short-lived JVMs share few cores, so they compile and collect as cheaply as they can. */
  private static final List<String> JVM_OPTIONS =
      List.of(
          "-ea",
          "--add-modules=jdk.incubator.vector",
          "--enable-native-access=ALL-UNNAMED",
          "-XX:TieredStopAtLevel=1",
          "-XX:+UseSerialGC",
          "-XX:-UsePerfData");

  private final ProcessBuilder builder;
  private Duration limit = Duration.ofMinutes(2);

  private Launch(List<String> command) {
    builder = new ProcessBuilder(new ArrayList<>(command));
    // The program may be a script that calls mpirun itself.
    Mpirun.SETTINGS.forEach(builder.environment()::putIfAbsent);
  }

  /** Any program, with its arguments. */
  public static Launch of(String... command) {
    return new Launch(List.of(command));
  }

  /** A main class on the class path of the running tests. */
  public static Launch java(Class<?> main, String... arguments) {
    return java(List.of(), main, arguments);
  }

  /** As {@link #java(Class, String...)}, with options for the JVM that override the usual ones. */
  public static Launch java(List<String> options, Class<?> main, String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(JVM_OPTIONS);
    System.getProperties().stringPropertyNames().stream()
        .filter(name -> name.startsWith("ampi."))
        .forEach(name -> command.add("-D" + name + "=" + System.getProperty(name)));
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(options);
    command.add(main.getName());
    command.addAll(List.of(arguments));
    return new Launch(command);
  }

  /**
   * A main class that computes at length, as an MPI job. Up to two processes compile their kernels.
   * More interpret them, since ranks that share a core lose most of its time to each other's JIT.
   */
  public static Launch solver(int processes, Class<?> main, String... arguments) {
    String option = processes <= 2 ? "-XX:TieredStopAtLevel=4" : "-Dampi.kernels=interpreted";
    return java(List.of(option), main, arguments).onMpi(processes);
  }

  /** Runs it as a job of that many processes; see {@link Mpirun#require}. */
  public Launch onMpi(int processes) {
    return under(Mpirun.require().toString(), "-n", "" + processes);
  }

  /** Runs it as the last arguments of another command. */
  public Launch under(String... command) {
    builder.command().addAll(0, List.of(command));
    return this;
  }

  /** Sets a variable of its environment. */
  public Launch with(String variable, String value) {
    builder.environment().put(variable, value);
    return this;
  }

  /** Sets its working folder. */
  public Launch in(Path folder) {
    builder.directory(folder.toFile());
    return this;
  }

  /** Replaces the time limit of two minutes. */
  public Launch within(Duration limit) {
    this.limit = limit;
    return this;
  }

  /**
   * Runs it to its end, whatever its exit code.
   *
   * @throws AssertionError with the output so far if it passes its limit or the caller is
   *     interrupted; it is then killed with all its descendants
   */
  public Outcome run() {
    Outcome outcome = runToLimit();
    if (outcome.timedOut()) {
      throw new AssertionError(String.join(" ", builder.command()) + "\n" + outcome);
    }
    return outcome;
  }

  Outcome runToLimit() {
    try (ScratchFolder scratch = ScratchFolder.create()) {
      Path out = scratch.path().resolve("out");
      Path err = scratch.path().resolve("err");
      // Jobs of Open MPI that start and end together race for a session folder that they share.
      builder.environment().putIfAbsent("OMPI_MCA_orte_tmpdir_base", scratch.path().toString());
      Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
      process.getOutputStream().close();
      boolean timedOut = !endsInTime(process);
      if (timedOut) {
        List<ProcessHandle> descendants = process.descendants().toList();
        process.destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
      }
      return new Outcome(process.onExit().join().exitValue(), text(out), text(err), timedOut);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private boolean endsInTime(Process process) {
    try {
      return process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private static String text(Path file) throws IOException {
    return new String(Files.readAllBytes(file), UTF_8);
  }
}
