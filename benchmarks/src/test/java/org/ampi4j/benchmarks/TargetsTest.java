package org.ampi4j.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import org.ampi4j.benchmarks.Workload.Target;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class TargetsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "burgers --size 9",
        "burgers-scalar --size 9",
        "messages",
        "tsunami --steps 3",
        "sparse --size 5",
        "math --cells 100",
        "growth --scale 0.001"
      })
  void aWorkloadReportsEveryFigureThatItHasATargetFor(String line) {
    String[] args = line.split(" ", -1);
    JsonObject report = Once.onThreads(2, args);
    assertThat(Workloads.MENU.choose(args).program().targets())
        .isNotEmpty()
        .map(Target::figure)
        .allSatisfy(
            figure ->
                assertThat(report.get(figure.replace(" / C", "")).getAsDouble()).isPositive());
  }
}
