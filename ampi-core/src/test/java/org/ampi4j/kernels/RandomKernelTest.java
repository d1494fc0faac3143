package org.ampi4j.kernels;

import static org.ampi4j.kernels.Twins.assertAgree;
import static org.ampi4j.kernels.Twins.constant;

import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import org.ampi4j.Kernel;
import org.ampi4j.Range;
import org.ampi4j.Real;
import org.ampi4j.RealArray;

/**
 * Random stencils. A body is a tree of objects, which the compiler inlines and which can also be
 * evaluated in {@link Real}.
 */
class RandomKernelTest {
  private static final int HALO = 2;

  /** What bodies read, and the two arrays that they write. */
  private record Fields(RealArray a, RealArray b, RealArray put, RealArray added) {}

  private interface Term {
    double at(Fields f, int j, int i);

    Real get(Fields f, int j, int i);
  }

  private record Cell(boolean first, int down, int right) implements Term {
    @Override
    public double at(Fields f, int j, int i) {
      RealArray array = first ? f.a : f.b;
      return array.at(j + constant(down), i + constant(right));
    }

    @Override
    public Real get(Fields f, int j, int i) {
      return (first ? f.a : f.b).get(j + down, i + right);
    }
  }

  /** Cells that no vector reaches in a row: one for each row, one for all, the iteration's own. */
  private record Other(int kind, int right) implements Term {
    @Override
    public double at(Fields f, int j, int i) {
      return switch (kind) {
        case 0 -> f.a.at(j, 0);
        case 1 -> f.b.at(1, i + right);
        case 2 -> f.b.at(j, i / 2) + 0.1 * j;
        default -> f.put.at(j, i);
      };
    }

    @Override
    public Real get(Fields f, int j, int i) {
      return switch (kind) {
        case 0 -> f.a.get(j, 0);
        case 1 -> f.b.get(1, i + right);
        case 2 -> f.b.get(j, i / 2).add(0.1 * j);
        default -> f.put.get(j, i);
      };
    }
  }

  private record Operation(int kind, Term x, Term y, Term z) implements Term {
    @Override
    public double at(Fields f, int j, int i) {
      double a = x.at(f, j, i);
      return switch (kind) {
        case 0 -> a - y.at(f, j, i);
        case 1 -> a * y.at(f, j, i) + z.at(f, j, i);
        case 2 -> a > 0.1 ? y.at(f, j, i) : a * z.at(f, j, i);
        case 3 -> y.at(f, j, i) / (1 + a * a);
        case 4 -> a > 0.1 && y.at(f, j, i) < 0.3 ? Math.sqrt(a) : -a;
        case 5 -> Math.sin(a) + Math.abs(y.at(f, j, i) - 0.1);
        default -> Math.atan(a) * Math.max(a + 0.1, y.at(f, j, i));
      };
    }

    @Override
    public Real get(Fields f, int j, int i) {
      Real a = x.get(f, j, i);
      Real b = y.get(f, j, i);
      return switch (kind) {
        case 0 -> a.subtract(b);
        case 1 -> a.multiply(b).add(z.get(f, j, i));
        case 2 -> a.getReal() > 0.1 ? b : a.multiply(z.get(f, j, i));
        case 3 -> b.divide(a.multiply(a).add(1));
        case 4 -> a.getReal() > 0.1 && b.getReal() < 0.3 ? a.sqrt() : a.negate();
        case 5 -> a.sin().add(b.subtract(0.1).abs());
        default -> a.atan().multiply(a.add(0.1).max(b));
      };
    }
  }

  private static Term term(Random random, int depth) {
    if (depth > 0) {
      return new Operation(
          random.nextInt(7), term(random, depth - 1), term(random, depth - 1), term(random, 0));
    }
    return random.nextInt(5) == 0
        ? new Other(random.nextInt(4), random.nextInt(-HALO, HALO + 1))
        : new Cell(random.nextBoolean(), random.nextInt(-1, 2), random.nextInt(-HALO, HALO + 1));
  }

  private record Body(Term value, Term flux, boolean always, int reach) {
    double run(Fields f, int j, int i) {
      double v = value.at(f, j, i);
      double w = flux.at(f, j, i);
      if (always || w > 0) {
        f.put.put(j, i, v);
        f.added.add(j + 1, i + constant(reach), w);
      }
      f.added.add(j + 1, i, -w);
      f.added.add(j, i - 1, v);
      return v * w;
    }

    Real runInReals(Fields f, int j, int i) {
      Real v = value.get(f, j, i);
      Real w = flux.get(f, j, i);
      if (always || w.getReal() > 0) {
        f.put.set(j, i, v);
        f.added.set(j + 1, i + reach, f.added.get(j + 1, i + reach).add(w));
      }
      f.added.set(j + 1, i, f.added.get(j + 1, i).subtract(w));
      f.added.set(j, i - 1, f.added.get(j, i - 1).add(v));
      return v.multiply(w);
    }
  }

  @Property(tries = 50, seed = "1", shrinking = ShrinkingMode.OFF)
  void agreeWithReal(@ForAll("seeds") int seed) {
    Random random = new Random(seed);
    Body body =
        new Body(
            term(random, random.nextInt(4)),
            term(random, random.nextInt(3)),
            random.nextBoolean(),
            random.nextInt(-HALO, HALO + 1));
    int rows = 2 + random.nextInt(1, 4);
    int columns = 2 * HALO + random.nextInt(1, 26);
    Range interior = Range.of(1, rows - 1, HALO, columns - HALO);
    assertAgree(
        4 * rows * columns,
        seed,
        x -> {
          Fields f = fields(x.reshape(4, rows, columns));
          x.set(0, Kernel.sum(interior, (j, i) -> body.run(f, j, i)));
          return x;
        },
        x -> {
          Fields f = fields(x.reshape(4, rows, columns));
          Real[] sum = {Real.ZERO};
          StencilKernelTest.each(interior, (j, i) -> sum[0] = sum[0].add(body.runInReals(f, j, i)));
          x.set(0, sum[0]);
          return x;
        });
  }

  @Provide
  Arbitrary<Integer> seeds() {
    return Arbitraries.randomValue(Random::nextInt);
  }

  private static Fields fields(RealArray all) {
    return new Fields(all.row(0), all.row(1), all.row(2), all.row(3));
  }
}
