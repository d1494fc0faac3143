package org.ampi4j.examples.tsunami;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.ampi4j.Ampi;
import org.ampi4j.Decomposition;
import org.ampi4j.check.GradientCheck;
import org.ampi4j.examples.Run;
import org.ampi4j.examples.grid.AsciiGrid;
import org.ampi4j.examples.grid.Grid;
import org.ampi4j.examples.grid.Position;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(180)
class TsunamiTest {
  @TempDir Path out;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 5})
  void referenceValuesOnThreads(int ranks) throws IOException {
    assertReference(Run.onThreads(ranks, "tsunami", "--out", out.toString()));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 5})
  void referenceValuesOnMpi(int ranks) throws IOException {
    assertReference(Run.atLengthOnMpi(ranks, "tsunami", "--out", out.toString()));
  }

  /** The values come from the same scheme in JAX 0.10. */
  private void assertReference(JsonObject report) throws IOException {
    assertThat(report.get("objective").getAsDouble())
        .isCloseTo(90.67387543790, withinPercentage(1e-8));
    assertField(report, "surface", 18.16580392976);
    assertField(report, "depth", 2.239097397052e-3);
  }

  private void assertField(JsonObject report, String name, double norm) throws IOException {
    assertThat(report.get(name + "GradientNorm").getAsDouble())
        .isCloseTo(norm, withinPercentage(1e-8));
    Grid saved = AsciiGrid.read(out.resolve(name + "-gradient.asc"));
    double squares =
        IntStream.range(0, saved.rows() * saved.columns())
            .mapToDouble(c -> Math.pow(saved.get(c / saved.columns(), c % saved.columns()), 2))
            .sum();
    assertThat(Math.sqrt(squares)).isCloseTo(norm, withinPercentage(1e-8));
    var tokyo = new Position(139.5, 35.9);
    assertThat(saved.get((int) saved.row(tokyo), (int) saved.column(tokyo))).isZero();
    assertThat(ImageIO.read(out.resolve(name + "-gradient.png").toFile()).getWidth())
        .isGreaterThan(600);
  }

  @Test
  void theGradientAgreesWithDifferencesAndTangents() {
    double[] floor = new Random(1).doubles(7 * 9, -3000, -1000).toArray();
    var sea = new Grid(7, 9, new Position(0, 0), 0.2, floor);
    Scenario scenario =
        new Scenario(sea, new Position(0.4, 0.3), new Position(1.2, 1), 12, 60).checked();
    Ampi.run(
        3,
        world -> {
          Decomposition grid = scenario.decompose(world);
          GradientCheck.of(world, new Tsunami(scenario, grid, _ -> {}), scenario.input(grid))
              .assertPassed();
        });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--gauge 138,36 | is on land",
        "--gauge 170,38 | the gauge at 170,38 is outside the grid",
        "--source 143,10 | the source at 143,10 is outside the grid",
        "--gauge 38.75,148.75 | is not LON,LAT",
        "--dt 60 | unstable",
        "--dt NaN | --dt must be a positive number",
        "--steps 0 | --steps must be at least 1",
        "--steps many | 'many' is not an int",
        "--grid nowhere.asc | there is no grid file 'nowhere.asc'",
        "--grid pom.xml | not an ESRI ASCII grid",
        "--depth 3 | Unknown option"
      })
  void badInputGetsOneLineAndWritesNothing(String options, String cause) {
    Path folder = out.resolve("maps");
    String[] args =
        Stream.concat(Stream.of("tsunami", "--out", "" + folder), Stream.of(options.split(" ", -1)))
            .toArray(String[]::new);
    assertThat(Run.refusal(2, args)).contains(cause);
    assertThat(folder).doesNotExist();
  }

  @Test
  void aFileInPlaceOfTheFolderIsKept() throws IOException {
    Path file = Files.writeString(out.resolve("notes"), "mine");
    assertThat(Run.refusal(3, "tsunami", "--out", file.toString()))
        .contains("choose another --out");
    assertThat(file).hasContent("mine");
  }
}
