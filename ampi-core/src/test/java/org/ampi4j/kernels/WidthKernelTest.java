package org.ampi4j.kernels;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.ampi4j.testing.Launch;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each width of vector has adjoints and instructions of its own, and a JVM has one width. So a part
 * of the other tests runs at every width that the processor has.
 */
class WidthKernelTest {
  static final class Some {
    private Some() {}

    @SuppressWarnings("JUnitMethodInvoked") // this JVM has no test runner
    public static void main(String[] args) {
      new Random(2).ints(12).forEach(GatheredKernelTest::check);
      new Random(3).ints(6).forEach(new RandomKernelTest()::agreeWithReal);
      var tiers = new TierKernelTest();
      tiers.exactOperationsGiveTheBitsOfJava();
      tiers.everyNaNCountsAsPositive();
      tiers.manyArraysAndNumbersAtOnce(43);
      tiers.manyConditionsAtOnce();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"-XX:UseAVX=3", "-XX:UseAVX=2", "-XX:MaxVectorSize=16"})
  void tiersAgree(String option) {
    Launch.java(List.of("-XX:+IgnoreUnrecognizedVMOptions", option), Some.class)
        .within(Duration.ofMinutes(3))
        .run()
        .assertSucceeded();
  }
}
