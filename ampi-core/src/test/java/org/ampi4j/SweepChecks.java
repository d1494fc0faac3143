package org.ampi4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;

/** What the tests of compiled sweeps share. */
final class SweepChecks {
  private SweepChecks() {}

  /** Runs work with a value of {@code ampi.kernels}. */
  static void inTier(String tier, Runnable work) {
    System.setProperty("ampi.kernels", tier);
    try {
      work.run();
    } finally {
      System.clearProperty("ampi.kernels");
    }
  }

  /** AssertJ would take quadratic time to report a difference between long arrays. */
  static void assertSameNumbers(double[] actual, double[] expected) {
    assertThat(actual).hasSameSizeAs(expected);
    for (int i = 0; i < actual.length; i++) {
      if (actual[i] != expected[i]) {
        fail("cell %d is %s, and not %s", i, actual[i], expected[i]);
      }
    }
  }

  /** The dot-product identity, to a tolerance that is relative to the sizes of its terms. */
  static void assertMatchesTangent(
      double[] gradient, Objective f, double[] x, double[] direction, double tolerance) {
    double[] terms = new double[x.length];
    Arrays.setAll(terms, i -> gradient[i] * direction[i]);
    double scale = Arrays.stream(terms).map(Math::abs).sum();
    assertThat(scale).isFinite().isPositive();
    Ampi.run(
        1,
        world ->
            assertThat(Derivatives.tangent(world, f, x, direction).derivative())
                .isCloseTo(Arrays.stream(terms).sum(), within(tolerance * scale)));
  }
}
