package org.ampi4j.examples.transpose;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.gson.JsonObject;
import org.ampi4j.examples.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class TransposeTest {
  private static final int SIZE = 11;
  private static final String[] ARGS = {"transpose", "--size", "" + SIZE, "--queue", "7"};

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 6})
  void givesTheClosedFormOnThreads(int ranks) {
    assertClosedForm(Run.onThreads(ranks, ARGS));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 5})
  void andOnMpi(int ranks) {
    assertClosedForm(Run.onMpi(ranks, ARGS));
  }

  private static void assertClosedForm(JsonObject report) {
    double objective = 0;
    double squares = 0;
    for (int j = 0; j < SIZE; j++) {
      for (int i = 0; i < SIZE; i++) {
        double a = TransposeExample.entry(j, i);
        double t = TransposeExample.entry(i, j);
        objective += a * Math.sin(a + 2 * t);
        double slope = Math.sin(a + 2 * t) + a * Math.cos(a + 2 * t) + 2 * t * Math.cos(t + 2 * a);
        squares += slope * slope;
      }
    }
    assertThat(report.get("objective").getAsDouble()).isCloseTo(objective, withinPercentage(1e-10));
    assertThat(report.get("gradientNorm").getAsDouble())
        .isCloseTo(Math.sqrt(squares), withinPercentage(1e-10));
    assertThat(report.get("checkPassed").getAsBoolean()).isTrue();
  }

  @Test
  void badOptionsAreNamed() {
    assertThat(Run.refusal(2, "transpose", "--size", "100000")).contains("--size");
    assertThat(Run.refusal(2, "transpose", "--queue", "0")).contains("--queue");
  }
}
