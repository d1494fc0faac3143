package org.ampi4j.kernels;

import static org.ampi4j.kernels.Twins.assertAgree;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.ampi4j.Derivatives;
import org.ampi4j.Kernel;
import org.ampi4j.Range;
import org.ampi4j.Real;
import org.ampi4j.RealArray;
import org.ampi4j.VectorFunction;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Kernels on structured grids against their twins in {@link Real}, in every mode. */
@PropertyDefaults(tries = 12)
class StencilKernelTest {
  /** Around the widths of vectors, and around the length at which a row is run in pieces. */
  @Provide
  Arbitrary<Integer> lengths() {
    return Arbitraries.of(1, 2, 3, 4, 5, 7, 8, 9, 15, 17, 33, 515);
  }

  @Property(seed = "1")
  void upwindStepsWithSwap(@ForAll("lengths") int n) {
    assertAgree(
        n + 3,
        n,
        x -> {
          Real rate = x.get(n + 2);
          RealArray u = x.slice(0, n + 2).copy();
          RealArray next = u.copy();
          for (int step = 0; step < 3; step++) {
            double dt = 0.1 * (step + 1);
            Kernel.forEach(
                Range.of(1, n + 1),
                i -> {
                  double c = u.at(i);
                  double slope = c >= 0 ? c - u.at(i - 1) : u.at(i + 1) - c;
                  next.put(i, c - dt * c * slope + rate.at() * Math.exp(-c));
                });
            u.swap(next);
          }
          return u;
        },
        x -> {
          Real rate = x.get(n + 2);
          RealArray u = x.slice(0, n + 2).copy();
          RealArray next = u.copy();
          for (int step = 0; step < 3; step++) {
            for (int i = 1; i <= n; i++) {
              Real c = u.get(i);
              Real slope = c.getReal() >= 0 ? c.subtract(u.get(i - 1)) : u.get(i + 1).subtract(c);
              next.set(
                  i,
                  c.subtract(c.multiply(slope).multiply(0.1 * (step + 1)))
                      .add(rate.multiply(c.negate().exp())));
            }
            u.swap(next);
          }
          return u;
        });
  }

  @Property(seed = "2")
  void updatesInPlaceOnViewsOfOneArray(@ForAll("lengths") int n) {
    assertAgree(
        2 * 4 * (n + 1),
        n,
        x -> {
          RealArray p = x.reshape(2, 4, n + 1).row(0);
          RealArray e = x.reshape(2, 4, n + 1).row(1);
          for (int step = 0; step < 2; step++) {
            Kernel.forEach(
                Range.of(0, 3, 0, n),
                (j, i) -> p.put(j, i, p.at(j, i) - e.at(j + 1, i) * (e.at(j, i + 1) - e.at(j, i))));
            Kernel.forEach(
                Range.of(1, 4, 1, n + 1),
                (j, i) -> e.put(j, i, e.at(j, i) * (p.at(j, i - 1) - p.at(j - 1, i))));
          }
          return x;
        },
        x -> {
          RealArray p = x.reshape(2, 4, n + 1).row(0);
          RealArray e = x.reshape(2, 4, n + 1).row(1);
          for (int step = 0; step < 2; step++) {
            each(
                Range.of(0, 3, 0, n),
                (j, i) ->
                    p.set(
                        j,
                        i,
                        p.get(j, i)
                            .subtract(
                                e.get(j + 1, i).multiply(e.get(j, i + 1).subtract(e.get(j, i))))));
            each(
                Range.of(1, 4, 1, n + 1),
                (j, i) ->
                    e.set(j, i, e.get(j, i).multiply(p.get(j, i - 1).subtract(p.get(j - 1, i)))));
          }
          return x;
        });
  }

  @Property(seed = "3")
  void exchangeOfOwnCells(@ForAll("lengths") int n) {
    assertAgree(
        2 * n,
        n,
        x -> {
          RealArray a = x.slice(0, n).copy();
          RealArray b = x.slice(n, 2 * n).copy();
          Kernel.forEach(
              a.indices(),
              i -> {
                double old = a.at(i);
                a.put(i, b.at(i));
                b.put(i, old * a.at(i));
                if (old > 0) {
                  a.put(i, a.at(i) * b.at(i));
                }
                b.add(i, old);
              });
          Kernel.forEach(a.indices(), i -> a.put(i, a.at(i) + b.at(i)));
          return a;
        },
        x -> {
          RealArray y = RealArray.zeros(n);
          for (int i = 0; i < n; i++) {
            Real old = x.get(i);
            Real a = x.get(n + i);
            Real b = old.multiply(a);
            y.set(i, (old.getReal() > 0 ? a.multiply(b) : a).add(b).add(old));
          }
          return y;
        });
  }

