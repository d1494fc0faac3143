package org.ampi4j.check;

import static org.ampi4j.check.Example.check;
import static org.ampi4j.check.Example.each;
import static org.ampi4j.check.Example.row;
import static org.ampi4j.check.Example.rows;
import static org.ampi4j.check.Example.weighted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import org.ampi4j.Comm;
import org.ampi4j.Derivatives;
import org.ampi4j.Objective;
import org.ampi4j.Op;
import org.ampi4j.PersistentRequest;
import org.ampi4j.Real;
import org.ampi4j.RealArray;
import org.ampi4j.Request;
import org.ampi4j.Status;
import org.ampi4j.TangentMode;
import org.ampi4j.Tape;
import org.ampi4j.testing.OnBothTransports;
import org.ampi4j.types.AmpiException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Point-to-point programs whose derivatives other tools have got wrong. */
@OnBothTransports
class MessageCasesTest {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void wildcardsAreReversedAsTheyMatched(boolean anySource) {
    check(
        each(3, 5),
        46,
        each(7, 10),
        (comm, x) -> {
          int peer = 1 - comm.rank();
          RealArray y = RealArray.zeros(1);
          Request receive =
              comm.iRecv(y, anySource ? Comm.ANY_SOURCE : peer, anySource ? 7 : Comm.ANY_TAG);
          Request.waitAll(receive, comm.iSend(x, peer, 7));
          assertThat(receive.status().source()).isEqualTo(peer);
          assertThat(receive.status().tag()).isEqualTo(7);
          return comm.rank() == 0 ? y.get(0).pow(2) : y.get(0).multiply(7);
        });
  }

  @ParameterizedTest
  @CsvSource({"0, 1", "1, 0"})
  void adjointsFollowThePostingOrderNotTheWaitingOrder(int senderFirst, int receiverFirst) {
    check(
        rows(row(2, 3), row()),
        23,
        rows(row(10, 1), row()),
        (comm, x) -> {
          RealArray y = RealArray.zeros(2);
          Request[] requests = new Request[2];
          Arrays.setAll(
              requests,
              k ->
                  comm.rank() == 0
                      ? comm.iSend(x.slice(k, k + 1), 1, 0)
                      : comm.iRecv(y.slice(k, k + 1), 0, 0));
          int first = comm.rank() == 0 ? senderFirst : receiverFirst;
          Request.waitAll(requests[first], requests[1 - first]);
          return weighted(y, 10, 1);
        });
  }

  @Test
  void aShortMessageLeavesTheRestOfTheBuffer() {
    check(
        rows(row(5, 6), row(1, 2, 3, 4)),
        5 + 12 + 9 + 16,
        rows(row(1, 2), row(0, 0, 3, 4)),
        (comm, x) -> {
          if (comm.rank() == 0) {
            comm.send(x, 1, 0);
            return Real.ZERO;
          }
          Status status = comm.recv(x, 0, 0);
          assertThat(status.count()).isEqualTo(2);
          return weighted(x, 1, 2, 3, 4);
        });
  }

  @Test
  void aRankSendsToItself() {
    check(
        each(2),
        8,
        each(12),
        (comm, x) -> {
          RealArray y = RealArray.zeros(1);
          Request sending = comm.iSend(x, 0, 0);
          comm.recv(y, 0, 0);
          sending.waitFor();
          return y.get(0).pow(3);
        });
  }

  @Test
  void aRankThatSeedsNothingStillGetsItsAdjoint() {
    Objective share =
        (comm, x) -> {
          Real[] y = new Real[1];
          if (comm.rank() == 0) {
            comm.send(new Real[] {x.get(0).pow(2)}, 1, 0);
            return Real.ZERO;
          }
          comm.recv(y, 0, 0);
          return y[0].multiply(4);
        };
    check(each(3, 0), 36, each(24, 0), share);
    Ranks.run(
        2,
        comm -> {
          try (Tape tape = Tape.start(comm)) {
            RealArray x = tape.input(row(3));
            Real y = share.evaluate(comm, x);
            if (comm.rank() == 1) {
              tape.seed(y, 1);
            }
            tape.reverse();
            assertThat(tape.adjoint(x)).containsExactly(comm.rank() == 0 ? 24 : 0);
          }
        });
  }

