package org.ampi4j.check;

import static org.ampi4j.check.Example.checkByDifferences;
import static org.ampi4j.check.Example.inputs;
import static org.assertj.core.api.Assertions.assertThat;

import org.ampi4j.Comm;
import org.ampi4j.Derivatives;
import org.ampi4j.LinearSolve;
import org.ampi4j.Objective;
import org.ampi4j.Op;
import org.ampi4j.Real;
import org.ampi4j.RealArray;
import org.ampi4j.Request;
import org.ampi4j.Segments;
import org.ampi4j.Tape;
import org.ampi4j.TimeLoop;
import org.ampi4j.Window;
import org.ampi4j.testing.OnBothTransports;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Accesses that are ordered by a pause's calls, a loop, a solve, or a lock that was held early. */
@OnBothTransports
class WindowOrderTest {
  record Pair(Real a, int id, Real b) {}

  private static int next(Comm comm) {
    return (comm.rank() + 1) % comm.size();
  }

  private static void check(Objective share) {
    Ranks.run(
        2,
        comm ->
            checkByDifferences(
                comm, inputs(comm, 2), (c, x) -> share.evaluate(c, x).multiply(1 + c.rank())));
  }

  private static void mix(RealArray u) {
    u.set(0, u.get(0).add(u.get(1)).sin());
  }

  @Test
  void aPausedTargetKeepsTheDerivativesOfItsRecords() {
    check(
        (comm, x) -> {
          Pair[] memory = {new Pair(Real.ONE, 0, Real.ONE), new Pair(x.get(0), 1, x.get(1))};
          Pair[] got = {memory[0]};
          Window window = Window.create(comm, memory);
          window.fence();
          window.put(new Pair[] {new Pair(x.get(1).sin(), 2, x.get(0))}, next(comm), 0);
          window.get(got, next(comm), 1);
          Tape.paused(window::fence);
          window.free();
          return memory[0].a().multiply(memory[0].b()).add(got[0].a().exp());
        });
  }

  record Damped(Real amplitude) {
    Damped {
      amplitude = amplitude.sin();
    }
  }

