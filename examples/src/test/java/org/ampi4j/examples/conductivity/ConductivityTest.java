package org.ampi4j.examples.conductivity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import javax.imageio.ImageIO;
import org.ampi4j.Ampi;
import org.ampi4j.LinearSolve;
import org.ampi4j.RealArray;
import org.ampi4j.check.GradientCheck;
import org.ampi4j.examples.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class ConductivityTest {
  @TempDir Path out;

  /** With k = 2 and f = 4, the temperature is 2 + (1 - r^2) / 2. */
  @Test
  void aUniformPlateHasTheTemperatureOfTheClosedForm() {
    Ampi.run(
        3,
        comm -> {
          var plate = new Plate(comm, new Mesh(16, 3));
          RealArray u = RealArray.zeros(plate.owned.length);
          LinearSolve.conjugateGradients(comm)
              .solve(
                  plate.heatLoss(RealArray.of(plate.atNodes((_, _) -> Math.log(2)))),
                  plate.load((_, _) -> 4),
                  u);
          assertThat(u.toArray())
              .containsExactly(plate.atNodes((x, y) -> 2.5 - (x * x + y * y) / 2), within(3e-3));
        });
  }

  @Test
  void theGradientAgreesWithDifferences() {
    Ampi.run(
        2,
        comm -> {
          var plate = new Plate(comm, new Mesh(2, 2));
          var f = new Conductivity(comm, plate, plate.atNodes(ConductivityExample::trueLogK), 2);
          double[] logK = plate.atNodes((x, y) -> Math.sin(3 * x + y));
          GradientCheck.of(comm, f, logK, 6, 1e-5).assertPassed();
        });
  }

  @Test
  void theFitFindsTheConductivityOnEitherTransport() throws IOException {
    String[] small = {
      "conductivity",
      "--rings",
      "7",
      "--spacing",
      "2",
      "--iterations",
      "10",
      "--out",
      out.toString()
    };
    JsonObject threads = Run.onThreads(1, small);
    double misfit = threads.get("misfit").getAsDouble();
    assertThat(misfit).isLessThan(threads.get("misfitBefore").getAsDouble() / 30);
    assertThat(threads.get("conductivityError").getAsDouble()).isLessThan(0.3);
    assertThat(ImageIO.read(out.resolve("conductivity.png").toFile()).getWidth())
        .isGreaterThan(800);
    assertThat(Run.onMpi(2, small).get("misfit").getAsDouble())
        .isCloseTo(misfit, withinPercentage(0.01));
  }

  @Test
  void moreRanksThanNodesWorkAndBadOptionsAreNamed() {
    assertThat(
            Run.onThreads(
                    8, "conductivity", "--rings", "1", "--iterations", "1", "--out", out.toString())
                .get("nodes")
                .getAsInt())
        .isEqualTo(7);
    assertThat(Run.refusal(2, "conductivity", "--rings", "0")).contains("--rings");
    assertThat(Run.refusal(2, "conductivity", "--spacing", "0")).contains("--spacing");
  }
}
