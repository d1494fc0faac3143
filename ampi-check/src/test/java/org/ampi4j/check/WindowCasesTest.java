package org.ampi4j.check;

import static org.ampi4j.check.Example.check;
import static org.ampi4j.check.Example.checkByDifferences;
import static org.ampi4j.check.Example.each;
import static org.ampi4j.check.Example.inputs;
import static org.ampi4j.check.Example.row;
import static org.ampi4j.check.Example.rows;
import static org.ampi4j.check.Example.weighted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ampi4j.Comm;
import org.ampi4j.Complex;
import org.ampi4j.ComplexArray;
import org.ampi4j.Derivatives;
import org.ampi4j.DynamicWindow;
import org.ampi4j.FloatArray;
import org.ampi4j.Kernel;
import org.ampi4j.Objective;
import org.ampi4j.Op;
import org.ampi4j.Range;
import org.ampi4j.Real;
import org.ampi4j.RealArray;
import org.ampi4j.Tape;
import org.ampi4j.TimeLoop;
import org.ampi4j.TypedBuffer;
import org.ampi4j.Window;
import org.ampi4j.testing.OnBothTransports;
import org.ampi4j.types.Datatype;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One-sided programs with known derivatives. */
@OnBothTransports
class WindowCasesTest {
  record Particle(Real position, int id, Real velocity) {}

