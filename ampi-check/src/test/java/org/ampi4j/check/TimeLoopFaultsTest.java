package org.ampi4j.check;

import static org.ampi4j.check.Example.inputs;
import static org.ampi4j.check.TimeLoopTest.CELLS;
import static org.ampi4j.check.TimeLoopTest.wave;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BiConsumer;
import org.ampi4j.Ampi;
import org.ampi4j.Comm;
import org.ampi4j.Derivatives;
import org.ampi4j.Kernel;
import org.ampi4j.Objective;
import org.ampi4j.Op;
import org.ampi4j.Real;
import org.ampi4j.RealArray;
import org.ampi4j.Request;
import org.ampi4j.TimeLoop;
import org.ampi4j.testing.OnBothTransports;
import org.ampi4j.types.AmpiException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class TimeLoopFaultsTest {
  private static void assertRefused(String words, BiConsumer<Comm, RealArray> program) {
    Ranks.run(2, comm -> assertRefused(comm, words, program));
  }

  private static void assertRefused(Comm comm, String words, BiConsumer<Comm, RealArray> program) {
    Objective f =
        (c, x) -> {
          program.accept(c, x);
          return c.sum(x);
        };
    assertThatThrownBy(() -> Derivatives.gradient(comm, f, inputs(comm, 2)))
        .isInstanceOf(AmpiException.class)
        .hasMessageContaining(words);
  }

  @Test
  @OnBothTransports
  void aMessageThatCrossesABoundaryEitherWay() {
    for (int lag : new int[] {1, -1}) {
      assertRefused(
          "crosses a boundary of step " + Math.min(2, 2 + lag),
          (comm, x) ->
              TimeLoop.of(comm)
                  .forEach(
                      5,
                      step -> {
                        if (comm.rank() == 0 && step == 2) {
                          comm.send(new int[1], 1, 0);
                        } else if (comm.rank() == 1 && step == 2 + lag) {
                          comm.recv(new int[1], 0, 0);
                        }
                      }));
    }
  }

  @Test
  @OnBothTransports
  void messagesThatEachArriveOneStepLate() {
    assertRefused(
        "crosses a boundary of step 0",
        (comm, x) -> {
          int other = 1 - comm.rank();
          comm.bSend(x, other, 0);
          try {
            TimeLoop.of(comm)
                .forEach(
                    3,
                    _ -> {
                      comm.bSend(x, other, 0);
                      comm.recv(x, other, 0);
                    });
          } finally {
            comm.recv(x, other, 0);
          }
        });
  }

  @Test
  @OnBothTransports
  void aCollectiveInDifferentSteps() {
    assertRefused(
        "crosses a boundary of step 0",
        (comm, x) ->
            TimeLoop.of(comm)
                .forEach(
                    2,
                    step -> {
                      if (step == comm.rank()) {
                        comm.bcast(x, 0);
                      }
                    }));
  }

  @Test
  @OnBothTransports
  void aRequestThatOneRankLeavesOpen() {
    assertRefused(
        "iRecv from rank 0 with tag 4 is open at the end of step 1",
        (comm, x) -> {
          Request[] pending = new Request[1];
          TimeLoop.of(comm)
              .forEach(
                  4,
                  step -> {
                    if (step == 1 && comm.rank() == 0) {
                      comm.send(x, 1, 4);
                    } else if (step == 1) {
                      pending[0] = comm.iRecv(x, 0, 4);
                    } else if (step == 3 && comm.rank() == 1) {
                      pending[0].waitFor();
                    }
                  });
        });
  }

  @Test
  @OnBothTransports
  void ranksThatDisagreeOnTheSteps() {
    assertRefused(
        "equally many steps", (comm, _) -> TimeLoop.of(comm).forEach(2 + comm.rank(), _ -> {}));
    assertRefused(
        "before step 2 the condition holds on some ranks only",
        (comm, _) -> TimeLoop.of(comm).forEachWhile(step -> step < 2 + comm.rank(), _ -> {}));
  }

  @Test
  @OnBothTransports
  void aBudgetInBytesThatCannotHold() {
    assertRefused(
        "three copies",
        (comm, x) ->
            TimeLoop.of(comm).state(x).memory(comm.rank() == 0 ? 1000 : 50).forEach(2, _ -> {}));
    assertRefused(
        "not named as state",
        (comm, x) -> TimeLoop.of(comm).memory(1000).forEach(2, _ -> x.fill(1)));
  }

  @Test
  @OnBothTransports
  void stateThatOneRankForgetsToName() {
    assertRefused(
        "ends in another state",
        (comm, x) -> {
          int[] count = {0};
          TimeLoop.of(comm).forEach(4, _ -> x.set(0, x.get(0).add(comm.rank() * count[0]++)));
        });
  }

  @Test
  @OnBothTransports
  void scratchThatCarriesNumbers() {
    assertRefused(
        "ends in another state",
        (comm, x) -> {
          RealArray before = RealArray.zeros(2);
          TimeLoop.of(comm)
              .scratch(before)
              .forEach(
                  4,
                  _ -> {
                    before.set(0, before.get(0).add(x.get(0).cos()));
                    x.swap(before);
                  });
        });
  }

  /** Without its clock the loop stays at rest, and all its cells look like those of the scratch. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 30})
  @OnBothTransports
  void aForgottenClockThatLeavesTheStateAtZero(int steps) {
    assertRefused(
        "ends in another state",
        (comm, x) -> {
          RealArray u = RealArray.zeros(2);
          RealArray next = RealArray.zeros(2);
          int[] clock = {0};
          TimeLoop.of(comm)
              .scratch(next)
              .snapshots(4)
              .forEach(
                  steps,
                  _ -> {
                    double pulse = clock[0]++ == 0 ? 1 : 0;
                    Kernel.forEach(u.indices(), i -> next.put(i, 0.9 * u.at(i) + pulse * x.at(i)));
                    u.swap(next);
                  });
          x.copyFrom(u);
        });
  }

  @Test
  @OnBothTransports
  void theOnlyStateNamedAsScratch() {
    assertRefused(
        "left in scratch",
        (comm, x) ->
            TimeLoop.of(comm).scratch(x).snapshots(4).forEach(9, _ -> x.set(0, x.get(0).sin())));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @OnBothTransports
  void anArrayWithDerivativesCannotBeKeptFromAStepInAnyMode(boolean writtenLater) {
    Objective f =
        (comm, x) -> {
          TimeLoop.of(comm)
              .forEach(2, _ -> (writtenLater ? RealArray.zeros(2) : x.copy()).keep().copyFrom(x));
          return comm.sum(x);
        };
    Ranks.runOnce(
        1,
        comm -> {
          double[] x = inputs(comm, 2);
          assertThatThrownBy(() -> Derivatives.gradient(comm, f, x))
              .hasMessageContaining("Tape.paused");
          assertThatThrownBy(() -> Derivatives.tangent(comm, f, x, x))
              .hasMessageContaining("Tape.paused");
        });
  }

  @Test
  @OnBothTransports
  void aParameterThatIsReplacedByAnEqualOne() {
    assertRefused(
        "a Real that it did not use at first",
        (comm, x) -> {
          Real[] rate = {x.get(1)};
          TimeLoop.of(comm).forEach(2, _ -> x.set(0, x.get(0).multiply(rate[0])));
          rate[0] = x.get(1);
        });
  }

  @Test
  @OnBothTransports
  void aRankThatSkipsOrAddsACallEndsTheWaitOfTheOther() {
    for (boolean skips : new boolean[] {true, false}) {
      Ranks.run(
          3,
          world ->
              assertRefused(
                  world.dup(),
                  skips ? "fewer calls" : "a call, recv,",
                  (comm, x) -> {
                    boolean[] first = {true};
                    TimeLoop.of(comm)
                        .forEach(
                            3,
                            _ -> {
                              if (comm.rank() == 1 && !first[0] && !skips) {
                                comm.recv(x, 0, 9);
                              } else if (comm.rank() == 1 && first[0]) {
                                comm.send(x, 0, 0);
                              } else if (comm.rank() == 0) {
                                comm.recv(x, 1, 0);
                              }
                            });
                    first[0] = false;
                  }));
    }
  }

  @Test
  void aSumThatEscapesFromAStepIsStaleAndNotConstant() {
    Objective f =
        (comm, x) -> {
          Real[] escaped = {Real.ZERO};
          TimeLoop.of(comm).forEach(1, _ -> escaped[0] = comm.sum(x));
          return escaped[0];
        };
    assertThatThrownBy(() -> Ampi.run(2, comm -> Derivatives.gradient(comm, f, inputs(comm, 1))))
        .hasMessageContaining("step of a TimeLoop that has ended");
  }

  @Test
  void spilledSnapshotsGiveTheSameDerivativesAndLeaveNoFiles(@TempDir Path folder) {
    for (boolean openEnded : new boolean[] {false, true}) {
      Ampi.run(
          2,
          comm ->
              TimeLoopTest.assertSameDerivatives(
                  comm,
                  wave(20, openEnded, loop -> loop.snapshots(1).spill(folder, 6)),
                  wave(20, false, null),
                  inputs(comm, 2 * CELLS)));
    }
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aFullDiskIsAnErrorOnEveryRankAndLeavesNoFiles() throws IOException {
    Configuration small = Configuration.unix().toBuilder().setBlockSize(64).setMaxSize(256).build();
    try (FileSystem disk = Jimfs.newFileSystem(small)) {
      Path folder = Files.createDirectory(disk.getPath("/scratch"));
      Objective f = wave(20, false, loop -> loop.snapshots(1).spill(folder, 6));
      Ampi.run(
          2,
          comm ->
              assertThatThrownBy(() -> Derivatives.gradient(comm, f, inputs(comm, 2 * CELLS)))
                  .isInstanceOf(AmpiException.class)
                  .hasMessageContainingAll("cannot be written to /scratch", "out of disk space"));
      assertThat(folder).isEmptyDirectory();
    }
  }

  @Test
  void badSettingsAreRefused() {
    Ampi.run(
        1,
        comm -> {
          TimeLoop loop = TimeLoop.of(comm);
          assertThatThrownBy(() -> loop.snapshots(0)).hasMessageContaining("at least 1");
          assertThatThrownBy(() -> loop.forEach(-1, _ -> {})).hasMessageContaining("-1 steps");
          assertThatThrownBy(() -> loop.state(Op.SUM)).hasMessageContaining("cannot be state");
        });
  }
}
