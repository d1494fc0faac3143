package org.ampi4j.examples.particles;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.gson.JsonObject;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.ampi4j.examples.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class ParticlesTest {
  private static final int COUNT = 40;
  private static final int STEPS = 4;
  private static final int POINTS = 64;
  private static final String[] ARGS = {"particles", "--count", "" + COUNT, "--steps", "" + STEPS};

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5})
  void agreesWithASerialGasOnThreads(int ranks) {
    assertAgrees(Run.onThreads(ranks, ARGS));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void andOnMpi(int ranks) {
    assertAgrees(Run.onMpi(ranks, ARGS));
  }

  private static void assertAgrees(JsonObject report) {
    double squares =
        IntStream.range(0, 2 * COUNT)
            .mapToDouble(k -> Math.pow((serial(k, 1e-6) - serial(k, -1e-6)) / 2e-6, 2))
            .sum();
    assertThat(report.get("objective").getAsDouble())
        .isCloseTo(serial(0, 0), withinPercentage(1e-10));
    assertThat(report.get("gradientNorm").getAsDouble())
        .isCloseTo(Math.sqrt(squares), withinPercentage(1e-5));
    assertThat(report.get("checkPassed").getAsBoolean()).isTrue();
  }

  /** The objective in plain Java, with one input moved. */
  private static double serial(int input, double by) {
    double[] x = IntStream.range(0, COUNT).mapToDouble(ParticlesExample::position).toArray();
    double[] v = IntStream.range(0, COUNT).mapToDouble(ParticlesExample::velocity).toArray();
    (input < COUNT ? x : v)[input % COUNT] += by;
    for (int step = 0; step < STEPS; step++) {
      double[] rho = density(x);
      for (int id = 0; id < COUNT; id++) {
        for (int i = 0; i < POINTS; i++) {
          double slope = rho[(i + 1) % POINTS] - rho[(i + POINTS - 1) % POINTS];
          v[id] -= 0.02 * slope * spline(x[id] - i);
        }
        x[id] += 0.5 * v[id];
      }
    }
    return Arrays.stream(density(x)).map(rho -> rho * rho).sum()
        + IntStream.range(0, COUNT).mapToDouble(id -> v[id] * Math.cos(id)).sum();
  }

  private static double[] density(double[] x) {
    return IntStream.range(0, POINTS)
        .mapToDouble(i -> Arrays.stream(x).map(position -> spline(position - i)).sum())
        .toArray();
  }

  private static double spline(double distance) {
    double r = Math.abs(distance - POINTS * Math.rint(distance / POINTS));
    return r < 0.5 ? 0.75 - r * r : r < 1.5 ? (1.5 - r) * (1.5 - r) / 2 : 0;
  }

  @Test
  void badOptionsAreNamed() {
    assertThat(Run.refusal(2, "particles", "--count", "0")).contains("--count");
  }
}
