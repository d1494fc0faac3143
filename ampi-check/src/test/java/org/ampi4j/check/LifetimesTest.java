package org.ampi4j.check;

import static org.ampi4j.check.Serial.mix;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.ampi4j.CartComm;
import org.ampi4j.Comm;
import org.ampi4j.Derivatives;
import org.ampi4j.Group;
import org.ampi4j.Objective;
import org.ampi4j.Op;
import org.ampi4j.PersistentRequest;
import org.ampi4j.Products;
import org.ampi4j.Real;
import org.ampi4j.RealArray;
import org.ampi4j.Request;
import org.ampi4j.Tape;
import org.ampi4j.VectorFunction;
import org.ampi4j.testing.OnBothTransports;
import org.ampi4j.types.AmpiException;
import org.junit.jupiter.api.Test;

/** Communicators, buffers and requests that are freed, reused or shared at awkward moments. */
@OnBothTransports
class LifetimesTest {
  @Test
  void aTapeOutlivesItsCommunicators() {
    Serial.check(
        6,
        1,
        (comm, x) -> {
          CartComm grid = comm.createCart(new int[] {0, 3}, new boolean[] {false, true});
          CartComm row = grid.sub(false, true);
          assertThat(grid.coords(comm.rank())).containsExactly(comm.rank() / 3, row.rank());
          grid.free();
          row.sendRecvReplace(x, row.shift(0, 1), 0, row.shift(0, -1), 0);
          Request pending = row.iScan(x, Op.PROD);
          row.free();
          assertThatThrownBy(row::barrier)
              .isInstanceOf(IllegalStateException.class)
              .hasMessageContaining("freed");
          pending.waitFor();
          comm.dup().free();
          return comm.rank() % 3 == 1 ? x.get(0) : Real.ZERO;
        },
        x -> x[2][0].multiply(x[0][0]).add(x[5][0].multiply(x[3][0])));
  }

  @Test
  void groupsAreSetsInOrder() {
    Ranks.runOnce(
        4,
        comm -> {
          Group all = comm.group();
          Group some = all.incl(3, 1);
          assertThat(some.union(all.excl(2)).translateRanks(all)).containsExactly(3, 1, 0);
          assertThat(all.intersection(some).translateRanks(all)).containsExactly(1, 3);
          assertThat(all.translateRanks(some))
              .containsExactly(Comm.UNDEFINED, 1, Comm.UNDEFINED, 0);
          Comm half = comm.create(comm.rank() % 2 == 1 ? some : all.difference(some));
          assertThat(half.allReduce(comm.rank(), Op.SUM)).isEqualTo(comm.rank() % 2 == 1 ? 4 : 2);
          assertThat(comm.create(all.incl())).isNull();
        });
  }

  @Test
  void buffersMayBeUsedWhileTheirRequestsAreOpen() {
    Serial.check(
        2,
        3,
        (comm, x) -> {
          Request[] open = {
            comm.iSend(x.slice(0, 1), 1 - comm.rank(), 0),
            comm.iRecv(x.slice(1, 2), 1 - comm.rank(), 0),
            comm.iAllReduce(x.slice(2, 3), Op.PROD)
          };
          x.set(0, x.get(1).multiply(x.get(2)));
          x.set(1, x.get(0));
          x.set(2, x.get(0));
          Request.waitAll(open);
          return mix(x);
        },
        x ->
            Serial.sum(
                2, r -> mix(x[r][1].multiply(x[r][2]), x[1 - r][0], x[0][2].multiply(x[1][2]))));
  }

  @Test
  void whatIsSentMayOverlapWhatIsReceived() {
    Serial.check(
        2,
        3,
        (comm, x) -> {
          comm.allReduce(x.slice(0, 2), x.slice(1, 3), Op.PROD);
          comm.sendRecv(x.slice(0, 2), 1 - comm.rank(), 0, x.slice(1, 3), 1 - comm.rank(), 0);
          comm.allGather(x.slice(1, 2), x.slice(1, 3));
          return mix(x).multiply(comm.rank() + 1);
        },
        x -> Serial.sum(2, r -> mix(x[r][0], x[1][0], x[0][0]).multiply(r + 1)));
  }

  @Test
  void aReceiveFromBeforeTheEvaluationDeliversConstants() {
    Ranks.run(
        2,
        comm -> {
          for (int mode = 0; mode < 2; mode++) {
            RealArray early = RealArray.zeros(2);
            Request pending = comm.iRecv(early, 1 - comm.rank(), 0);
            comm.send(RealArray.of(5.0), 1 - comm.rank(), 0);
            VectorFunction f =
                (_, x) -> {
                  early.copyFrom(x);
                  pending.waitFor();
                  return early;
                };
            double[] ones = {1, 1};
            Products found =
                mode == 0
                    ? Derivatives.pullback(comm, f, ones, ones)
                    : Derivatives.pushforward(comm, f, ones, ones);
            assertThat(found.values()).containsExactly(5, 1);
            assertThat(found.get(0)).containsExactly(0, 1);
          }
        });
  }

  @Test
  void aRequestMayStraddleAPause() {
    Serial.check(
        2,
        3,
        (comm, x) -> {
          int peer = 1 - comm.rank();
          Request active = comm.iRecv(x.slice(1, 2), peer, 0);
          comm.send(x.slice(0, 1), peer, 0);
          Request passive =
              Tape.paused(
                  () -> {
                    active.waitFor();
                    return comm.iRecv(x.slice(2, 3), peer, 1);
                  });
          comm.send(new double[] {0}, peer, 1);
          passive.waitFor();
          return mix(x);
        },
        x -> Serial.sum(2, r -> mix(x[r][0], x[1 - r][0])));
  }

  @Test
  void aPersistentRequestServesManyEvaluations() {
    Ranks.run(
        2,
        comm -> {
          Real[] cell = {Real.ZERO};
          PersistentRequest request =
              comm.rank() == 0
                  ? comm.sSendInit(cell, 1, 0)
                  : comm.recvInit(cell, Comm.ANY_SOURCE, 0);
          Example.check(
              comm,
              new double[] {3},
              18,
              new double[] {comm.rank() == 0 ? 12 : 0},
              (_, x) -> {
                cell[0] = x.get(0);
                request.start();
                request.waitFor();
                return cell[0].pow(2);
              });
        });
  }

  @Test
  void aRequestThatIsLeftOpenIsAnErrorOnEveryRank() {
    Objective f =
        (comm, x) -> {
          if (comm.rank() == 1) {
            var _ = comm.iRecv(x, 0, 9);
          }
          return Real.ZERO;
        };
    Ranks.run(
        2,
        comm ->
            assertThatThrownBy(() -> Derivatives.gradient(comm, f, new double[] {1}))
                .isInstanceOf(AmpiException.class)
                .hasMessageContaining("rank 1 left its iRecv from rank 0 with tag 9 open"));
  }

  @Test
  void aMessageThatIsTooLongIsAnErrorInEveryMode() {
    Example.check(
        Example.each(2),
        2,
        Example.each(1),
        (comm, x) -> {
          Request sending = comm.iSend(new double[3], 0, 0);
          assertThatThrownBy(() -> comm.recv(new double[2], 0, 0))
              .isInstanceOf(AmpiException.class)
              .hasMessageContaining("longer than the buffer's 2 elements");
          sending.waitFor();
          return x.get(0);
        });
  }
}
