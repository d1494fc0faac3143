package org.ampi4j.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.gson.JsonObject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The reference values are what {@code burgers.c} prints. */
@Timeout(180)
class BurgersTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 5})
  void referenceValuesOnThreads(int ranks) {
    assertValues(Once.onThreads(ranks, "burgers"), 111995.846346664, 665.723057164697);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 5})
  void referenceValuesOnMpi(int ranks) {
    assertValues(Once.onMpi(ranks, "burgers"), 111995.846346664, 665.723057164697);
  }

  @ParameterizedTest
  @CsvSource({
    "burgers,1",
    "burgers,5",
    "burgers,31",
    "burgers-long,1",
    "burgers-long,3",
    "burgers-scalar,1",
    "burgers-scalar,2",
    "burgers-scalar,3",
    "burgers-scalar,5"
  })
  void aSmallGridOnThreads(String name, int ranks) {
    assertValues(
        Once.onThreads(ranks, name, "--size", "33", "--steps", "8"),
        277.109268627132,
        30.690697282004);
  }

  @Test
  void theScalarVersionOnMpi() {
    assertValues(
        Once.onMpi(2, "burgers-scalar", "--size", "33", "--steps", "8"),
        277.109268627132,
        30.690697282004);
  }

  @Test
  void theTapeHoldsLittleMoreThanTheStates() {
    assertThat(Once.onThreads(2, "burgers").get("tapeBytes").getAsLong())
        .isBetween(1L, 220_000_000L);
  }

  @Test
  void checkpointsGiveTheSameValuesInTheMemoryOfTheirSnapshots() {
    JsonObject report = Once.onThreads(2, "burgers-long", "--steps", "32", "--snapshots", "4");
    assertValues(report, 111995.846346664, 665.723057164697);
    // A state has 5.8 MB, as has the scratch. Beside the snapshots, there are two more of each, the
    // scratch as it was found, and a step's tape.
    assertThat(report.get("tapeBytes").getAsLong()).isBetween(23_000_000L, 59_000_000L);
  }

  private static void assertValues(JsonObject report, double objective, double norm) {
    assertThat(report.get("objective").getAsDouble()).isCloseTo(objective, withinPercentage(1e-8));
    assertThat(report.get("gradientNorm").getAsDouble()).isCloseTo(norm, withinPercentage(1e-8));
  }
}