  @Property(seed = "4")
  void guardsKeepAccessesInsideTheArray(@ForAll("lengths") int n) {
    assertAgree(
        5 * n,
        n,
        x -> {
          RealArray u = x.reshape(5, n);
          RealArray y = RealArray.zeros(5, n);
          Kernel.forEach(
              u.indices(),
              (j, i) -> {
                double west = i > 0 ? u.at(j, i - 1) : 0.5;
                double north = j + 1 < u.extent(0) ? u.at(j + 1, i) : u.at(0, i);
                y.put(j, i, west * north + u.at(j, (i + 1) % n) * Math.sin(0.1 * i + j));
              });
          return y;
        },
        x -> {
          RealArray u = x.reshape(5, n);
          RealArray y = RealArray.zeros(5, n);
          each(
              u.indices(),
              (j, i) -> {
                Real west = i > 0 ? u.get(j, i - 1) : Real.of(0.5);
                y.set(
                    j,
                    i,
                    west.multiply(u.get((j + 1) % 5, i))
                        .add(u.get(j, (i + 1) % n).multiply(Math.sin(0.1 * i + j))));
              });
          return y;
        });
  }

  @Property(seed = "5")
  void anUntakenArmLeavesNoNaN(@ForAll("lengths") int n) {
    assertAgree(
        n,
        n,
        x -> {
          RealArray y = x.copy();
          Kernel.forEach(
              x.indices(),
              i -> {
                double r = x.at(i);
                if (r > 0 && r < 0.8) {
                  y.put(i, Math.sqrt(r) * Math.log(r));
                } else if (r < -0.5) {
                  y.put(i, 3);
                }
              });
          return y;
        },
        x -> {
          RealArray y = x.copy();
          for (int i = 0; i < n; i++) {
            Real r = x.get(i);
            if (r.getReal() > 0 && r.getReal() < 0.8) {
              y.set(i, r.sqrt().multiply(r.log()));
            } else if (r.getReal() < -0.5) {
              y.set(i, Real.of(3));
            }
          }
          return y;
        });
  }

  /** The partials are infinite in a cell whose results are dropped. */
  @Property(seed = "9")
  void fieldsThatShareTheirPartials(@ForAll("lengths") int n) {
    double[] speeds = Twins.random(new Random(n), n + 2);
    speeds[1] = Double.POSITIVE_INFINITY;
    assertAgree(
        3 * (n + 2),
        n,
        x -> {
          RealArray speed = RealArray.of(speeds);
          RealArray all = x.reshape(3, n + 2);
          RealArray next = all.copy();
          RealArray nextA = next.row(0);
          RealArray nextB = next.row(1).copy();
          RealArray nextC = next.row(2).copy();
          Kernel.forEach(
              Range.of(1, n + 1),
              i -> {
                nextA.put(i, carried(all, 0, i, speed.at(i)));
                nextB.put(i, carried(all, 1, i, speed.at(i)));
                nextC.put(i, carried(all, 2, i, speed.at(i)));
              });
          next.row(1).copyFrom(nextB);
          next.row(2).copyFrom(nextC);
          next.column(1).fill(0);
          return next;
        },
        x -> {
          RealArray all = x.reshape(3, n + 2);
          RealArray next = all.copy();
          each(
              Range.of(0, 3, 1, n + 1),
              (j, i) -> {
                Real c = all.get(j, i);
                Real west = all.get(j, i - 1);
                Real east = all.get(j, i + 1);
                Real slope = speeds[i] >= 0 ? c.subtract(west) : east.subtract(c);
                Real bend = west.add(east).subtract(c.multiply(2)).multiply(0.3 * speeds[i]);
                next.set(j, i, c.subtract(slope.subtract(bend).multiply(speeds[i])));
              });
          next.column(1).fill(0);
          return next;
        });
  }

  /**
   * What leaves one field enters the other, so their total does not depend on the flux. The fields
   * share many partials, which makes it cheaper to reverse each store by itself.
   */
  @ParameterizedTest
  @ValueSource(doubles = {0, 1e-40, 1e-20, 1})
  void adjointsThatCancelDoSoBeforeASteepSlope(double level) {
    VectorFunction f =
        (_, x) -> {
          RealArray gain = RealArray.of(0.5, 0.5);
          RealArray p = RealArray.zeros(2);
          RealArray q = RealArray.zeros(2);
          RealArray h = RealArray.of(x.get(0), x.get(0));
          Kernel.forEach(
              Range.of(0, 2),
              i -> {
                double flux = Math.sqrt(h.at(i));
                p.put(i, amplified(x.at(1 + i), gain.at(i)) - flux + 0.25 * h.at(i));
                q.put(i, amplified(x.at(3 + i), gain.at(i)) + flux);
              });
          return RealArray.of(p.get(1), q.get(1));
        };
    double[] x = {level, 1, 2, 4, 3};
    Twins.onEveryTier(
        world ->
            assertThat(Derivatives.pullback(world, f, x, new double[] {3, 3}).get(0)[0])
                .isEqualTo(0.75));
  }

  private static double amplified(double x, double gain) {
    return x * gain * gain * gain * gain * gain * gain * gain * gain * gain * gain * gain * gain;
  }

  private static double carried(RealArray f, int j, int i, double speed) {
    double c = f.at(j, i);
    double slope = speed >= 0 ? c - f.at(j, i - 1) : f.at(j, i + 1) - c;
    return c - speed * (slope - 0.3 * speed * (f.at(j, i - 1) + f.at(j, i + 1) - 2 * c));
  }

