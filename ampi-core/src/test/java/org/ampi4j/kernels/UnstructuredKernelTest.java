package org.ampi4j.kernels;

import static org.ampi4j.kernels.Twins.assertAgree;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.constraints.IntRange;
import org.ampi4j.Ampi;
import org.ampi4j.Kernel;
import org.ampi4j.Range;
import org.ampi4j.Real;
import org.ampi4j.RealArray;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Kernels with index lists and inner loops against their twins in {@link Real}, in every mode. */
@PropertyDefaults(tries = 6)
class UnstructuredKernelTest {
  /** A square matrix's pattern, with empty rows, long rows and repeated columns. */
  private static final class Pattern {
    final int[] starts;
    final int[] columns;

    Pattern(int n) {
      Random random = new Random(n);
      starts = new int[n + 1];
      for (int row = 0; row < n; row++) {
        starts[row + 1] = starts[row] + (row == 2 ? 40 : random.nextInt(5));
      }
      columns = random.ints(starts[n], 0, n).toArray();
    }
  }

  private static int[] permutation(int n) {
    List<Integer> order = IntStream.range(0, n).boxed().collect(Collectors.toList());
    Collections.shuffle(order, new Random(n));
    return order.stream().mapToInt(k -> k).toArray();
  }

  private static void add(RealArray array, int i, Real term) {
    array.set(i, array.get(i).add(term));
  }

  @Property(seed = "1")
  void compressedRowsAndTheirTranspose(@ForAll @IntRange(min = 1, max = 40) int n) {
    Pattern m = new Pattern(n);
    int entries = m.columns.length;
    assertAgree(
        n + entries,
        n,
        x -> {
          RealArray a = x.slice(n, n + entries);
          RealArray y = RealArray.zeros(n);
          RealArray z = RealArray.zeros(n);
          Kernel.forEach(
              y.indices(),
              row -> {
                double sum = 0;
                for (int k = m.starts[row]; k < m.starts[row + 1]; k++) {
                  sum += a.at(k) * x.at(m.columns[k]);
                }
                y.put(row, sum);
              });
          Kernel.forEach(
              y.indices(),
              row -> {
                for (int k = m.starts[row]; k < m.starts[row + 1]; k++) {
                  z.add(m.columns[k], a.at(k) * y.at(row));
                }
              });
          return z;
        },
        x -> {
          RealArray z = RealArray.zeros(n);
          for (int row = 0; row < n; row++) {
            Real sum = Real.ZERO;
            for (int k = m.starts[row]; k < m.starts[row + 1]; k++) {
              sum = sum.add(x.get(n + k).multiply(x.get(m.columns[k])));
            }
            for (int k = m.starts[row]; k < m.starts[row + 1]; k++) {
              add(z, m.columns[k], x.get(n + k).multiply(sum));
            }
          }
          return z;
        });
  }

  @Property(seed = "2")
  void fluxesAcrossFaces(@ForAll @IntRange(min = 1, max = 40) int n) {
    Random random = new Random(n);
    int[][] faces = new int[2 * n][];
    Arrays.setAll(faces, _ -> new int[] {random.nextInt(n), random.nextInt(-1, n)});
    double[] areas = Twins.random(random, faces.length);
    assertAgree(
        n,
        n,
        x -> {
          RealArray y = x.copy();
          Kernel.forEach(
              Range.of(0, faces.length),
              face -> {
                int left = faces[face][0];
                int right = faces[face][1];
                double outside = right < 0 ? 1 : x.at(right);
                double flux = areas[face] * Math.exp(x.at(left)) * (outside - x.at(left));
                y.add(left, flux);
                if (right >= 0) {
                  y.add(right, -flux);
                }
              });
          return y;
        },
        x -> {
          RealArray y = x.copy();
          for (int face = 0; face < faces.length; face++) {
            Real inside = x.get(faces[face][0]);
            Real outside = faces[face][1] < 0 ? Real.ONE : x.get(faces[face][1]);
            Real flux = inside.exp().multiply(outside.subtract(inside)).multiply(areas[face]);
            add(y, faces[face][0], flux);
            if (faces[face][1] >= 0) {
              add(y, faces[face][1], flux.negate());
            }
          }
          return y;
        });
  }

