package org.ampi4j.examples.lattice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.gson.JsonObject;
import java.util.Arrays;
import org.ampi4j.Ampi;
import org.ampi4j.Decomposition;
import org.ampi4j.Derivatives;
import org.ampi4j.examples.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class LatticeTest {
  @ParameterizedTest
  @CsvSource({"1,5", "2,1", "3,2", "4,7", "8,5"})
  void theForceIsTheClosedFormOnAnySplit(int ranks, String size) {
    assertAgrees(Run.onThreads(ranks, "lattice", "--size", size), size);
  }

  @Test
  void andOnMpi() {
    assertAgrees(Run.onMpi(2, "lattice", "--size", "5"), "5");
  }

  private static void assertAgrees(JsonObject report, String size) {
    assertThat(report.get("forceNorm").getAsDouble()).isGreaterThan(1);
    assertThat(report.get("forceError").getAsDouble()).isBetween(0.0, 1e-12);
    double serial = Run.onThreads(1, "lattice", "--size", size).get("action").getAsDouble();
    assertThat(report.get("action").getAsDouble()).isCloseTo(serial, withinPercentage(1e-10));
  }

  /** For φ = 2 exp(i p x) with p = 2π / 6, a site has 4 (4 sin²(p / 2) + m²) + 16 λ. */
  @Test
  void aPlaneWaveHasItsKnownAction() {
    Ampi.run(
        2,
        world -> {
          var lattice =
              Decomposition.blocks(world, 1, new int[] {4, 2, 6}, new boolean[] {true, true, true});
          int sites = lattice.count(0) * lattice.count(1) * lattice.count(2);
          double[] x = new double[2 * sites];
          Arrays.setAll(
              x,
              n -> {
                double phase = Math.PI / 3 * (lattice.offset(2) + n % lattice.count(2));
                return 2 * (n < sites ? Math.cos(phase) : Math.sin(phase));
              });
          assertThat(Derivatives.value(world, new ScalarField(lattice, 3, 0.5), x))
              .isCloseTo(48 * (4 * (1 + 9) + 8.0), withinPercentage(1e-10));
        });
  }

  @Test
  void badOptionsAreNamed() {
    assertThat(Run.refusal(2, "lattice", "--size", "100000")).contains("--size");
    assertThat(Run.refusal(2, "lattice", "--mass", "NaN")).contains("--mass");
  }
}