  @Property(seed = "6")
  void redBlackAndBoundariesInOneArray(@ForAll("lengths") int n) {
    assertAgree(
        3 * (2 * n + 1),
        n,
        x -> {
          RealArray u = x.reshape(3, 2 * n + 1);
          Kernel.forEach(
              Range.of(0, 3, 0, n),
              (j, i) -> u.put(j, 2 * i + 1, u.at(j, 2 * i) * u.at(j, 2 * i + 2)));
          Kernel.forEach(
              Range.of(1, 2, 1, 2 * n),
              (j, i) -> {
                if ((i + j) % 2 == 1) {
                  u.put(j, i, u.at(j, i - 1) * u.at(j, i + 1) + u.at(j - 1, i));
                }
              });
          Kernel.forEach(Range.of(0, 3), j -> u.put(j, 0, u.at(j, 1) * u.at(j, 0)));
          Kernel.forEach(Range.of(0, 3, 0, 1), (j, _) -> u.put(j, 2, u.at(j, 2) * u.at(j, 0)));
          return x;
        },
        x -> {
          RealArray u = x.reshape(3, 2 * n + 1);
          each(
              Range.of(0, 3, 0, n),
              (j, i) -> u.set(j, 2 * i + 1, u.get(j, 2 * i).multiply(u.get(j, 2 * i + 2))));
          for (int i = 2; i < 2 * n; i += 2) {
            u.set(1, i, u.get(1, i - 1).multiply(u.get(1, i + 1)).add(u.get(0, i)));
          }
          for (int j = 0; j < 3; j++) {
            u.set(j, 0, u.get(j, 1).multiply(u.get(j, 0)));
            u.set(j, 2, u.get(j, 2).multiply(u.get(j, 0)));
          }
          return x;
        });
  }

  @Property(seed = "7")
  void sumsTransposesAndColumns(@ForAll("lengths") int n) {
    assertAgree(
        3 * n,
        n,
        x -> {
          RealArray a = x.reshape(3, n);
          RealArray transpose = RealArray.zeros(n, 3);
          RealArray first = a.column(0);
          Real norm = Kernel.sum(a.indices(), (j, i) -> a.at(j, i) * a.at(j, i) * first.at(j));
          Kernel.forEach(
              a.indices(), (j, i) -> transpose.put(i, j, a.at(j, n - 1 - i) * Math.cos(norm.at())));
          RealArray last = transpose.column(2);
          Kernel.forEach(Range.of(0, 2, 0, n), (j, i) -> last.add(i, a.at(j, i) * a.at(j + 1, i)));
          return transpose;
        },
        x -> {
          RealArray a = x.reshape(3, n);
          RealArray transpose = RealArray.zeros(n, 3);
          Real[] norm = {Real.ZERO};
          each(
              a.indices(),
              (j, i) -> norm[0] = norm[0].add(a.get(j, i).pow(2).multiply(a.get(j, 0))));
          each(
              a.indices(),
              (j, i) -> transpose.set(i, j, a.get(j, n - 1 - i).multiply(norm[0].cos())));
          each(
              Range.of(0, 2, 0, n),
              (j, i) ->
                  transpose.set(
                      i, 2, transpose.get(i, 2).add(a.get(j, i).multiply(a.get(j + 1, i)))));
          return transpose;
        });
  }

  @Property(tries = 4, seed = "8")
  void twentySevenPoints(@ForAll @IntRange(min = 1, max = 19) int n) {
    assertAgree(
        3 * 4 * (n + 2),
        n,
        x -> {
          RealArray u = x.reshape(3, 4, n + 2);
          RealArray y = u.copy();
          Kernel.forEach(
              u.indices().shrink(1),
              (k, j, i) -> {
                double sum = 0;
                for (int c = -1; c <= 1; c++) {
                  for (int b = j - 1; b <= j + 1; b++) {
                    for (int a = -1; a <= 1; a++) {
                      sum += (a + 2 * c + 0.5) * u.at(k + c, b, i + a) * u.at(k, j, i);
                    }
                  }
                }
                y.put(k, j, i, sum);
              });
          return y;
        },
        x -> {
          RealArray u = x.reshape(3, 4, n + 2);
          RealArray y = u.copy();
          each(
              Range.of(1, 3, 1, n + 1),
              (j, i) -> {
                Real sum = Real.ZERO;
                for (int p = 0; p < 27; p++) {
                  int a = p % 3 - 1;
                  int c = p / 9 - 1;
                  sum =
                      sum.add(
                          u.get(1 + c, j + p / 3 % 3 - 1, i + a)
                              .multiply(u.get(1, j, i))
                              .multiply(a + 2 * c + 0.5));
                }
                y.set(1, j, i, sum);
              });
          return y;
        });
  }

  /** Runs a body as plain Java. */
  static void each(Range range, Kernel.Body2 body) {
    for (int j = range.from(0); j < range.to(0); j++) {
      for (int i = range.from(1); i < range.to(1); i++) {
        body.run(j, i);
      }
    }
  }
}
