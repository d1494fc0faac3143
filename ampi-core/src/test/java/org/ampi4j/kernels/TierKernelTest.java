package org.ampi4j.kernels;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.ampi4j.Ampi;
import org.ampi4j.Kernel;
import org.ampi4j.Range;
import org.ampi4j.Real;
import org.ampi4j.RealArray;
import org.ampi4j.kernels.FunctionKernelTest.Function;
import org.ampi4j.testing.Launch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is particular to the ways in which a stage runs. */
class TierKernelTest {
  private static final double[] SIZES = {
    0, Double.MIN_VALUE, 1 / 3.0, 1, 7, Double.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NaN
  };

  /** More than the processor has registers, for numbers or for addresses. */
  private static final int CROWD = 32;

  @Test
  void exactOperationsGiveTheBitsOfJava() {
    List<Function> functions =
        List.of(
            Math::min,
            Math::max,
            (a, b) -> -a + Math.abs(b),
            (a, b) -> -a / b,
            (a, b) -> Math.sqrt(a) - b,
            (a, b) -> Math.fma(a, b, a),
            (a, b) -> Math.fma(a, a, b) * a,
            (a, b) -> a < b ? a : 0,
            (a, b) -> a <= b ? 0 : b,
            (a, b) -> a == b ? -0.0 : a,
            (a, b) -> a != b && !(a > 1) ? a : b,
            (a, b) -> (a >= 0) == (b >= 0) || a > 2 ? 1 : 2);
    int n = 2 * SIZES.length;
    double[] a = new double[n * n];
    double[] b = new double[n * n];
    Arrays.setAll(a, i -> SIZES[i % n / 2] * (i % 2 == 0 ? 1 : -1));
    Arrays.setAll(b, i -> a[i / n]);
    Twins.onEveryTier(
        _ -> {
          RealArray x = RealArray.of(a);
          RealArray y = RealArray.of(b);
          RealArray z = RealArray.zeros(a.length);
          for (Function f : functions) {
            Kernel.forEach(z.indices(), i -> z.put(i, f.of(x.at(i), y.at(i))));
            double[] expected = new double[a.length];
            Arrays.setAll(expected, i -> f.of(a[i], b[i]));
            assertThat(z.toArray()).as("function %d", functions.indexOf(f)).isEqualTo(expected);
          }
        });
  }

  @Test
  void everyNaNCountsAsPositive() {
    Twins.onEveryTier(
        _ -> {
          RealArray x = RealArray.of(Double.NaN, Math.copySign(Double.NaN, -1), -2);
          RealArray y = RealArray.zeros(x.length());
          Kernel.forEach(
              x.indices(),
              i ->
                  y.put(
                      i,
                      Math.copySign(1, Math.max(x.at(i), 1))
                          + Math.copySign(10, Math.min(x.at(i), -1))));
          assertThat(y.toArray()).containsExactly(11, 11, -9);
        });
  }

  /** Each array is read, and then overwritten while its old value is still needed. */
  @ParameterizedTest
  @ValueSource(ints = {1, 6, 43})
  void manyArraysAndNumbersAtOnce(int n) {
    Twins.assertAgree(
        CROWD * n,
        n,
        x -> {
          RealArray[] rows = new RealArray[CROWD];
          Arrays.setAll(rows, k -> x.slice(k * n, (k + 1) * n).copy());
          Kernel.forEach(
              Range.of(0, n),
              i -> {
                double[] old = new double[CROWD];
                for (int k = 0; k < CROWD; k++) {
                  old[k] = rows[k].at(i);
                }
                for (int k = 0; k < CROWD; k++) {
                  rows[k].put(i, k % 3 == 0 ? old[k + 1] : old[k - 1] * old[CROWD - 1 - k]);
                }
              });
          for (int k = 0; k < CROWD; k++) {
            x.slice(k * n, (k + 1) * n).copyFrom(rows[k]);
          }
          return x;
        },
        x -> {
          RealArray old = x.copy().reshape(CROWD, n);
          for (int cell = 0; cell < x.length(); cell++) {
            int k = cell / n;
            int i = cell % n;
            Real other = old.get(CROWD - 1 - k, i);
            x.set(cell, k % 3 == 0 ? old.get(k + 1, i) : old.get(k - 1, i).multiply(other));
          }
          return x;
        });
  }

  /** Twelve conditions are each needed early and late, and there are seven registers for masks. */
  @Test
  void manyConditionsAtOnce() {
    int n = 29;
    Twins.assertAgree(
        n + 1,
        1,
        x -> {
          RealArray y = RealArray.zeros(n);
          Kernel.forEach(
              y.indices(),
              i -> {
                double a = x.at(i);
                double b = x.at(i + 1);
                double sum = a;
                for (int k = 0; k < 24; k++) {
                  sum = a > (k % 12 - 6) * 0.15 ? sum * b : sum + a;
                }
                y.put(i, sum);
              });
          return y;
        },
        x -> {
          RealArray y = RealArray.zeros(n);
          for (int i = 0; i < n; i++) {
            Real a = x.get(i);
            Real sum = a;
            for (int k = 0; k < 24; k++) {
              sum = a.getReal() > (k % 12 - 6) * 0.15 ? sum.multiply(x.get(i + 1)) : sum.add(a);
            }
            y.set(i, sum);
          }
          return y;
        });
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, architectures = "amd64")
  void machineCodeIsUsedWhereTheProcessorHasIt() throws IOException {
    List<String> words = List.of(Files.readString(Path.of("/proc/cpuinfo")).split("\\s+", -1));
    assertThat(Ampi.describe().contains("as AVX"))
        .isEqualTo(words.containsAll(List.of("avx2", "fma")));
  }

  /** Runs a kernel until its warm-up has come and gone. */
  static final class Warmed {
    private Warmed() {}

    private static boolean isWarmingUp() {
      return Thread.getAllStackTraces().keySet().stream()
          .anyMatch(thread -> thread.getName().equals("ampi-kernel-warm-up"));
    }

    public static void main(String[] args) {
      double[] x = Twins.random(new Random(1), 100_003);
      double[] expected = Arrays.stream(x).map(a -> a * a - a).toArray();
      Ampi.run(
          1,
          _ -> {
            RealArray in = RealArray.of(x);
            RealArray out = RealArray.zeros(x.length);
            for (boolean awaited : new boolean[] {true, false}) {
              for (boolean reached = false; !reached; ) {
                reached = isWarmingUp() == awaited;
                out.fill(0);
                Kernel.forEach(in.indices(), i -> out.put(i, in.at(i) * in.at(i) - in.at(i)));
                assertThat(out.toArray()).isEqualTo(expected);
              }
            }
          });
    }
  }

  @Test
  void aHotStageMovesFromTheInterpreterToTheJit() {
    List<String> options = List.of("-XX:TieredStopAtLevel=4", "-Dampi.kernels=jit");
    Launch.java(options, Warmed.class).run().assertSucceeded();
  }
}