  @Property(seed = "3")
  void putsThroughAPermutationAndASelection(@ForAll @IntRange(min = 1, max = 40) int n) {
    int[] order = permutation(n);
    assertAgree(
        2 * n,
        n,
        x -> {
          RealArray shuffled = x.slice(n, 2 * n).select(order);
          RealArray head = x.slice(0, n);
          Kernel.forEach(head.indices(), i -> shuffled.put(i, shuffled.at(i) * head.at(i)));
          Kernel.forEach(head.indices(), i -> head.put(order[i], Math.sin(shuffled.at(i))));
          return x;
        },
        x -> {
          for (int i = 0; i < n; i++) {
            x.set(n + order[i], x.get(n + order[i]).multiply(x.get(i)));
          }
          for (int i = 0; i < n; i++) {
            x.set(order[i], x.get(n + order[i]).sin());
          }
          return x;
        });
  }

  @Property(seed = "4")
  void recurrencesAndEarlyExits(@ForAll @IntRange(min = 1, max = 20) int n) {
    Pattern m = new Pattern(n);
    assertAgree(
        n,
        n,
        x -> {
          RealArray y = RealArray.zeros(n);
          Kernel.forEach(
              y.indices(),
              row -> {
                double state = x.at(row);
                double greatest = -2;
                for (int k = m.starts[row + 1] - 1; k >= m.starts[row]; k--) {
                  double v = x.at(m.columns[k]);
                  if (v > 0.9) {
                    break;
                  } else if (v < -0.7) {
                    continue;
                  }
                  greatest = Math.max(greatest, v);
                  state = Math.sin(state * v + x.at(row));
                }
                y.put(row, state * greatest);
              });
          return y;
        },
        x -> {
          RealArray y = RealArray.zeros(n);
          for (int row = 0; row < n; row++) {
            Real state = x.get(row);
            Real greatest = Real.of(-2);
            for (int k = m.starts[row + 1] - 1; k >= m.starts[row]; k--) {
              Real v = x.get(m.columns[k]);
              if (v.getReal() > 0.9) {
                break;
              } else if (v.getReal() >= -0.7) {
                greatest = greatest.max(v);
                state = state.multiply(v).add(x.get(row)).sin();
              }
            }
            y.set(row, state.multiply(greatest));
          }
          return y;
        });
  }

  private static double root(double a) {
    double r = 1;
    while (Math.abs(r * r - a) > 1e-14) {
      r = (r + a / r) / 2;
    }
    return r;
  }

  @Property(seed = "5")
  void nestedLoopsAndAnIterationThatStopsByItself(@ForAll @IntRange(min = 1, max = 12) int n) {
    Pattern m = new Pattern(n);
    assertAgree(
        n,
        n,
        x ->
            RealArray.of(
                Kernel.sum(
                    x.indices(),
                    row -> {
                      double sum = 0;
                      for (int k = m.starts[row]; k < m.starts[row + 1]; k++) {
                        int other = m.columns[k];
                        double product = root(2.5 + x.at(other));
                        for (int l = m.starts[other]; l < m.starts[other + 1]; l += 2) {
                          product *= Math.cos(x.at(m.columns[l]));
                        }
                        sum += product;
                      }
                      return sum * x.at(row);
                    })),
        x -> {
          Real total = Real.ZERO;
          for (int row = 0; row < n; row++) {
            for (int k = m.starts[row]; k < m.starts[row + 1]; k++) {
              int other = m.columns[k];
              Real product = x.get(other).add(2.5).sqrt();
              for (int l = m.starts[other]; l < m.starts[other + 1]; l += 2) {
                product = product.multiply(x.get(m.columns[l]).cos());
              }
              total = total.add(product.multiply(x.get(row)));
            }
          }
          return RealArray.of(total);
        });
  }

