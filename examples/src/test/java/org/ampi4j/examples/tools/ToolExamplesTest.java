package org.ampi4j.examples.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.gson.JsonObject;
import org.ampi4j.examples.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class ToolExamplesTest {
  private static void assertReference(JsonObject report) {
    assertThat(report.get("objective").getAsDouble())
        .isCloseTo(277.109268627132, withinPercentage(1e-8));
    assertThat(report.get("gradientNorm").getAsDouble())
        .isCloseTo(30.690697282004, withinPercentage(1e-8));
    assertThat(report.keySet()).contains("primalMs", "gradientMs", "firstGradientMs", "tapeBytes");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5})
  void bothToolsGiveTheReferenceValues(int ranks) {
    assertReference(Run.onThreads(ranks, "index-tool", "--size", "33", "--steps", "8"));
    JsonObject transformed = Run.onThreads(ranks, "transformed", "--size", "33", "--steps", "8");
    assertReference(transformed);
    assertThat(transformed.get("tangentNorm").getAsDouble())
        .isCloseTo(30.690697282004, withinPercentage(1e-8));
  }

  @ParameterizedTest
  @ValueSource(strings = {"index-tool", "transformed"})
  void soTheyDoUnderMpi(String example) {
    assertReference(Run.onMpi(2, example, "--size", "33", "--steps", "8"));
  }

  @Test
  void aProductOfSeriesHasItsClosedForm() {
    JsonObject report = Run.onThreads(3, "taylor", "--order", "5");
    assertThat(report.getAsJsonArray("derivatives").get(5).getAsDouble())
        .isCloseTo(7776, within(1e-9));
  }

  @Test
  void badOptionsAreRefused() {
    assertThat(Run.refusal(3, "index-tool", "--size", "4")).contains("--size must be from 5");
    assertThat(Run.refusal(2, "transformed", "--size", "30000", "--steps", "9000"))
        .contains("needs a heap");
    assertThat(Run.refusal(2, "taylor", "--order", "0")).contains("--order");
  }
}