  @Test
  void aConstructorThatRunsInAPauseKeepsTheDerivativesOfItsCall() {
    check(
        (comm, x) -> {
          Damped[] memory = {new Damped(Real.ONE), new Damped(x.get(0))};
          Damped[] got = {memory[0]};
          Damped[] received = {memory[0]};
          Damped[] sent = {new Damped(x.get(1))};
          Window window = Window.create(comm, memory);
          window.fence();
          window.put(sent, next(comm), 0);
          window.get(got, next(comm), 1);
          Tape.paused(window::fence);
          window.free();
          Request request = comm.iRecv(received, next(comm), 0);
          comm.send(got, next(comm), 0);
          var _ = Tape.paused(() -> request.waitFor());
          return memory[0].amplitude().multiply(got[0].amplitude()).add(received[0].amplitude());
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSharedLockFollowsAnExclusiveOneThatWasHeldAcrossABarrier(boolean all) {
    check(
        (comm, x) -> {
          Window window = Window.allocate(comm, 2);
          RealArray got = RealArray.zeros(2);
          window.lock(Window.Lock.EXCLUSIVE, comm.rank());
          comm.barrier();
          window.array().copyFrom(x);
          window.unlock(comm.rank());
          if (all) {
            window.lockAll();
          } else {
            window.lock(Window.Lock.SHARED, next(comm));
          }
          window.get(got, next(comm), 0);
          window.flushAll();
          window.free();
          return got.get(0).multiply(x.get(1));
        });
  }

  @Test
  void aLateWaitForACollectiveUndoesNoOrder() {
    check(
        (comm, x) -> {
          Window window = Window.allocate(comm, 2);
          window.lockAll();
          Request request = comm.iAllReduce(x, Op.SUM);
          if (comm.rank() == 0) {
            request.waitFor();
            window.put(x, 1, 0);
            window.flush(1);
            comm.barrier();
          } else {
            comm.barrier();
            request.waitFor();
          }
          Real arrived = window.array().get(0);
          window.free();
          return arrived.sin();
        });
  }

  @Test
  void theStepsOfALoopOrderTheAccessesBeforeAndAfterIt() {
    check(
        (comm, x) -> {
          Window window = Window.allocate(comm, 2);
          window.lockAll();
          window.put(x, next(comm), 0);
          window.flushAll();
          TimeLoop.of(comm)
              .state(window)
              .snapshots(1)
              .forEach(
                  2,
                  _ -> {
                    comm.barrier();
                    mix(window.array());
                    comm.barrier();
                  });
          window.get(x, next(comm), 0);
          window.unlockAll();
          window.free();
          return x.get(0);
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theLastFenceOfALoopOpensAnEpoch(boolean fencedBefore) {
    check(
        (comm, x) -> {
          Window window = Window.create(comm, x);
          RealArray got = RealArray.zeros(2);
          if (fencedBefore) {
            window.fence();
          }
          mix(x);
          TimeLoop.of(comm)
              .state(window)
              .forEach(
                  2,
                  _ -> {
                    mix(x);
                    window.fence();
                  });
          window.get(got, next(comm), 0);
          window.fence();
          return got.get(0);
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLoopKeepsWhatARankOutsideItPutsBesideItsCells(boolean inPlace) {
    check(
        (comm, x) -> {
          RealArray u = inPlace ? RealArray.zeros(2) : RealArray.zeros(2, 2).column(1);
          Window window = Window.create(comm, u);
          Comm alone = comm.split(comm.rank(), 0);
          window.lockAll();
          window.put(x.slice(0, 1), next(comm), 1);
          window.flushAll();
          TimeLoop.of(alone).forEach(3, _ -> u.set(0, u.get(0).add(x.get(1)).sin()));
          window.unlockAll();
          window.free();
          return u.get(0).multiply(u.get(1));
        });
  }

  @Test
  void aLoopTakesAWindowOnAnArrayOfReal() {
    check(
        (comm, x) -> {
          Real[] memory = {x.get(0), x.get(1)};
          Real[] got = {Real.ZERO};
          Window window = Window.create(comm, memory);
          window.fence();
          TimeLoop.of(comm)
              .state(window)
              .snapshots(1)
              .forEach(
                  2,
                  _ -> {
                    window.put(new Real[] {memory[0].sin()}, next(comm), 1);
                    window.fence();
                    memory[0] = memory[0].multiply(memory[1]).cos();
                    window.fence();
                  });
          window.get(got, next(comm), 0);
          window.fence();
          return got[0];
        });
  }

  @Test
  void notificationsCrossStepsAndTheSegmentIsDeletedBeforeTheSweep() {
    check(
        (comm, x) -> {
          Segments space = Segments.of(comm);
          RealArray u = space.create(0, 5, comm);
          u.set(0, x.get(0));
          space.writeNotify(0, 0, next(comm), 0, 1, 1, 0, 1, 0);
          TimeLoop.of(comm)
              .state(space)
              .snapshots(1)
              .forEach(
                  3,
                  step -> {
                    var _ = space.resetNotification(0, space.waitForNotification(0, step, 1));
                    u.set(0, u.get(1 + step).multiply(x.get(1)).sin());
                    space.writeNotify(0, 0, next(comm), 0, 2 + step, 1, step + 1, 1, 0);
                    space.waitForQueue(0);
                  });
          var _ = space.waitForNotification(0, 3, 1);
          Real last = u.get(4);
          space.delete(0);
          return last;
        });
  }

  @Test
  void stepsThatRanAgainLeaveNoTraceInAPassiveWindow() {
    Ranks.run(
        3,
        comm -> {
          int[] steps = {0};
          Window window = Window.create(comm, steps);
          window.lockAll();
          Objective f =
              (c, x) -> {
                TimeLoop.of(c).state(window).snapshots(2).forEach(4, _ -> steps[0]++);
                return c.sum(x);
              };
          var _ = Derivatives.gradient(comm, f, inputs(comm, 1));
          int[] got = {0};
          window.get(got, next(comm), 0);
          window.unlockAll();
          window.free();
          assertThat(got).containsExactly(4);
        });
  }

  @Test
  void theReductionsOfASolveOrderAccesses() {
    check(
        (comm, x) -> {
          Real[] memory = {Real.ZERO, Real.ZERO};
          RealArray solution = RealArray.zeros(2);
          Window window = Window.create(comm, memory);
          window.lockAll();
          window.put(x, next(comm), 0);
          window.flushAll();
          LinearSolve.conjugateGradients(comm).solve((p, q) -> q.copyFrom(p), x, solution);
          Real product = memory[0].multiply(solution.get(0));
          window.free();
          return product;
        });
  }
}
