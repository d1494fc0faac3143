package org.ampi4j.testing;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.ampi4j.testing.SuiteProcess.Event;
import org.junit.jupiter.api.DynamicTest;
import org.opentest4j.TestAbortedException;

/**
 * Runs a module's {@link OnBothTransports} tests in every process of one MPI job. The job ends at
 * the first failure.
 *
 * <pre>{@code
 * @TestFactory
 * Stream<DynamicTest> onMpi() {
 *   return MpiSuite.run(4);
 * }
 * }</pre>
 */
public final class MpiSuite {
  private static final String PROCESSES = "ampi.suite.processes";

  /** What all processes logged of one test. */
  private record History(String name, List<Event> events) {
    int count(Event event) {
      return Collections.frequency(events, event);
    }
  }

  private MpiSuite() {}

  /** Whether this JVM is a process of the job. */
  public static boolean inside() {
    return processes() > 0;
  }

  /** The size of the job that this JVM is a process of, or 0. */
  public static int processes() {
    return Integer.getInteger(PROCESSES, 0);
  }

  /** Runs the marked tests of the caller's module, or those that {@code -Dampi.suite} matches. */
  public static Stream<DynamicTest> run(int processes) {
    return run(processes, System.getProperty("ampi.suite", ""), Map.of());
  }

  /**
   * Runs some of the marked tests, and returns a test for each and one for the job's exit.
   *
   * @param names a regular expression to find in {@code SimpleClassName.method}
   * @param environment further variables for the job
   */
  public static Stream<DynamicTest> run(
      int processes, String names, Map<String, String> environment) {
    String classes = Mpirun.caller().getProtectionDomain().getCodeSource().getLocation().toString();
    try (ScratchFolder logs = ScratchFolder.create()) {
      Launch launch =
          Launch.java(
                  List.of("-D" + PROCESSES + "=" + processes),
                  SuiteProcess.class,
                  Path.of(URI.create(classes)).toString(),
                  logs.path().toString(),
                  "(?:" + names + ")")
              .onMpi(processes)
              .within(Duration.ofMinutes(10));
      environment.forEach(launch::with);
      Outcome job = launch.runToLimit();
      List<History> tests = read(logs.path());
      DynamicTest exit =
          dynamicTest(
              "the job ends cleanly",
              () -> {
                job.assertSucceeded();
                assertFalse(tests.isEmpty(), "no test marked @OnBothTransports ran");
              });
      return Stream.concat(
          tests.stream().map(test -> dynamicTest(test.name(), () -> judge(test, processes, job))),
          Stream.of(exit));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<History> read(Path folder) throws IOException {
    Map<String, History> tests = new LinkedHashMap<>();
    try (Stream<Path> logs = Files.list(folder)) {
      for (Path log : logs.toList()) {
        for (String line : Files.readAllLines(log)) {
          String[] fields = line.split("\t", -1);
          tests
              .computeIfAbsent(fields[1], _ -> new History(fields[2], new ArrayList<>()))
              .events()
              .add(Event.valueOf(fields[0]));
        }
      }
    }
    return List.copyOf(tests.values());
  }

  private static void judge(History test, int processes, Outcome job) {
    int good = test.count(Event.PASSED) + test.count(Event.SKIPPED);
    if (good < processes) {
      String fate = test.count(Event.FAILED) > 0 ? " failed" : " did not finish";
      throw new AssertionError(test.name() + fate + " under mpirun: " + job);
    }
    if (test.count(Event.SKIPPED) > 0) {
      System.err.println("SKIPPED under mpirun: " + test.name());
      throw new TestAbortedException(test.name() + " skipped itself under mpirun");
    }
  }
}
