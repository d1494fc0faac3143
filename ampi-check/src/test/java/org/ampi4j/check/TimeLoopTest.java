package org.ampi4j.check;

import static org.ampi4j.check.Example.each;
import static org.ampi4j.check.Example.inputs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.ampi4j.Comm;
import org.ampi4j.Derivatives;
import org.ampi4j.Gradient;
import org.ampi4j.Kernel;
import org.ampi4j.Objective;
import org.ampi4j.Op;
import org.ampi4j.Products;
import org.ampi4j.Range;
import org.ampi4j.Real;
import org.ampi4j.RealArray;
import org.ampi4j.Request;
import org.ampi4j.Status;
import org.ampi4j.Tape;
import org.ampi4j.TimeLoop;
import org.ampi4j.TimeLoop.Progress;
import org.ampi4j.Window;
import org.ampi4j.testing.OnBothTransports;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@OnBothTransports
class TimeLoopTest {
  static final int CELLS = 6;

  @ParameterizedTest(name = "case 18 with budgets {0} and {1}")
  @CsvSource({"1, 1", "2, 2", "5, 5", "1, 7"})
  void case18(int first, int second) {
    Example.check(
        each(2, 3),
        30,
        each(21, 16),
        (comm, x) -> {
          TimeLoop.of(comm)
              .state(x)
              .snapshots(comm.rank() == 0 ? first : second)
              .forEach(
                  2,
                  _ -> {
                    RealArray other = RealArray.zeros(1);
                    comm.sendRecv(x, 1 - comm.rank(), 0, other, 1 - comm.rank(), 0);
                    Real mine = x.get(0);
                    x.set(
                        0, comm.rank() == 0 ? mine.multiply(other.get(0)) : mine.add(other.get(0)));
                  });
          return comm.rank() == 0 ? x.get(0) : Real.ZERO;
        });
  }

  /** The sum of x (f (f + 1))², where f is the other rank's x. */
  @Test
  void parametersFromOutsideAsSecondOperands() {
    Example.check(
        each(2, 3),
        2 * 144 + 3 * 36,
        each(144 + 3 * 2 * 6 * 5, 36 + 2 * 2 * 12 * 7),
        (comm, x) -> {
          RealArray other = RealArray.zeros(1);
          comm.sendRecv(x, 1 - comm.rank(), 0, other, 1 - comm.rank(), 0);
          Real factor = other.get(0);
          Real shifted = factor.add(1); // the same entry on the tape, with another value
          TimeLoop.of(comm)
              .state(x)
              .snapshots(1)
              .forEach(2, _ -> x.set(0, x.get(0).multiply(factor).multiply(shifted)));
          return x.get(0);
        });
  }

  /**
   * A nonlinear wave on a ring, with every kind of state and parameter.
   *
   * @param settings those of the loop; null for a plain Java loop
   */
  static Objective wave(int steps, boolean openEnded, @Nullable UnaryOperator<TimeLoop> settings) {
    return (comm, x) -> {
      RealArray u = RealArray.zeros(CELLS + 1);
      u.slice(1, CELLS + 1).copyFrom(x.slice(0, CELLS));
      RealArray next = RealArray.zeros(CELLS + 1);
      RealArray speed = x.slice(CELLS, 2 * CELLS).copy();
      RealArray unnamed = RealArray.zeros(1);
      Real rate = comm.allReduce(x.get(0), Op.SUM).multiply(0.05);
      Real[] memory = {x.get(1).sin()};
      double[] time = {0};
      IntFunction<Real> step =
          k -> {
            int ahead = (comm.rank() + 1) % comm.size();
            comm.sendRecv(u.slice(CELLS, CELLS + 1), ahead, 0, u.slice(0, 1), Comm.ANY_SOURCE, 0);
            double push = 0.1 * Math.sin(time[0] += 0.3);
            Kernel.forEach(
                Range.of(1, CELLS + 1),
                i ->
                    next.put(
                        i,
                        u.at(i)
                            + rate.at() * speed.at(i - 1) * Math.sin(u.at(i - 1) - u.at(i))
                            + push));
            u.swap(next);
            memory[0] = memory[0].multiply(0.9).add(rate.multiply(u.get(2)).sin());
            if (k % 3 == 2) {
              unnamed.set(0, unnamed.get(0).add(comm.allReduce(u.get(3).cos(), Op.PROD)));
            }
            return u.get(1 + k % CELLS).multiply(rate).multiply(unnamed.get(0).cos());
          };
      Real sum = Real.ZERO;
      if (settings == null) {
        for (int k = 0; k < steps; k++) {
          sum = sum.add(step.apply(k));
        }
      } else {
        TimeLoop loop = settings.apply(TimeLoop.of(comm).state(u, memory, time).scratch(next));
        sum =
            openEnded
                ? loop.sumWhile(_ -> time[0] < 0.3 * steps - 0.1, step)
                : loop.sum(steps, step);
      }
      Real end =
          u.get(4).multiply(memory[0]).multiply(speed.get(0)).add(unnamed.get(0)).add(time[0]);
      speed.fill(Double.NaN);
      u.release();
      time[0] = Double.NaN;
      return comm.allReduce(sum.add(end), Op.SUM);
    };
  }

