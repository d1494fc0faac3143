package org.ampi4j.examples.tsunami;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.ampi4j.Ampi;
import org.ampi4j.Decomposition;
import org.ampi4j.check.GradientCheck;
import org.ampi4j.examples.Run;
import org.ampi4j.examples.grid.Grid;
import org.ampi4j.examples.grid.Position;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(240)
class InverseTest {
  @TempDir Path out;

  private String[] command(String... more) {
    return Stream.concat(
            Stream.of("tsunami-inverse", "--steps", "130", "--dt", "15", "--out", out.toString()),
            Stream.of(more))
        .toArray(String[]::new);
  }

  @Test
  void theHumpIsRecoveredFromSyntheticRecordsAndFromTheirFile() throws IOException {
    JsonObject synthetic = Run.onThreads(1, command("--iterations", "6"));
    double misfit = synthetic.get("misfit").getAsDouble();
    assertThat(misfit).isLessThan(synthetic.get("misfitBefore").getAsDouble() / 10);
    assertThat(synthetic.get("surfaceError").getAsDouble()).isLessThan(0.15);
    assertThat(ImageIO.read(out.resolve("recovered-surface.png").toFile()).getWidth())
        .isGreaterThan(600);

    double first = Run.onThreads(1, command("--iterations", "1")).get("misfit").getAsDouble();
    String file = out.resolve("synthetic-records.csv").toString();
    JsonObject read =
        Run.atLengthOnMpi(2, command("--records", file, "--snapshots", "7", "--iterations", "1"));
    assertThat(read.get("misfit").getAsDouble())
        .isLessThan(synthetic.get("misfitBefore").getAsDouble())
        .isCloseTo(first, withinPercentage(1e-6));
    assertThat(read.has("surfaceError")).isFalse();
  }

  @Test
  void theGradientAgreesWithDifferencesForSamplesBetweenSteps() {
    Grid sea =
        new Grid(6, 5, new Position(0, 0), 0.3, new Random(1).doubles(30, -4000, -1000).toArray());
    Position gauge = new Position(0.9, 1.2);
    Scenario scenario = new Scenario(sea, new Position(0.5, 0.6), gauge, 9, 60).checked();
    List<Sample> samples =
        List.of(
            new Sample(gauge, 0, 0.1),
            new Sample(gauge, 540, -0.2),
            new Sample(new Position(0, 0.3), 255, 0.3));
    Ampi.run(
        3,
        comm -> {
          Decomposition grid = scenario.decompose(comm);
          double[] x = new Random(comm.rank()).doubles(10).toArray();
          GradientCheck.of(comm, new Inversion(scenario, grid, samples, 1e5, 3e4, 2), x)
              .assertPassed();
        });
  }

  private String refusalOf(String rows) throws IOException {
    Path file = Files.writeString(out.resolve("records.csv"), "lon,lat,time,height\n" + rows);
    return Run.refusal(2, command("--records", file.toString()));
  }

  @Test
  void recordsThatCannotBeUsedAreNamed() throws IOException {
    assertThat(refusalOf("146,38,0,0\n140,36.5,10,0.1\n")).contains("140,36.5 is on land");
    assertThat(refusalOf("146,38,0,0\n10,38,10,0.1\n")).contains("outside the grid");
    assertThat(refusalOf("146,38,1299822000,0.5\n")).contains("count times from the quake");
    assertThat(Run.refusal(2, command("--records", "nowhere.csv"))).contains("no records file");
    assertThat(Run.refusal(2, command("--smoothing", "25000"))).contains("--smoothing is in km");
  }
}