  @Test
  void twoGetsOfOneCellAddTheirAdjoints() {
    check(
        each(7, 0, 0),
        35,
        each(5, 0, 0),
        (comm, x) -> {
          Window window = Window.create(comm, x);
          RealArray got = RealArray.zeros(1);
          window.fence();
          if (comm.rank() > 0) {
            window.get(got, 0, 0);
          }
          window.fence();
          window.free();
          return got.get(0).multiply(comm.rank() + 1);
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void racingProductsEachGetTheOtherFactors(boolean locked) {
    check(
        each(2, 3, 5),
        30,
        each(15, 10, 6),
        (comm, x) -> {
          Window window = Window.create(comm, comm.rank() == 0 ? x : null);
          if (locked) {
            window.lockAll();
          } else {
            window.fence();
          }
          if (comm.rank() > 0) {
            window.accumulate(x, 0, 0, Op.PROD);
          }
          if (locked) {
            window.unlockAll();
            comm.barrier();
          } else {
            window.fence();
          }
          return comm.rank() == 0 ? x.get(0) : Real.ZERO;
        });
  }

  @Test
  void theOwnerAndAnotherRankReadOneCell() {
    check(
        each(7, 0),
        35,
        each(5, 0),
        (comm, x) -> {
          Window window = Window.create(comm, x);
          RealArray got = RealArray.zeros(1);
          window.fence();
          Real own = x.get(0);
          if (comm.rank() == 1) {
            window.get(got, 0, 0);
          }
          window.fence();
          return comm.rank() == 0 ? own.multiply(2) : got.get(0).multiply(3);
        });
  }

  @Test
  void aPutAndAGetCutOffWhatTheyOverwrite() {
    check(
        rows(row(1, 2, 3), row(4, 5, 6)),
        1 + 2 * 2 + 3 * 6 + 10 * (4 + 2 * 1 + 3 * 6),
        rows(row(21, 2, 0), row(10, 0, 33)),
        (comm, x) -> {
          Window window = Window.create(comm, x);
          window.fence();
          if (comm.rank() == 0) {
            window.put(x.slice(0, 1), 1, 1);
            window.get(x.slice(2, 3), 1, 2);
          }
          window.fence();
          return weighted(x, 1, 2, 3).multiply(comm.rank() == 0 ? 1 : 10);
        });
  }

  @Test
  void aTieOfMaxKeepsTheOldElement() {
    check(
        each(5, 5),
        5,
        each(1, 0),
        (comm, x) -> {
          Window window = Window.create(comm, comm.rank() == 0 ? x : null);
          window.fence();
          if (comm.rank() == 1) {
            window.accumulate(x, 0, 0, Op.MAX);
          }
          window.fence();
          return comm.rank() == 0 ? x.get(0) : Real.ZERO;
        });
  }

  /** The gradient must be that of the order in which this very run was granted the lock. */
  @Test
  void theOrderOfLocksIsReversedAsItHappened() {
    Ranks.run(
        4,
        comm -> {
          long[] turn = new long[1];
          double[] x = {comm.rank() + 2.0};
          Objective f =
              (c, input) -> {
                Window cell = Window.allocate(c, 1);
                Window tickets = Window.create(c, new long[1]);
                RealArray work = RealArray.zeros(1);
                cell.lock(Window.Lock.EXCLUSIVE, 0);
                tickets.lock(Window.Lock.SHARED, 0);
                tickets.fetchAndOp(new long[] {1}, turn, 0, 0, Op.SUM);
                tickets.unlock(0);
                cell.get(work, 0, 0);
                cell.flush(0);
                work.set(0, work.get(0).multiply(10).add(input.get(0)));
                cell.put(work, 0, 0);
                cell.unlock(0);
                cell.free();
                return c.sum(cell.array());
              };
          double slope = Derivatives.gradient(comm, f, x).toArray()[0];
          assertThat(slope).isEqualTo(Math.pow(10, 3.0 - turn[0]));
        });
  }

  /** Only a put to one window tells of a get from another, and the owner sleeps through both. */
  @Test
  void visitsToSeveralWindowsKeepTheirOrder() {
    check(
        rows(row(3, 0), row(0, 0)),
        81,
        rows(row(108, 0), row(0, 0)),
        (comm, x) -> {
          Window second = Window.create(comm, x.slice(1, 2));
          Window first = Window.create(comm, x.slice(0, 1));
          if (comm.rank() == 1) {
            squareAcross(first, second);
            squareAcross(second, first);
          }
          comm.barrier();
          return comm.rank() == 0 ? x.get(0) : Real.ZERO;
        });
  }

  private static void squareAcross(Window from, Window to) {
    RealArray work = RealArray.zeros(1);
    from.lock(Window.Lock.SHARED, 0);
    from.get(work, 0, 0);
    from.unlock(0);
    to.lock(Window.Lock.SHARED, 0);
    to.put(RealArray.of(work.get(0).pow(2)), 0, 0);
    to.unlock(0);
  }

  private static void diffuse(Comm comm, Window window, RealArray next) {
    RealArray u = window.array();
    int n = u.length();
    window.fence();
    window.put(u.slice(1, 2), (comm.rank() + comm.size() - 1) % comm.size(), n - 1L);
    window.get(u.slice(0, 1), (comm.rank() + comm.size() - 1) % comm.size(), n - 2L);
    window.fence();
    Range inner = Range.of(1, n - 1);
    Kernel.forEach(inner, i -> next.put(i, Math.sin(u.at(i - 1) * u.at(i + 1)) + 0.5 * u.at(i)));
    Kernel.forEach(inner, i -> u.put(i, next.at(i)));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void kernelsWorkOnAWindowThatOutlivesItsEvaluations(int ranks) {
    Ranks.runOnce(
        ranks,
        comm -> {
          Window window = Window.allocate(comm, 37);
          checkByDifferences(
              comm,
              inputs(comm, 37),
              (c, x) -> {
                window.array().copyFrom(x);
                for (int step = 0; step < 3; step++) {
                  diffuse(c, window, RealArray.zeros(37));
                }
                return weighted(window.array(), inputs(c, 37));
              });
          window.free();
        });
  }

  @Test
  void epochsRunAgainInACheckpointedLoop() {
    Ranks.run(
        3,
        comm -> {
          double[] x = inputs(comm, 6);
          double[][] gradients = new double[2][];
          for (int looped = 0; looped < 2; looped++) {
            Objective f = steps(looped == 1);
            gradients[looped] = Derivatives.hessianTimes(comm, f, x, x).get(0);
          }
          assertThat(gradients[0][2]).isNotZero();
          assertThat(gradients[1]).containsExactly(gradients[0], within(1e-12));
        });
  }

  private static Objective steps(boolean checkpointed) {
    return (comm, x) -> {
      Window window = Window.create(comm, x);
      RealArray next = RealArray.zeros(x.length());
      diffuse(comm, window, next);
      if (checkpointed) {
        TimeLoop.of(comm).state(window).snapshots(2).forEach(7, _ -> diffuse(comm, window, next));
      } else {
        IntStream.range(0, 7).forEach(_ -> diffuse(comm, window, next));
      }
      diffuse(comm, window, next);
      window.free();
      return comm.dot(x, RealArray.of(inputs(comm, x.length())));
    };
  }

  @Test
  void recordsMoveThroughADynamicWindowWithAVectorType() {
    Ranks.runOnce(
        2,
        comm ->
            checkByDifferences(
                comm,
                inputs(comm, 6),
                (c, x) -> {
                  Particle[] own = new Particle[3];
                  Arrays.setAll(
                      own, k -> new Particle(x.get(k), 10 * c.rank() + k, x.get(3 + k).exp()));
                  DynamicWindow window = DynamicWindow.create(c);
                  var _ = window.attach(new int[5]);
                  long[] address = {window.attach(own)};
                  assertThat(address[0]).isNegative();
                  int peer = 1 - c.rank();
                  c.sendRecvReplace(address, peer, 0, peer, 0);
                  Datatype ends =
                      c.commit(Datatype.vector(2, 1, 2, TypedBuffer.typeOf(Particle.class)));
                  Particle[] got = new Particle[2];
                  window.fence();
                  window.get(got, peer, address[0], 1, ends);
                  window.put(TypedBuffer.of(own, 2, 1), peer, address[0] + 1);
                  window.fence();
                  assertThat(List.of(got[0].id, got[1].id, own[1].id))
                      .containsExactly(10 * peer, 10 * peer + 2, 10 * peer + 2);
                  return got[0]
                      .position
                      .multiply(got[1].velocity)
                      .multiply(own[1].velocity.add(peer));
                }));
  }

  @Test
  void floatsComplexNumbersAndColumnsAreExposedToo() {
    check(
        rows(row(1, 2), row(3, 4)),
        (1 + 3) + (1 * 3 - 2 * 4) + 4 * 2,
        rows(row(1 + 3, -4 + 4), row(1 + 1, -2 + 2)),
        (comm, x) -> {
          FloatArray floats = FloatArray.rounded(x);
          ComplexArray complex = ComplexArray.zeros(1);
          complex.set(0, new Complex(x.get(0), x.get(1)));
          RealArray matrix = RealArray.zeros(2, 2);
          matrix.column(1).copyFrom(x);
          List<Window> windows =
              Stream.of(floats, complex, matrix.column(1))
                  .map(m -> Window.create(comm, m))
                  .toList();
          windows.forEach(Window::fence);
          if (comm.rank() == 1) {
            windows.get(0).accumulate(floats, 0, 0, Op.SUM);
            windows.get(1).accumulate(complex, 0, 0, Op.PROD);
            windows.get(2).accumulate(x, 0, 0, Op.PROD);
          }
          windows.forEach(Window::fence);
          return comm.rank() == 1
              ? Real.ZERO
              : floats.get(0).add(complex.get(0).re()).add(matrix.get(1, 1));
        });
  }

  @Test
  void whatAPausedRankWritesIsConstant() {
    check(
        rows(row(2, 3), row(5, 7)),
        5 + 21,
        rows(row(0, 7), row(0, 0)),
        (comm, x) -> {
          Window window = Window.create(comm, comm.rank() == 0 ? x : null);
          window.fence();
          if (comm.rank() == 1) {
            Tape.paused(
                () -> {
                  window.put(x.slice(0, 1), 0, 0);
                  window.accumulate(x.slice(1, 2), 0, 1, Op.PROD);
                });
          }
          window.fence();
          return comm.rank() == 0 ? weighted(x, 1, 1) : Real.ZERO;
        });
  }

  @Test
  void aPausedTargetStillRecordsItsVisitors() {
    check(
        each(2, 3),
        6,
        each(3, 2),
        (comm, x) -> {
          Window window = Window.create(comm, comm.rank() == 0 ? x : null);
          window.fence();
          if (comm.rank() == 1) {
            window.accumulate(x, 0, 0, Op.PROD);
          }
          Tape.paused(window::fence);
          return comm.rank() == 0 ? x.get(0) : Real.ZERO;
        });
  }

  @Test
  void justOneRankWinsACompareAndSwap() {
    Ranks.run(
        4,
        comm -> {
          int[] owner = {-1};
          Window window = Window.create(comm, owner);
          int[] seen = new int[1];
          window.lockAll();
          window.compareAndSwap(new int[] {comm.rank()}, new int[] {-1}, seen, 0, 0);
          window.unlockAll();
          window.free();
          comm.bcast(owner, 0);
          assertThat(seen[0]).isEqualTo(owner[0] == comm.rank() ? -1 : owner[0]);
          assertThat(owner[0]).isBetween(0, 3);
        });
  }

  @Test
  void bytesTakeAnyPassiveType() {
    Ranks.run(
        2,
        comm -> {
          double[] memory = {1, 2};
          Window window = Window.create(comm, MemorySegment.ofArray(memory));
          window.fence();
          window.accumulate(new double[] {comm.rank() + 3}, 0, Double.BYTES, Op.PROD);
          window.put(new double[1], Comm.PROC_NULL, 0);
          window.fence();
          window.free();
          assertThat(memory).containsExactly(1, comm.rank() == 0 ? 24 : 2);
        });
  }

  @Test
  void theTapeOfAFenceDoesNotGrowWithTheWindow() {
    Ranks.runOnce(
        2,
        comm -> {
          LongUnaryOperator bytes =
              length -> {
                Objective f =
                    (c, x) -> {
                      Window window = Window.allocate(c, (int) length);
                      for (int epoch = 0; epoch < 20; epoch++) {
                        window.fence();
                        window.accumulate(x, 0, 3, Op.SUM);
                      }
                      window.fence();
                      return c.sum(window.array().slice(3, 4));
                    };
                return Derivatives.gradient(comm, f, row(1)).statistics().bytes();
              };
          assertThat(bytes.applyAsLong(1_000_000)).isEqualTo(bytes.applyAsLong(10));
        });
  }
}