  @Property(seed = "6")
  void denseProductWithALoopOfAnyLength(@ForAll @IntRange(min = 1, max = 40) int n) {
    assertAgree(
        4 * n,
        n,
        x -> {
          RealArray a = x.reshape(4, n);
          RealArray gram = RealArray.zeros(4, 4);
          Kernel.forEach(
              gram.indices(),
              (j, i) -> {
                for (int k = 0; k < n; k++) {
                  gram.add(j, i, a.at(j, k) * a.at(i, k));
                }
              });
          return gram;
        },
        x -> {
          RealArray gram = RealArray.zeros(16);
          for (int p = 0; p < 16 * n; p++) {
            int cell = p / n;
            add(gram, cell, x.get(cell / 4 * n + p % n).multiply(x.get(cell % 4 * n + p % n)));
          }
          return gram;
        });
  }

  @Property(seed = "7")
  void anIndexComputedFromAValue(@ForAll @IntRange(min = 1, max = 40) int n) {
    assertAgree(
        n + 6,
        n,
        x -> {
          RealArray table = x.slice(n, n + 6);
          RealArray density = RealArray.zeros(6);
          Kernel.forEach(
              Range.of(0, n),
              particle -> {
                double place = 2.5 * (x.at(particle) + 1);
                int cell = (int) place;
                density.add(cell, (cell + 1 - place) * table.at(cell));
                density.add(cell + 1, (place - cell) * table.at(cell + 1));
              });
          return density;
        },
        x -> {
          RealArray density = RealArray.zeros(6);
          for (int particle = 0; particle < n; particle++) {
            Real place = x.get(particle).add(1).multiply(2.5);
            int cell = (int) place.getReal();
            add(density, cell, place.negate().add(cell + 1).multiply(x.get(n + cell)));
            add(density, cell + 1, place.subtract(cell).multiply(x.get(n + cell + 1)));
          }
          return density;
        });
  }

  @Property(seed = "8")
  void javaArraysMayChangeBeforeTheReverseSweep(@ForAll @IntRange(min = 2, max = 40) int n) {
    assertAgree(
        n,
        n,
        x -> {
          int[] from = new int[n];
          double[][] weights = new double[1][n];
          RealArray u = x.copy();
          RealArray next = x.copy();
          for (int step = 1; step <= 3; step++) {
            int shift = step;
            Arrays.setAll(from, i -> (i + shift) % n);
            Arrays.setAll(weights[0], i -> Math.cos(i * shift));
            Kernel.forEach(u.indices(), i -> next.put(i, weights[0][i] * u.at(from[i]) * x.at(i)));
            u.swap(next);
          }
          Arrays.fill(from, -1);
          Arrays.fill(weights[0], Double.NaN);
          return u;
        },
        x -> {
          RealArray u = x.copy();
          for (int step = 1; step <= 3; step++) {
            RealArray old = u.copy();
            for (int i = 0; i < n; i++) {
              u.set(i, old.get((i + step) % n).multiply(x.get(i)).multiply(Math.cos(i * step)));
            }
          }
          return u;
        });
  }

