package org.ampi4j.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.ampi4j.Ampi;
import org.ampi4j.Comm;
import org.ampi4j.Derivatives;
import org.ampi4j.Kernel;
import org.ampi4j.Objective;
import org.ampi4j.Real;
import org.ampi4j.RealArray;
import org.ampi4j.testing.Launch;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Large kernels in a JVM of their own, in which the JIT compiles them early. */
class UnboxedKernelTest {
  private static final int ROW = 19;

  /** A boxed vector takes more than this, so one in any loop would show. */
  private static final int BYTES_PER_ROW = 16;

  /** A stencil of 27 points, a body of over 200 operations, and the elementary functions. */
  private static Real solve(Comm comm, RealArray x) {
    RealArray u = x.reshape(3, x.length() / (3 * ROW), ROW);
    RealArray y = u.copy();
    Kernel.forEach(
        u.indices().shrink(1),
        (k, j, i) -> {
          double sum = 0;
          for (int p = 0; p < 27; p++) {
            sum += (p - 9.5) / 90 * u.at(k + p / 9 - 1, j + p / 3 % 3 - 1, i + p % 3 - 1);
          }
          y.put(k, j, i, sum * u.at(k, j, i));
        });
    return Kernel.sum(
        u.indices().shrink(1),
        (k, j, i) -> {
          double a = y.at(k, j, i - 1);
          double b = y.at(k, j, i);
          for (int round = 0; round < 21; round++) {
            double c = a > b ? a * b - 0.1 : 0.3 * a + 0.2;
            a = b;
            b = c / (1 + c * c) + a;
          }
          return Math.exp(-Math.abs(a)) * Math.log(1 + b * b);
        });
  }

  /** Fails unless vector code ends up allocating nothing for a row, with the interpreter's bits. */
  static final class Unboxed {
    private static final int ROWS = 800;
    private static final int GRADIENTS = 40;

    private Unboxed() {}

    public static void main(String[] args) {
      var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
      Objective f = UnboxedKernelTest::solve;
      double[] x = new Random(1).doubles(3 * ROWS * ROW, -1, 1).toArray();
      double[] half = Arrays.copyOf(x, x.length / 2);
      double[] interpreted = new double[x.length];
      double[] gradient = new double[x.length];
      double[] halfGradient = new double[half.length];
      System.setProperty("ampi.kernels", "interpreted");
      Ampi.run(1, world -> Derivatives.gradient(world, f, x, interpreted));
      System.setProperty("ampi.kernels", System.getProperty("tier"));
      Ampi.run(
          1,
          world -> {
            long growth = Long.MAX_VALUE;
            for (int k = 0; k < GRADIENTS && Math.abs(growth) >= BYTES_PER_ROW * ROWS / 2; k++) {
              long start = threads.getCurrentThreadAllocatedBytes();
              Derivatives.gradient(world, f, half, halfGradient);
              long middle = threads.getCurrentThreadAllocatedBytes();
              Derivatives.gradient(world, f, x, gradient);
              growth = threads.getCurrentThreadAllocatedBytes() - middle - (middle - start);
            }
            assertThat(Math.abs(growth)).isLessThan(BYTES_PER_ROW * ROWS / 2);
          });
      assertThat(gradient).isEqualTo(interpreted);
    }
  }

  @ParameterizedTest
  @CsvSource({"vector, 3", "vector, 2", "auto, 3", "auto, 2"})
  void compiledVectorsAreNotBoxed(String tier, int avx) {
    List<String> options =
        List.of(
            "-Dtier=" + tier,
            "-XX:+IgnoreUnrecognizedVMOptions",
            "-XX:UseAVX=" + avx,
            "-XX:TieredStopAtLevel=4",
            "-XX:-UseOnStackReplacement",
            "-XX:CompileCommand=BackgroundCompilation,*VectorStage*::run,false",
            "-XX:CompileCommand=CompileThresholdScaling,*VectorStage*::run,0.05");
    Launch.java(options, Unboxed.class).within(Duration.ofMinutes(5)).run().assertSucceeded();
  }
}
