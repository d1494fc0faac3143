package org.ampi4j.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.ampi4j.Ampi;
import org.ampi4j.Comm;
import org.ampi4j.Derivatives;
import org.ampi4j.Objective;
import org.ampi4j.Products;
import org.ampi4j.Real;
import org.ampi4j.RealArray;
import org.ampi4j.VectorFunction;

/**
 * Compares a function written with kernels to its twin written with {@link Real}, in every mode.
 */
final class Twins {
  /** Turns its argument, which it may overwrite, into an output. */
  interface Program {
    RealArray run(RealArray x);
  }

  private Twins() {}

  /** An offset from -4 to 4. The compiler specialises on comparisons, and so sees a constant. */
  static int constant(int offset) {
    int size = offset < 0 ? -offset : offset;
    int fixed = size == 0 ? 0 : size == 1 ? 1 : size == 2 ? 2 : size == 3 ? 3 : 4;
    return offset < 0 ? -fixed : fixed;
  }

  static double[] random(Random random, int length) {
    return random.doubles(length, -1, 1).toArray();
  }

  static void assertAgree(int inputs, long seed, Program kernels, Program reals) {
    assertAgree(random(new Random(seed), inputs), kernels, reals);
  }

  static void assertAgree(double[] x, Program kernels, Program reals) {
    List<double[][]> tiers = new ArrayList<>();
    onEveryTier(
        world ->
            tiers.add(compare(world, x, (_, in) -> kernels.run(in), (_, in) -> reals.run(in))));
    assertThat(tiers.get(1)).as("the bits of vector code").isDeepEqualTo(tiers.getFirst());
    assertThat(tiers.get(2)).as("the bits of machine code").isDeepEqualTo(tiers.getFirst());
    assertThat(tiers.get(3)).as("the bits of mixed tiers").isDeepEqualTo(tiers.getFirst());
  }

  /**
   * Runs a test in the interpreter, as vector code, as machine code, and with stages of all kinds.
   */
  static void onEveryTier(Consumer<Comm> test) {
    try {
      for (String tier : List.of("interpreted", "vector", "auto", "mixed")) {
        System.setProperty("ampi.kernels", tier);
        Ampi.run(1, test::accept);
      }
    } finally {
      System.clearProperty("ampi.kernels");
    }
  }

  /** Returns all that {@code f} gave. */
  private static double[][] compare(Comm world, double[] x, VectorFunction f, VectorFunction twin) {
    Random random = new Random(x.length);
    double[] y = Derivatives.values(world, twin, x);
    List<double[]> all = new ArrayList<>(List.of(Derivatives.values(world, f, x)));
    assertClose("values", all.getFirst(), y);
    for (int lanes : new int[] {1, 3}) {
      double[][] directions = vectors(random, lanes, x.length);
      double[][] seeds = vectors(random, lanes, y.length);
      Map<String, Function<VectorFunction, Products>> modes = new TreeMap<>();
      modes.put("tangents", g -> Derivatives.pushforward(world, g, x, directions));
      modes.put("adjoints", g -> Derivatives.pullback(world, g, x, seeds));
      modes.put(
          "second order", g -> Derivatives.hessianTimes(world, misfit(g, seeds[0]), x, directions));
      modes.forEach(
          (name, mode) -> {
            Products products = mode.apply(f);
            assertClose(name, products, mode.apply(twin));
            all.add(products.get(lanes - 1));
          });
    }
    return all.toArray(new double[0][]);
  }

  /** Not linear in the output, so that the adjoints have tangents from the start. */
  private static Objective misfit(VectorFunction f, double[] data) {
    return (comm, x) -> {
      RealArray y = f.evaluate(comm, x).copy().reshape(data.length);
      Real sum = Real.ZERO;
      for (int i = 0; i < data.length; i++) {
        sum = sum.add(y.get(i).subtract(data[i]).pow(2));
      }
      return sum;
    };
  }

  private static double[][] vectors(Random random, int count, int length) {
    double[][] vectors = new double[count][];
    for (int k = 0; k < count; k++) {
      vectors[k] = random(random, length);
    }
    return vectors;
  }

  private static void assertClose(String what, Products actual, Products expected) {
    assertClose("values beside " + what, actual.values(), expected.values());
    for (int lane = 0; lane < expected.count(); lane++) {
      assertClose(
          what + " in lane " + lane + " of " + expected.count(),
          actual.get(lane),
          expected.get(lane));
    }
  }

  static void assertClose(String what, double[] actual, double[] expected) {
    assertThat(actual).as(what).hasSameSizeAs(expected);
    for (int i = 0; i < expected.length; i++) {
      assertThat(expected[i]).as("the twin's %s at %d", what, i).isFinite();
      assertThat(actual[i])
          .as("%s at %d", what, i)
          .isCloseTo(expected[i], within(1e-10 * (1 + Math.abs(expected[i]))));
    }
  }
}