  @Test
  void largeMessagesThroughOneBufferKeepTheirOwnAdjoints() {
    int n = 20_000;
    double[] ones = new double[3 * n];
    Arrays.fill(ones, 1);
    double[] seeds = new double[3 * n];
    Arrays.setAll(seeds, i -> Math.floorDiv(i, n) + 1);
    check(
        rows(ones, row()),
        6 * n,
        rows(seeds, row()),
        (comm, x) -> {
          RealArray buffer = RealArray.zeros(n);
          Real sum = Real.ZERO;
          for (int k = 0; k < 3; k++) {
            if (comm.rank() == 0) {
              buffer.copyFrom(x.slice(k * n, (k + 1) * n));
              comm.send(buffer, 1, 0);
            } else {
              LockSupport.parkNanos(Duration.ofMillis(2).toNanos());
              comm.recv(buffer, 0, 0);
              sum = sum.add(weighted(buffer, Arrays.copyOfRange(seeds, k * n, (k + 1) * n)));
            }
          }
          return sum;
        });
  }

  @Test
  void eachStartOfAPersistentRequestIsAMessageOfItsOwn() {
    check(
        each(2, 0),
        34,
        each(45, 0),
        (comm, x) -> {
          RealArray buffer = RealArray.zeros(1);
          PersistentRequest request =
              comm.rank() == 0 ? comm.sendInit(buffer, 1, 0) : comm.recvInit(buffer, 0, 0);
          Real sum = Real.ZERO;
          for (int k = 1; k <= 3; k++) {
            buffer.set(0, x.get(0).pow(k));
            request.start();
            request.waitFor();
            sum = sum.add(buffer.get(0).multiply(k * comm.rank()));
          }
          return sum;
        });
  }

  record Mixed(int n, Real a, Real b) {}

  @Test
  void oneMessageHoldsPassiveAndActiveFields() {
    check(
        rows(row(3, 4), row()),
        24,
        rows(row(8, 6), row()),
        (comm, x) -> {
          if (comm.rank() == 0) {
            comm.send(new Mixed[] {new Mixed(2, x.get(0), x.get(1))}, 1, 0);
            return Real.ZERO;
          }
          Mixed[] got = comm.recv(Mixed.class, 0, 0);
          assertThat(got).hasSize(1);
          return got[0].a.multiply(got[0].b).multiply(got[0].n);
        });
  }

  @Test
  void aPausedSearchLeavesNothingOnTheTape() {
    Ranks.run(2, comm -> assertThat(tapeBytes(comm, 200)).isEqualTo(tapeBytes(comm, 2)));
    check(each(2, 3), 3 * 2 + 3 * 3, each(3, 3), (comm, x) -> search(comm, x, 5));
  }

  private static long tapeBytes(Comm comm, int steps) {
    Objective f = (c, x) -> c.allReduce(search(c, x, steps), Op.SUM);
    return Derivatives.gradient(comm, f, row(2 + comm.rank())).statistics().bytes();
  }

  private static Real search(Comm comm, RealArray x, int steps) {
    RealArray trial = x.copy();
    Tape.paused(
        () -> {
          for (int step = 0; step < steps; step++) {
            trial.set(0, trial.get(0).max(x.get(0).multiply(x.get(0)).sqrt()));
            comm.allReduce(trial, Op.MAX);
            comm.sendRecvReplace(trial, 1 - comm.rank(), 0, 1 - comm.rank(), 0);
          }
        });
    return trial.get(0).multiply(x.get(0));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void activeMeetingPassiveIsAnErrorOnEveryRank(boolean sendIsActive) {
    Objective f =
        (comm, x) -> {
          if (comm.rank() == 0) {
            comm.send(sendIsActive ? x : row(1), 1, 4);
          } else if (comm.rank() == 1) {
            comm.iRecv(sendIsActive ? row(0) : x, 0, 4).waitFor();
          }
          return comm.allReduce(x.get(0), Op.SUM);
        };
    Ranks.run(
        3,
        comm -> {
          for (Runnable run :
              new Runnable[] {
                () -> Derivatives.gradient(comm, f, row(1)),
                () -> Derivatives.tangent(comm, f, row(1), row(1), TangentMode.BUNDLED),
                () -> Derivatives.tangent(comm, f, row(1), row(1), TangentMode.SHADOWED)
              }) {
            assertThatThrownBy(run::run)
                .isInstanceOf(AmpiException.class)
                .hasMessageContainingAll(
                    "active", "passive", " send ", " iRecv ", "rank 0", "rank 1", "tag 4");
          }
          check(comm, row(2), 6, row(1), (_, x) -> x.get(0));
        });
  }
}