  /** Holds value, gradient, a second lane and a Hessian product against those of another form. */
  static void assertSameDerivatives(Comm comm, Objective f, Objective expected, double[] x) {
    Gradient plain = Derivatives.gradient(comm, expected, x);
    Gradient gradient = Derivatives.gradient(comm, f, x);
    assertThat(gradient.value()).isCloseTo(plain.value(), within(1e-9));
    assertThat(Derivatives.value(comm, f, x)).isCloseTo(plain.value(), within(1e-9));
    assertThat(gradient.toArray()).containsExactly(plain.toArray(), within(1e-9));
    assertThat(Derivatives.tangent(comm, f, x, x).derivative())
        .isCloseTo(comm.dot(plain.toArray(), x), within(1e-8));
    double[] root = {comm.rank() == 0 ? 1 : 0};
    Products lanes =
        Derivatives.pullback(
            comm, (c, y) -> RealArray.of(f.evaluate(c, y)), x, new double[] {3}, root);
    assertThat(lanes.get(1)).containsExactly(plain.toArray(), within(1e-9));
    assertThat(Derivatives.hessianTimes(comm, f, x, plain.toArray(), x).get(1))
        .containsExactly(Derivatives.hessianTimes(comm, expected, x, x).get(0), within(1e-8));
  }

  @ParameterizedTest(name = "{0} steps, {1} snapshots, open-ended: {2}")
  @CsvSource({
    "0, 3, false",
    "1, 1, false",
    "7, 1, false",
    "13, 2, false",
    "30, 4, false",
    "9, 100, false",
    "0, 3, true",
    "6, 1, true",
    "23, 3, true",
    "37, 8, true"
  })
  void derivativesAreThoseOfThePlainLoop(int steps, int snapshots, boolean openEnded) {
    Ranks.runOnce(
        3,
        comm ->
            assertSameDerivatives(
                comm,
                wave(steps, openEnded, loop -> loop.snapshots(snapshots)),
                wave(steps, false, null),
                inputs(comm, 2 * CELLS)));
  }

  @Test
  void thePlainLoopAgreesWithDifferences() {
    Ranks.runOnce(
        2, comm -> Example.checkByDifferences(comm, inputs(comm, 2 * CELLS), wave(7, false, null)));
  }

  @Test
  void aViewAsScratchLeavesTheRestOfItsArrayInTheSnapshots() {
    Objective f =
        (comm, x) -> {
          RealArray levels = RealArray.zeros(2, x.length());
          RealArray u = levels.row(0);
          RealArray next = levels.row(1);
          u.copyFrom(x);
          TimeLoop.of(comm)
              .scratch(next)
              .snapshots(4)
              .forEach(
                  12,
                  _ -> {
                    Kernel.forEach(u.indices(), i -> next.put(i, Math.sin(u.at(i))));
                    u.copyFrom(next);
                  });
          return comm.sum(u);
        };
    Ranks.runOnce(2, comm -> Example.checkByDifferences(comm, inputs(comm, 2), f));
  }

  @Test
  void aStepMayKeepTheValuesOfItsState() {
    Ranks.runOnce(
        1,
        comm -> {
          RealArray[] history = new RealArray[3];
          Objective f =
              (c, x) -> {
                TimeLoop.of(c)
                    .forEach(
                        3,
                        step -> {
                          x.set(0, x.get(0).multiply(2));
                          history[step] = Tape.paused(x::copy).keep();
                        });
                return c.sum(x);
              };
          assertThat(Derivatives.gradient(comm, f, new double[] {5}).toArray()).containsExactly(8);
          assertThat(history[1].toArray()).containsExactly(20);
        });
  }

