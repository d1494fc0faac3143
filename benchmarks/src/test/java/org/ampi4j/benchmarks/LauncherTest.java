package org.ampi4j.benchmarks;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.ampi4j.testing.Launch;
import org.ampi4j.testing.Mpirun;
import org.ampi4j.testing.Outcome;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the script as an archive has it, beside a jar that points to the classes under test. */
class LauncherTest {
  @TempDir static Path installed;
  @TempDir Path folder;
  private static Path script;

  @BeforeAll
  static void install() throws IOException {
    Path lib = Files.createDirectories(installed.resolve("with a space/lib"));
    script = Files.copy(Path.of("../ampi"), lib.resolveSibling("ampi"), COPY_ATTRIBUTES);
    var manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest
        .getMainAttributes()
        .put(
            Attributes.Name.CLASS_PATH,
            Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .map(entry -> Path.of(entry).toUri().toString())
                .collect(Collectors.joining(" ")));
    new JarOutputStream(Files.newOutputStream(lib.resolve("classes.jar")), manifest).close();
  }

  /** Empty arguments are left out. */
  private Launch ampi(String... args) {
    if (List.of(args).contains("--mpi")) {
      Mpirun.require();
    }
    Stream<String> given = Stream.of(args).filter(arg -> !arg.isEmpty());
    return Launch.of(Stream.concat(Stream.of(script.toString()), given).toArray(String[]::new))
        .in(folder);
  }

  /** The objective is the product over ranks r of sin(r + 1) / 2 + 1. */
  @ParameterizedTest
  @ValueSource(strings = {"", "--mpi"})
  void theDemoRunsAsItStands(String transport) throws IOException {
    try (InputStream demo = LauncherTest.class.getResourceAsStream("Demo.java")) {
      Files.copy(demo, folder.resolve("Demo.java"));
    }
    Outcome run = ampi("run", "-n", "3", transport, "Demo.java").run().assertSucceeded();
    assertThat(run.err()).isEmpty();
    List<double[]> lines =
        run.out()
            .lines()
            .map(
                line ->
                    Stream.of(line.split("[\\[\\], ]+", 0))
                        .mapToDouble(Double::parseDouble)
                        .toArray())
            .toList();
    assertThat(lines).hasSize(3);
    double product = (Math.sin(1) / 2 + 1) * (Math.sin(2) / 2 + 1) * (Math.sin(3) / 2 + 1);
    for (int x = 1; x <= 3; x++) {
      double others = product / (Math.sin(x) / 2 + 1);
      double[] expected = {product, others * Math.cos(x) / 2, others * Math.sin(x)};
      assertThat(lines)
          .anySatisfy(
              line ->
                  assertThat(line).usingComparatorWithPrecision(1e-13).containsExactly(expected));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "--mpi"})
  void argumentsStayText(String transport) throws IOException {
    Files.writeString(
        folder.resolve("Echo.java"), "void main(String[] a) { IO.println(List.of(a)); }");
    String[] odd = {":", "--mca", "a b", "$(touch x)", "@file", "*", "-n"};
    String[] args =
        Stream.concat(Stream.of("run", "-n", "1", transport, "Echo.java"), Stream.of(odd))
            .toArray(String[]::new);
    assertThat(ampi(args).run().assertSucceeded().out()).isEqualTo(List.of(odd) + "\n");
  }

  @Test
  void aRanksExceptionReachesTheUserOfASourceFile() throws IOException {
    Files.writeString(
        folder.resolve("Fails.java"),
        "void main() { org.ampi4j.Ampi.run(w -> IO.println(1 / (w.rank() - 1))); }");
    Outcome run = ampi("run", "Fails.java").run();
    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.err()).contains("rank 1: / by zero", "Fails.java:1");
  }

  @Test
  void aKilledRankIsNamed() throws IOException {
    Files.writeString(
        folder.resolve("Killed.java"),
        """
        void main() {
          org.ampi4j.Ampi.run(world -> {
            if (world.rank() == 1) {
              new ProcessBuilder("sh", "-c", "kill -9 " + ProcessHandle.current().pid()).start();
              Thread.sleep(60_000);
            }
            world.barrier();
          });
        }
        """);
    Outcome run = ampi("run", "--mpi", "Killed.java").run();
    assertThat(run.exitCode()).isNotZero();
    assertThat(run.err()).contains("rank 1: killed by signal 9").doesNotContain("rank 0: killed");
  }

  @Test
  void examplesAreListed() {
    assertThat(ampi("example").run().assertSucceeded().out()).contains("tsunami", "lattice");
  }

  @Test
  void infoNamesTheJdkAndTheVectorWidth() {
    assertThat(ampi("info").run().assertSucceeded().out())
        .contains("JDK: ", "MPI")
        .containsIgnoringCase("vector");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "sail | unknown command 'sail'",
        "example flood | flood",
        "example tsunami -n 0 | -n needs a number",
        "example tsunami --gauge 138,36 | is on land",
        "example tsunami --mpi --dt 60 | unstable",
        "run Missing.java | there is no file 'Missing.java'",
        "bench burgers --size | --size",
        "test | need a checkout"
      })
  void aMistakeGetsOneLine(String line, String cause) {
    Outcome run = ampi(line.split(" ", -1)).run();
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).hasLineCount(1).startsWith("ampi: ").contains(cause);
  }

  @Test
  void withoutAJdkItSaysHowToGetOne() {
    Outcome run = ampi("info").with("AMPI_JAVA_HOME", folder.toString()).run();
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains("no JDK 25", "Install one");
  }

  @Test
  void withoutMpiItPointsToThreads() {
    Outcome run = ampi("example", "lattice", "--mpi").with("AMPI_MPIRUN", "no-mpirun").run();
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains("leave --mpi out");
  }

  @Test
  void aBenchmarkRunsBesideItsBaselineAndSaysWhatItSkipped() {
    String line = "bench burgers --mpi --json --size 33 --steps 8 --warm-up 0";
    Outcome run =
        ampi(line.split(" ", -1)).with("AMPI_PYTHON", "no-python").run().assertSucceeded();
    JsonObject report = JsonParser.parseString(run.out()).getAsJsonObject();
    assertThat(report.keySet()).contains("gradientMs", "primalMs", "firstGradientMs", "tapeBytes");
    assertThat(
            report
                .getAsJsonObject("baselines")
                .getAsJsonObject("C")
                .get("gradientNorm")
                .getAsDouble())
        .isCloseTo(30.690697282004, withinPercentage(1e-8));
    assertThat(report.getAsJsonObject("skipped").get("JAX").getAsString()).contains("no-python");
  }
}
