package org.ampi4j.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.function.DoubleUnaryOperator;
import org.ampi4j.Ampi;
import org.ampi4j.Derivatives;
import org.ampi4j.Kernel;
import org.ampi4j.Objective;
import org.ampi4j.Range;
import org.ampi4j.Real;
import org.ampi4j.RealArray;
import org.junit.jupiter.api.Test;

/** What a kernel must not do ends in an error that says what and where. */
class RefusedKernelTest {
  private static final Range FOUR = Range.of(0, 4);
  private static final String HERE = "RefusedKernelTest.java:";

  private double total;

  private static void assertFails(Class<?> kind, String words, Kernel.Body1 body) {
    assertThatThrownBy(() -> Kernel.forEach(FOUR, body))
        .isInstanceOf(kind)
        .hasMessageContainingAll(words, HERE);
  }

  private static void assertRefused(String construct, Kernel.Body1 body) {
    assertFails(UnsupportedOperationException.class, construct, body);
  }

  private static double factorial(int n) {
    return n <= 1 ? 1 : n * factorial(n - 1);
  }

  @Test
  void whatCannotBeCompiledIsNamedWithItsLine() {
    Ampi.run(
        1,
        world -> {
          RealArray u = RealArray.zeros(4);
          RealArray[] several = {u, u.copy()};
          Real r = Real.of(2);
          double[] plain = new double[4];
          DoubleUnaryOperator opaque = a -> a;
          assertRefused("Real.getReal", i -> u.put(i, r.getReal()));
          assertRefused("RealArray.get", i -> u.put(i, u.get(i).at()));
          assertRefused("RealArray.toArray", i -> u.put(i, u.toArray()[i]));
          assertRefused("barrier", _ -> world.barrier());
          assertRefused("an element of a Java array", i -> plain[i] = u.at(i));
          assertRefused("the field total", i -> total += u.at(i));
          assertRefused("Math.random", i -> u.put(i, Math.random()));
          assertRefused(
              "Double.doubleToLongBits", i -> u.put(i, (int) Double.doubleToLongBits(u.at(i))));
          assertRefused("strings", i -> IO.println("cell " + i));
          assertRefused("recursion", i -> u.put(i, factorial(i)));
          assertRefused("not Serializable", i -> u.put(i, opaque.applyAsDouble(i)));
          assertRefused("depends on a loop index", i -> several[i % 2].put(i, 1));
          assertThat(u.toArray()).containsOnly(0);
        });
  }

  @Test
  void iterationsThatDependOnEachOtherAreFoundByStorageBeforeAnyWrite() {
    Ampi.run(
        1,
        _ -> {
          RealArray u = RealArray.of(1, 2, 3, 4, 5);
          RealArray tail = u.slice(1, 5);
          int[] twice = {0, 1, 1, 2};
          Class<?> kind = IllegalArgumentException.class;
          assertFails(kind, "depend on each other", i -> u.put(i + 1, u.at(i)));
          assertFails(kind, "depend on each other", i -> u.put(0, i));
          assertFails(kind, "depend on each other", i -> u.put(twice[i], i));
          assertFails(kind, "depend on each other", i -> u.add(twice[i], u.at(i)));
          // One body, judged anew on each call.
          for (RealArray target : new RealArray[] {tail.copy(), tail}) {
            Kernel.Body1 shift = i -> target.put(i, u.at(i));
            if (target.equals(tail)) {
              assertFails(kind, "depend on each other", shift);
            } else {
              Kernel.forEach(FOUR, shift);
              assertThat(target.toArray()).containsExactly(1, 2, 3, 4);
            }
          }
          assertThat(u.toArray()).containsExactly(1, 2, 3, 4, 5);
        });
  }

  @Test
  void aBodyThrowsWhatJavaWould() {
    Twins.onEveryTier(
        _ -> {
          RealArray u = RealArray.of(1, 2, 3, 4);
          RealArray y = RealArray.zeros(4);
          int[] cells = {0, 1, -1, 2};
          Class<?> outside = IndexOutOfBoundsException.class;
          assertFails(outside, "index 4", i -> y.put(i, u.at(i + 1)));
          assertFails(outside, "index 4", i -> y.put(i, u.at(i) > 3 ? u.at(i + 1) : 0));
          assertFails(outside, "index -1", i -> y.add(cells[i], 1));
          assertFails(outside, "index 4", i -> y.put(i, cells[i + 1]));
          assertFails(ArithmeticException.class, "by zero", i -> y.put(i, 1 % cells[i]));
          assertFails(IllegalArgumentException.class, "2 indices", i -> y.put(i, u.at(0, i)));
          assertFails(
              IllegalStateException.class,
              "throws",
              i -> {
                if (u.at(i) == 3) {
                  throw new IllegalStateException("three");
                }
              });
        });
  }

  @Test
  void bareDoublesExistOnlyInABody() {
    Ampi.run(
        1,
        _ -> {
          RealArray u = RealArray.zeros(4);
          Kernel.Body1 body = i -> u.put(i, u.at(i));
          assertThatThrownBy(() -> body.run(0)).hasMessageContaining("only in the body");
          assertThatThrownBy(() -> Kernel.forEach(Range.of(0, 1, 0, 1), body))
              .hasMessageContaining("2 dimensions");
          u.release();
          assertThatThrownBy(() -> Kernel.forEach(FOUR, body)).hasMessageContaining("released");
        });
  }

  @Test
  void halfAKernelGivesNoDerivative() {
    int[] cells = {0, 1, 9, 2};
    Objective f =
        (_, x) -> {
          RealArray y = RealArray.zeros(4);
          assertThatThrownBy(() -> Kernel.forEach(FOUR, i -> y.put(i, x.at(cells[i]))))
              .isInstanceOf(IndexOutOfBoundsException.class);
          return y.get(0);
        };
    double[] x = {1, 2, 3, 4};
    Ampi.run(
        1,
        world -> {
          assertThat(Derivatives.tangent(world, f, x, x).derivative()).isNaN();
          assertThatThrownBy(() -> Derivatives.gradient(world, f, x))
              .hasMessageContaining("failed half-way");
        });
  }
}
