package org.ampi4j.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.util.List;
import org.ampi4j.benchmarks.Workload.Placement;
import org.junit.jupiter.api.Test;

class TablesTest {
  private final Measurement job =
      new Measurement(
          "burgers",
          new Burgers(),
          new Placement(2, true),
          json("{objective: 3, gradientMs: 60, firstGradientMs: 900, tapeBytes: 190000000}"));

  private static JsonObject json(String text) {
    return JsonParser.parseString(text).getAsJsonObject();
  }

  @Test
  void aMissedTargetIsShown() {
    job.add("C", json("{objective: 3, gradientMs: 50}"));
    job.add("JAX", json("{objective: 3, gradientMs: 600}"));
    assertThat(Tables.targets(List.of(job)))
        .isEqualTo(
            """
            | workload | ranks       | figure           | measured  | at most   | met |
            | -------- | ----------- | ---------------- | --------- | --------- | --- |
            | burgers  | 2 MPI ranks | gradientMs / C   | 1.2       | 1.1       | NO  |
            | burgers  | 2 MPI ranks | tapeBytes        | 190000000 | 220000000 | yes |
            | burgers  | 2 MPI ranks | firstGradientMs  | 900       | 1500      | yes |
            | burgers  | 2 MPI ranks | gradientMs / JAX | 0.1       |           |     |\
            """);
    assertThat(Tables.results(job)).containsPattern("gradientMs +\\| 60 +\\| 50 +\\| 1.2 +\\| 600");
  }

  @Test
  void aSkippedBaselineMeetsNoTarget() {
    assertThat(Tables.targets(List.of(job))).containsPattern("no baseline \\| 1.1 +\\| +\\|");
  }

  @Test
  void aBaselineWithAnotherAnswerIsAnError() {
    assertThatThrownBy(() -> job.add("C", json("{objective: 3.00001, gradientMs: 50}")))
        .hasMessageContaining("objective is 3.0, but 3.00001 in C");
  }
}
