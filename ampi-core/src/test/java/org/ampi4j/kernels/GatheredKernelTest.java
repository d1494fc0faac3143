package org.ampi4j.kernels;

import static org.ampi4j.kernels.StencilKernelTest.each;
import static org.ampi4j.kernels.Twins.assertAgree;
import static org.ampi4j.kernels.Twins.constant;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import org.ampi4j.Derivatives;
import org.ampi4j.Kernel;
import org.ampi4j.Objective;
import org.ampi4j.Range;
import org.ampi4j.Real;
import org.ampi4j.RealArray;
import org.ampi4j.VectorFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Random stencils from some arrays to others, with terms so cheap that an adjoint computes its
 * neighbours' again. Some cells have an infinite slope, and an adjoint of zero.
 */
class GatheredKernelTest {
  private static final int HALO = 4;
  private static final int[] LENGTHS = {1, 2, 3, 4, 5, 6, 7, 9, 13, 19, 20, 22, 25, 270, 1031};

  private record Fields(RealArray a, RealArray b, RealArray depth, RealArray y, RealArray z) {
    /** The depth is 0 in a fifth of the cells. */
    static Fields of(RealArray x, int rows) {
      RealArray all = x.reshape(4, rows, x.length() / (4 * rows));
      RealArray depth = all.row(1).copy();
      each(
          depth.indices(),
          (j, i) ->
              depth.set(
                  j, i, depth.get(j, i).getReal() > -0.6 ? depth.get(j, i).add(1) : Real.ZERO));
      return new Fields(
          all.row(0).copy(), all.row(1).copy(), depth, all.row(2).copy(), all.row(3).copy());
    }

    /** The results, without those of dry cells. */
    RealArray wet(RealArray x) {
      RealArray all = x.reshape(4, y.extent(0), y.extent(1));
      each(
          y.indices(),
          (j, i) -> {
            boolean dry = depth.get(j, i).getReal() == 0;
            all.set(2, j, i, dry ? Real.ZERO : y.get(j, i));
            all.set(3, j, i, dry ? Real.ZERO : z.get(j, i));
          });
      return x;
    }
  }

  private record Term(int kind, int down, int right) {
    static Term random(Random random, int reach) {
      return new Term(random.nextInt(5), random.nextInt(8) / 7, random.nextInt(-reach, reach + 1));
    }

    double at(RealArray f, Fields s, int j, int i) {
      double near = f.at(j + constant(down), i + constant(right));
      return switch (kind) {
        case 0 -> 0.3 * near;
        case 1 -> s.b.at(j, i) * (near - f.at(j, i));
        case 2 -> s.b.at(j, i) > 0 ? s.b.at(j, i) * near : f.at(j, i);
        case 3 -> Math.sqrt(s.depth.at(j, i)) * near;
        default -> (f.at(j, i) - near) / s.depth.at(j, i);
      };
    }

    Real get(RealArray f, Fields s, int j, int i) {
      Real near = f.get(j + down, i + right);
      return switch (kind) {
        case 0 -> near.multiply(0.3);
        case 1 -> s.b.get(j, i).multiply(near.subtract(f.get(j, i)));
        case 2 -> s.b.get(j, i).getReal() > 0 ? s.b.get(j, i).multiply(near) : f.get(j, i);
        case 3 -> s.depth.get(j, i).sqrt().multiply(near);
        default -> f.get(j, i).subtract(near).divide(s.depth.get(j, i));
      };
    }
  }

  private enum Write {
    PUT,
    PUT_SOMETIMES,
    ADD,
    UPDATE
  }

  private record Body(Term first, Term second, Term third, Write write, boolean both) {
    double at(RealArray f, Fields s, int j, int i) {
      return first.at(f, s, j, i) + second.at(f, s, j, i) - third.at(f, s, j, i);
    }

    Real get(RealArray f, Fields s, int j, int i) {
      return first.get(f, s, j, i).add(second.get(f, s, j, i)).subtract(third.get(f, s, j, i));
    }

    void run(Fields s, int j, int i) {
      double value = at(s.a, s, j, i);
      if (write == Write.ADD) {
        s.y.add(j, i, value);
      } else if (write == Write.UPDATE) {
        s.y.put(j, i, s.y.at(j, i) * s.b.at(j, i) + value);
      } else if (write == Write.PUT || s.a.at(j, i) > 0) {
        s.y.put(j, i, value);
      }
      if (both) {
        s.z.put(j, i, at(s.b, s, j, i));
      }
    }

    void runInReals(Fields s, int j, int i) {
      Real value = get(s.a, s, j, i);
      if (write == Write.ADD) {
        s.y.set(j, i, s.y.get(j, i).add(value));
      } else if (write == Write.UPDATE) {
        s.y.set(j, i, s.y.get(j, i).multiply(s.b.get(j, i)).add(value));
      } else if (write == Write.PUT || s.a.get(j, i).getReal() > 0) {
        s.y.set(j, i, value);
      }
      if (both) {
        s.z.set(j, i, get(s.b, s, j, i));
      }
    }
  }