  @Test
  void loopsFollowEachOtherAndNest() {
    Objective f =
        (comm, x) -> {
          Real rate = x.get(0);
          for (int round = 0; round < 2; round++) {
            TimeLoop.of(comm)
                .snapshots(2)
                .forEach(
                    4,
                    _ ->
                        TimeLoop.of(comm)
                            .forEach(
                                2,
                                _ -> {
                                  RealArray made =
                                      RealArray.of(
                                          comm.sum(x).multiply(0.3).sin(), x.get(0).multiply(rate));
                                  x.swap(made);
                                }));
          }
          return x.get(1);
        };
    Ranks.runOnce(2, comm -> Example.checkByDifferences(comm, inputs(comm, 2), f));
  }

  /** Rank 0 folds in the others' numbers in the order in which one kind of call finds them. */
  private static void race(Comm comm, String call, RealArray x, List<Integer> order) {
    if (comm.rank() > 0) {
      comm.send(x, 0, comm.rank());
    } else {
      RealArray got = RealArray.zeros(comm.size());
      Request[] requests = new Request[comm.size() - 1];
      for (int k = 0; k < requests.length && call.matches("(wait|test).*"); k++) {
        requests[k] = comm.iRecv(got.slice(k + 1, k + 2), k + 1, Comm.ANY_TAG);
      }
      for (int left = requests.length; left > 0; ) {
        for (int source : arrivals(comm, call, got, requests)) {
          x.set(0, x.get(0).multiply(got.get(source)).sin().add(1));
          order.add(source);
          left--;
        }
      }
    }
    RealArray all = x.copy();
    comm.bcast(all, 0);
    x.set(0, x.get(0).add(all.get(0)).multiply(0.5));
  }