  /** Of 0 to 10 trips, at both ends of the integers, and with an end far before the start. */
  @Property(seed = "9")
  void innerLoopsOfAnyBounds(@ForAll @IntRange(min = 21, max = 30) int n) {
    int[] origins = {Integer.MIN_VALUE, -3, 5, Integer.MAX_VALUE - 10};
    int[] from = IntStream.range(0, 48).map(i -> origins[i % 4]).toArray();
    int[] to =
        IntStream.range(0, 48).map(i -> i < 44 ? from[i] + i / 4 : Integer.MIN_VALUE).toArray();
    assertAgree(
        n,
        from.length,
        x -> {
          RealArray y = RealArray.zeros(from.length);
          Kernel.forEach(
              y.indices(),
              i -> {
                for (int k = from[i], even = 2; k < to[i]; k++, even += 2) {
                  y.add(i, x.at(k - from[i]) * x.at(even));
                }
              });
          Kernel.forEach(
              y.indices(),
              i -> {
                double horner = 1;
                for (int k = from[i]; k < to[i]; k++) {
                  horner = horner * x.at(k & 7) + 1;
                }
                y.add(i, horner);
              });
          return y;
        },
        x -> {
          RealArray y = RealArray.zeros(from.length);
          for (int i = 0; i < from.length; i++) {
            Real horner = Real.of(1);
            for (int k = from[i]; k < to[i]; k++) {
              add(y, i, x.get(k - from[i]).multiply(x.get(2 + 2 * (k - from[i]))));
              horner = horner.multiply(x.get(k & 7)).add(1);
            }
            add(y, i, horner);
          }
          return y;
        });
  }

  private static double stirred(double a, double b) {
    for (int round = 0; round < 30; round++) {
      double t = a * b + 0.03 * round;
      a = 0.02 * t / (1 + t * t) + (a > 0 ? 0.99 * a : 0.98 * a);
      b = 0.99 * b - 0.01 * a;
    }
    return a - b;
  }

  private static Real stirred(Real a, Real b) {
    for (int round = 0; round < 30; round++) {
      Real t = a.multiply(b).add(0.03 * round);
      a =
          t.multiply(0.02)
              .divide(t.multiply(t).add(1))
              .add(a.multiply(a.getReal() > 0 ? 0.99 : 0.98));
      b = b.multiply(0.99).subtract(a.multiply(0.01));
    }
    return a.subtract(b);
  }

  /** Some 400 operations each before the rows, before an inner loop, in it and after it. */
  @Property(seed = "10", tries = 2)
  void bodiesThatExceedOneMethod(@ForAll @IntRange(min = 3, max = 9) int n) {
    Pattern m = new Pattern(n);
    assertAgree(
        n,
        n,
        x -> {
          RealArray y = RealArray.zeros(n);
          Kernel.forEach(
              y.indices(),
              row -> {
                double state = stirred(x.at(row), stirred(x.at(0), x.at(1)));
                for (int k = m.starts[row]; k < m.starts[row + 1]; k++) {
                  state = stirred(state, x.at(m.columns[k]));
                  if (k == 30) {
                    break;
                  }
                }
                y.put(row, stirred(x.at(row), state));
              });
          return y;
        },
        x -> {
          RealArray y = RealArray.zeros(n);
          for (int row = 0; row < n; row++) {
            Real state = stirred(x.get(row), stirred(x.get(0), x.get(1)));
            for (int k = m.starts[row]; k < m.starts[row + 1]; k++) {
              state = stirred(state, x.get(m.columns[k]));
              if (k == 30) {
                break;
              }
            }
            y.set(row, stirred(x.get(row), state));
          }
          return y;
        });
  }

  @Test
  @Timeout(60)
  void ranksRunSuchABodyAtOnce() {
    int n = 2000;
    Pattern m = new Pattern(n);
    Ampi.run(
        4,
        world -> {
          double[] x = Twins.random(new Random(world.rank()), n);
          RealArray u = RealArray.of(x);
          RealArray y = RealArray.zeros(n);
          world.barrier();
          Kernel.forEach(
              y.indices(),
              row -> {
                for (int k = m.starts[row]; k < m.starts[row + 1]; k++) {
                  y.add(row, stirred(u.at(row), u.at(m.columns[k])));
                }
              });
          for (int row = 0; row < n; row++) {
            double sum = 0;
            for (int k = m.starts[row]; k < m.starts[row + 1]; k++) {
              sum += stirred(x[row], x[m.columns[k]]);
            }
            assertThat(y.get(row).getReal()).isEqualTo(sum);
          }
        });
  }
}