  @Property(tries = 40, seed = "1", shrinking = ShrinkingMode.OFF)
  void agreeWithReal(@ForAll("seeds") int seed) {
    check(seed);
  }

  @Provide
  Arbitrary<Integer> seeds() {
    return Arbitraries.randomValue(Random::nextInt);
  }

  static void check(int seed) {
    Random random = new Random(seed);
    int reach = random.nextInt(1, HALO + 1);
    Body body =
        new Body(
            Term.random(random, reach),
            Term.random(random, reach),
            Term.random(random, reach),
            List.of(Write.values()).get(random.nextInt(Write.values().length)),
            random.nextBoolean());
    int rows = random.nextInt(2, 4);
    int columns = 2 * HALO + LENGTHS[random.nextInt(LENGTHS.length)];
    Range interior = Range.of(0, rows - 1, HALO, columns - HALO);
    assertAgree(
        4 * rows * columns,
        seed,
        x -> {
          Fields fields = Fields.of(x, rows);
          Kernel.forEach(interior, (j, i) -> body.run(fields, j, i));
          return fields.wet(x);
        },
        x -> {
          Fields fields = Fields.of(x, rows);
          each(interior, (j, i) -> body.runInReals(fields, j, i));
          return fields.wet(x);
        });
  }

  /** The only infinite partial is by a cell of another row, and no other partial holds it. */
  @Test
  void aZeroAdjointMeetsAnInfiniteCoefficient() {
    int n = 40;
    int steep = 21;
    Random random = new Random(1);
    double[] x = Twins.random(random, 2 * n);
    double[] weights = Twins.random(random, n);
    double[] seed = Twins.random(random, n);
    seed[steep] = 0;
    double[] expected = new double[2 * n];
    Arrays.setAll(expected, k -> seed[k % n] * (k < n ? 2 * x[k] : weights[k - n]));
    weights[steep] = Double.POSITIVE_INFINITY;
    Twins.onEveryTier(
        world -> {
          RealArray weight = RealArray.of(weights);
          VectorFunction f =
              (_, in) -> {
                RealArray a = in.reshape(2, n);
                RealArray y = RealArray.zeros(n);
                Kernel.forEach(
                    y.indices(),
                    i -> y.put(i, weight.at(i) * a.at(1, i) + a.at(0, i) * a.at(0, i)));
                return y;
              };
          Twins.assertClose("adjoints", Derivatives.pullback(world, f, x, seed).get(0), expected);
        });
  }

  /** Diffusion conserves the total, whose slope by a dry cell is so that of any other. */
  @ParameterizedTest
  @ValueSource(doubles = {0, 1e-40, 1e-20})
  void conservedAdjointsCancelBeforeTheSteepSlopeOfAnEarlierKernel(double level) {
    int n = 40;
    double rate = 0.1;
    Objective total =
        (comm, h) -> {
          RealArray s = RealArray.zeros(n);
          RealArray next = RealArray.zeros(n);
          Kernel.forEach(s.indices(), i -> s.put(i, Math.sqrt(h.at(i))));
          Kernel.forEach(
              s.indices().shrink(1),
              i -> next.put(i, h.at(i) + rate * (s.at(i - 1) - 2 * s.at(i) + s.at(i + 1))));
          return comm.sum(next).multiply(0.3);
        };
    double[] x = new Random(1).doubles(n, 1, 2).toArray();
    x[n / 2] = level;
    Twins.onEveryTier(
        world -> assertThat(Derivatives.gradient(world, total, x).toArray()[n / 2]).isEqualTo(0.3));
  }

  /** With a guard, 0 times -1 is 0, and without it is -0. That shows in a cell that holds -0. */
  @Test
  void tiersTurnToTheirGuardsAtTheSameCell() {
    int n = 64;
    double[] weights = new double[n];
    Arrays.setAll(weights, i -> i == 40 ? Double.POSITIVE_INFINITY : -1);
    double[] x = Twins.random(new Random(1), n);
    double[] seed = new double[n];
    seed[n - 1] = 1;
    List<double[]> gradients = new ArrayList<>();
    Twins.onEveryTier(
        world -> {
          RealArray weight = RealArray.of(weights);
          VectorFunction f =
              (_, a) -> {
                RealArray y = RealArray.zeros(n);
                Kernel.forEach(y.indices(), i -> y.put(i, weight.at(i) * a.at(i)));
                Kernel.forEach(Range.of(0, n / 2), i -> a.put(2 * i, -a.at(2 * i)));
                a.set(n - 1, y.get(n - 1));
                return a;
              };
          gradients.add(Derivatives.pullback(world, f, x, seed).get(0));
        });
    assertThat(gradients.stream().map(Arrays::toString))
        .containsOnly(Arrays.toString(gradients.getFirst()));
  }
}
