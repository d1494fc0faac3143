package org.ampi4j.kernels;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.ampi4j.Kernel;
import org.ampi4j.RealArray;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A kernel computes the very bits that its body does as plain Java, special values included. */
class PlainJavaKernelTest {
  private static final double[] SPECIAL = {
    0.0, -0.0, 1, -1, 0.5, 3e9, -1e300, Double.MIN_VALUE, Double.POSITIVE_INFINITY, Double.NaN
  };

  interface Body extends Serializable {
    double of(double a, double b, int i);
  }

  record Point(double x, double y) {
    Point minus(Point other) {
      return new Point(x - other.x, y - other.y);
    }

    double cross(Point other) {
      return x * other.y - y * other.x;
    }
  }

  enum Limiter {
    NONE,
    MINMOD;

    double of(double a, double b) {
      return switch (this) {
        case NONE -> (a + b) / 2;
        case MINMOD -> a * b <= 0 ? 0 : Math.abs(a) < Math.abs(b) ? a : b;
      };
    }
  }

  private static double polynomial(double x, double... coefficients) {
    double sum = 0;
    for (double coefficient : coefficients) {
      sum = sum * x + coefficient;
    }
    return sum;
  }

  private static int collatz(int start) {
    int steps = 0;
    for (long n = start; n > 1; n = n % 2 == 0 ? n >> 1 : 3 * n + 1) {
      if (++steps == 50) {
        return -1;
      }
    }
    return steps;
  }

  static Stream<Named<Body>> bodies() {
    float[] singles = {0.1f, 0.7f};
    boolean[] flags = {true, false, true};
    List<Limiter> limiters = List.of(Limiter.values());
    return Map.<String, Body>of(
            "arithmetic",
            (a, b, _) -> -a * (b - a) / -(1 + b) + 0 * a - Math.sqrt(b) * Math.min(a, -b),
            "comparisons",
            (a, b, _) ->
                (a < b ? 1 : 0)
                    + (!(a >= b) ? 2 : 0)
                    + (a != b ? 4 : 0)
                    + (a <= 0 || b > 1 ? 8 : 0),
            "classes of numbers",
            (a, b, _) -> Double.isNaN(a) ? b : Double.isFinite(b) ^ Double.isInfinite(a) ? a : -0.0,
            "integers",
            (a, b, i) ->
                (int) a / (i % 3 + 1) + (byte) (i * 37) + ((long) b >>> 60) + Math.floorMod(-i, 7),
            "floats",
            (a, b, i) -> (float) a * singles[i & 1] + (float) (b / 3),
            "switches",
            (a, b, i) ->
                switch (i % 5) {
                  case 0, 3 -> a;
                  case 1 -> flags[i % 3] ? b : 2;
                  default -> i;
                },
            "objects",
            (a, b, i) -> new Point(a, b).minus(new Point(i, 1)).cross(new Point(b, 2)),
            "enums",
            (a, b, _) -> limiters.get(0).of(a, b) + limiters.get(1).of(a, b),
            "local arrays",
            (a, b, i) -> polynomial(a, 1, b, 3) + new double[] {a, b}[i % 2],
            "loops",
            (a, _, i) -> a + collatz(i))
        .entrySet()
        .stream()
        .sorted(Map.Entry.comparingByKey())
        .map(entry -> Named.of(entry.getKey(), entry.getValue()));
  }

  private static void assertSameBits(Body body, double[] a, double[] b) {
    double[] expected = new double[a.length];
    Arrays.setAll(expected, i -> body.of(a[i], b[i], i));
    RealArray x = RealArray.of(a);
    RealArray y = RealArray.of(b);
    Kernel.forEach(x.indices(), i -> y.put(i, body.of(x.at(i), y.at(i), i)));
    assertThat(y.toArray()).isEqualTo(expected);
  }

  @ParameterizedTest
  @MethodSource("bodies")
  void givesTheSameBits(Body body) {
    Twins.onEveryTier(
        _ -> {
          Random random = new Random(1);
          for (int n : new int[] {1, 7, 8, 9, 4099}) {
            assertSameBits(body, Twins.random(random, n), Twins.random(random, n));
          }
          double[] a = new double[SPECIAL.length * SPECIAL.length];
          double[] b = new double[a.length];
          Arrays.setAll(a, i -> SPECIAL[i % SPECIAL.length]);
          Arrays.setAll(b, i -> SPECIAL[i / SPECIAL.length]);
          assertSameBits(body, a, b);
        });
  }

  private static final class Settings implements Serializable {
    private static final long serialVersionUID = 1L;
    double factor;
    boolean squares;
    Limiter limiter = Limiter.NONE;
  }

  @Test
  void fieldsAreReadAnewOnEachCall() {
    Settings settings = new Settings();
    Body body =
        (a, b, _) -> settings.factor * (settings.squares ? a * a : settings.limiter.of(a, b));
    Twins.onEveryTier(
        _ -> {
          Random random = new Random(2);
          for (int call = 0; call < 6; call++) {
            settings.factor = call + 1;
            settings.squares = call % 3 == 0;
            settings.limiter = Limiter.values()[call % 2];
            assertSameBits(body, Twins.random(random, 11), Twins.random(random, 11));
          }
        });
  }
}