  private static int[] arrivals(Comm comm, String call, RealArray got, Request[] requests) {
    RealArray one = RealArray.zeros(1);
    int any = Comm.ANY_SOURCE;
    Status status =
        switch (call) {
          case "recv" -> comm.recv(one, any, Comm.ANY_TAG);
          case "probe" -> comm.recv(one, comm.probe(any, Comm.ANY_TAG).source(), Comm.ANY_TAG);
          case "iProbe" ->
              Optional.ofNullable(comm.iProbe(any, Comm.ANY_TAG))
                  .map(found -> comm.recv(one, found.source(), found.tag()))
                  .orElse(null);
          case "imProbe" ->
              Optional.ofNullable(comm.imProbe(any, Comm.ANY_TAG))
                  .map(found -> found.mRecv(one))
                  .orElse(null);
          default -> null;
        };
    if (status != null) {
      got.set(status.source(), one.get(0));
      return new int[] {status.source()};
    }
    int[] done =
        switch (call) {
          case "waitAny" -> new int[] {Request.waitAny(requests)};
          case "testAny" -> new int[] {Request.testAny(requests)};
          case "waitSome" -> Request.waitSome(requests);
          case "testSome" -> Request.testSome(requests);
          default -> new int[0];
        };
    return Arrays.stream(done).filter(k -> k >= 0).map(k -> k + 1).toArray();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "recv",
        "probe",
        "iProbe",
        "imProbe",
        "waitAny",
        "testAny",
        "waitSome",
        "testSome"
      })
  void racesAreDecidedAsAtFirst(String call) {
    int steps = 6;
    Ranks.run(
        4,
        comm -> {
          List<Integer> order = new ArrayList<>();
          Objective f =
              (c, x) -> {
                TimeLoop.of(c).snapshots(2).forEach(steps, _ -> race(c, call, x, order));
                return c.sum(x);
              };
          double[] x = inputs(comm, 1);
          Gradient gradient = Derivatives.gradient(comm, f, x);

          // The same program on one rank, in the order that the first sweep saw.
          int[] first = new int[3 * steps];
          Arrays.setAll(first, k -> comm.rank() == 0 ? order.get(k) : 0);
          comm.bcast(first, 0);
          double[] whole = new double[4];
          comm.allGather(x, whole);
          Objective serial =
              (_, y) -> {
                for (int k = 0; k < first.length; k++) {
                  y.set(0, y.get(0).multiply(y.get(first[k])).sin().add(1));
                  for (int rank = 1; rank < 4 && k % 3 == 2; rank++) {
                    y.set(rank, y.get(rank).add(y.get(0)).multiply(0.5));
                  }
                }
                return Example.weighted(y, 1, 1, 1, 1);
              };
          Gradient expected = Derivatives.gradient(comm.split(comm.rank(), 0), serial, whole);
          assertThat(gradient.value()).isCloseTo(expected.value(), within(1e-12));
          assertThat(gradient.toArray()[0])
              .isCloseTo(expected.toArray()[comm.rank()], within(1e-12));
        });
  }

  /** The fruitless tests are counted in the state, so a replay with another number would fail. */
  @Test
  void aWindowIsTestedAsOftenAsAtFirst() {
    Example.check(
        each(2, 3),
        81 + 16,
        each(32, 108),
        (comm, x) -> {
          Window window = Window.allocate(comm, 1);
          int other = 1 - comm.rank();
          long[] polls = {0};
          TimeLoop.of(comm)
              .state(window, polls)
              .snapshots(1)
              .forEach(
                  2,
                  _ -> {
                    window.post(comm.group().incl(other));
                    window.start(comm.group().incl(other));
                    window.put(x, other, 0);
                    window.complete();
                    while (!window.test()) {
                      polls[0]++;
                    }
                    x.set(0, window.array().get(0).pow(2));
                  });
          window.free();
          return x.get(0);
        });
  }

  private static Objective decay(int steps, UnaryOperator<TimeLoop> settings, int[] runs) {
    return (comm, x) -> {
      settings
          .apply(TimeLoop.of(comm).state(x))
          .forEach(
              steps,
              _ -> {
                runs[0]++;
                Kernel.forEach(x.indices(), i -> x.put(i, Math.sin(x.at(i))));
              });
      return comm.allReduce(x.get(0), Op.SUM);
    };
  }

  @Test
  void memoryKeepsToItsBudgetAndStepsToTheirBound() {
    Ranks.runOnce(
        1,
        comm -> {
          double[] x = inputs(comm, 10_000);
          long state = 8L * x.length;
          int[] runs = {0};
          Gradient gradient =
              Derivatives.gradient(
                  comm, decay(200, loop -> loop.memory(12 * state + 100), runs), x);
          // Beside the budget there is the tape of one step.
          assertThat(gradient.statistics().bytes()).isBetween(10 * state, 13 * state + 5000);
          // Ten snapshots reverse 286 steps in three advances of each, and one recorded run.
          assertThat(runs[0]).isBetween(400, 4 * 200);
        });
  }

  @Test
  void progressCoversBothSweeps() {
    Ranks.runOnce(
        2,
        comm -> {
          List<Progress> reports = new ArrayList<>();
          Objective f = decay(9, loop -> loop.snapshots(1).progress(reports::add), new int[1]);
          var _ = Derivatives.gradient(comm, f, inputs(comm, 1));
          List<Progress> expected = new ArrayList<>();
          for (int k = 0; k < 18; k++) {
            expected.add(new Progress(k >= 9, k % 9 + 1, 9));
          }
          assertThat(reports).isEqualTo(expected);
        });
  }

  @Test
  void aTapeWithALoopCanBeSweptAgainAndLeavesJavaArraysAlone() {
    Ranks.runOnce(
        1,
        comm -> {
          try (Tape tape = Tape.start(comm)) {
            Real rate = tape.input(1.1);
            Real[] y = {Real.ONE};
            int[] count = {0};
            int steps =
                TimeLoop.of(comm)
                    .state(count, y)
                    .snapshots(3)
                    .forEachWhile(
                        _ -> y[0].getReal() < 4,
                        _ -> {
                          y[0] = y[0].multiply(rate);
                          count[0]++;
                        });
            assertThat(steps).isEqualTo(15);
            for (int seed = 1; seed <= 2; seed++) {
              tape.seed(y[0], seed);
              tape.reverse();
              assertThat(tape.adjoint(rate))
                  .isCloseTo(seed * 15 * Math.pow(1.1, 14), within(1e-11));
              assertThat(count).containsExactly(15);
            }
          }
        });
  }
}
