package org.ampi4j.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.gson.JsonObject;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class KernelWorkloadsTest {
  private static void assertClose(JsonObject report, String key, double expected, double percent) {
    assertThat(report.get(key).getAsDouble())
        .as(key)
        .isCloseTo(expected, withinPercentage(percent));
  }

  /** The values are what {@code sparse.c} prints. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 23})
  void sparseGivesTheValuesOfItsBaseline(int ranks) {
    JsonObject report = Once.onThreads(ranks, "sparse", "--size", "23", "--steps", "7");
    assertClose(report, "objective", 33.4005273416521, 1e-8);
    assertClose(report, "gradientNorm", 61.7436124693744, 1e-8);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void mathAgreesWithPlainJavaAndCentralDifferences(int ranks) {
    double h = 1e-5;
    double squares = 0;
    for (int i = 0; i < 101; i++) {
      double a = 1.5 + Math.sin(i);
      double b = 1.5 + Math.sin(0.7 * i);
      squares += Math.pow(Transcendental.term(a + h, b) - Transcendental.term(a - h, b), 2);
      squares += Math.pow(Transcendental.term(a, b + h) - Transcendental.term(a, b - h), 2);
    }
    JsonObject report = Once.onThreads(ranks, "math", "--cells", "101");
    assertClose(report, "objective", report.get("plainObjective").getAsDouble(), 1e-11);
    assertClose(report, "gradientNorm", Math.sqrt(squares) / (2 * h), 1e-6);
  }
}
