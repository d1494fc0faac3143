package org.ampi4j.check;

import static org.ampi4j.check.Example.check;
import static org.ampi4j.check.Example.each;
import static org.ampi4j.check.Example.row;
import static org.ampi4j.check.Example.rows;
import static org.ampi4j.check.Example.weighted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Random;
import org.ampi4j.Comm;
import org.ampi4j.Derivatives;
import org.ampi4j.Objective;
import org.ampi4j.Op;
import org.ampi4j.Real;
import org.ampi4j.RealArray;
import org.ampi4j.Request;
import org.ampi4j.Tangent;
import org.ampi4j.TangentMode;
import org.ampi4j.TypedBuffer;
import org.ampi4j.VectorFunction;
import org.ampi4j.check.program.Composition;
import org.ampi4j.testing.OnBothTransports;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Collective programs whose derivatives other tools have got wrong. */
@OnBothTransports
class CollectiveCasesTest {
  @Test
  void allReduceCollectsEveryRanksSeed() {
    check(
        each(1, 2, 4),
        42,
        each(6, 6, 6),
        (comm, x) -> comm.allReduce(x.get(0), Op.SUM).multiply(comm.rank() + 1));
    check(
        each(1, 2, 4),
        7,
        each(1, 1, 1),
        (comm, x) -> comm.allReduce(x.get(0), Op.SUM).multiply(comm.rank() == 0 ? 1 : 0));
  }

  /** The first three share a schedule and their cells; the passive one must not share it. */
  @Test
  void anAllReduceThatRepeatsIsReversedEachTime() {
    check(
        each(1, 2, 4),
        27 * 7 * 3 * 7,
        each(27 * 3 * 7, 27 * 3 * 7, 27 * 3 * 7),
        (comm, x) -> {
          double[] passive = x.toArray();
          for (int k = 0; k < 3; k++) {
            comm.allReduce(x, Op.SUM);
          }
          comm.allReduce(passive, Op.SUM);
          comm.allReduce(x, Op.SUM);
          return x.get(0).multiply(passive[0]);
        });
  }

  /** Records share the schedules of like calls, so these differ in one thing at a time. */
  @Test
  void collectivesThatAreNearlyAlikeKeepTheirOwnAdjoints() {
    VectorFunction f =
        (comm, x) -> {
          RealArray y = RealArray.zeros(48, 2);
          int row = 0;
          for (int call = 0; call < 12; call++) {
            int root = (call + 2) / 3 % 3;
            int count = (call + 1) / 3 % 2 + 1;
            Op op = call / 3 % 2 == 0 ? Op.SUM : Op.PROD;
            RealArray in = x.slice(call, call + count);
            comm.reduce(in, y.row(row++).slice(0, count), op, root);
            comm.allReduce(in, y.row(row++).slice(0, count), op);
            comm.scan(in, y.row(row++).slice(0, count), op);
            RealArray copy = y.row(row++).slice(0, count);
            copy.copyFrom(in);
            comm.bcast(copy, root);
          }
          return y;
        };
    Ranks.run(
        3,
        comm -> {
          Random random = new Random(comm.rank());
          double[] x = random.doubles(13, 1, 2).toArray();
          double[] direction = random.doubles(13, 1, 2).toArray();
          double[] seeds = random.doubles(96, 1, 2).toArray();
          double[] tangents = Derivatives.pushforward(comm, f, x, direction).get(0);
          double[] adjoints = Derivatives.pullback(comm, f, x, seeds).get(0);
          assertThat(comm.dot(adjoints, direction))
              .isCloseTo(comm.dot(seeds, tangents), withinPercentage(1e-10));
        });
  }

  @Test
  void reduceInPlaceTouchesOnlyTheRoot() {
    check(
        each(2, 3),
        28,
        each(10, 11),
        (comm, x) -> {
          comm.reduce(x, Op.SUM, 0);
          return comm.rank() == 0 ? x.get(0).pow(2) : x.get(0);
        });
  }

  @Test
  void aProductWithZerosDoesNotDivide() {
    Objective product =
        (comm, x) -> comm.allReduce(x.get(0), Op.PROD).multiply(comm.rank() == 2 ? 1 : 0);
    check(each(2, 0, 5), 0, each(0, 10, 0), product);
    check(each(0, 0, 5), 0, each(0, 0, 0), product);
  }

  record Located(Real value, int rank) {}

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aTieHasOneWinner(boolean located) {
    check(
        each(5, 0, 1),
        5,
        each(1, 0, 0),
        (comm, x) -> {
          RealArray t = x.copy();
          comm.bcast(t, 0);
          Real mine = comm.rank() == 2 ? x.get(0) : t.get(0);
          Located most = comm.allReduce(new Located(mine, comm.rank()), Op.MAXLOC);
          assertThat(most.rank).isZero();
          Real max = located ? most.value : comm.allReduce(mine, Op.MAX);
          return comm.rank() == 1 ? max : Real.ZERO;
        });
  }

  @ParameterizedTest
  @EnumSource
  void reductionsCarryTangents(TangentMode mode) {
    Op[] ops = {Op.SUM, Op.PROD, Op.MAX, Op.MIN};
    double[][] expected = rows(row(5, 11), row(6, 23), row(3, 10), row(2, 1));
    Ranks.run(
        2,
        comm -> {
          for (int k = 0; k < ops.length; k++) {
            Op op = ops[k];
            Objective f = (c, x) -> c.allReduce(x.get(0), op);
            Tangent y =
                Derivatives.tangent(
                    comm, f, each(2, 3)[comm.rank()], each(1, 10)[comm.rank()], mode);
            assertThat(row(y.value(), y.derivative())).as("%s", op).containsExactly(expected[k]);
          }
        });
    check(each(2, 3), 6, each(3, 2), (comm, x) -> comm.allReduce(x.get(0), Op.PROD).divide(2));
  }

  @Test
  void allGatherSumsTheSeedsOfEachSlot() {
    check(
        each(1, 10, 100),
        6 + 120 + 1800,
        each(6, 12, 18),
        (comm, x) -> {
          RealArray all = RealArray.zeros(3);
          comm.allGather(x, all);
          return weighted(all, 1, 2, 3).multiply(comm.rank() + 1);
        });
  }

  @Test
  void scattervTakesEmptyPartsInAnyOrder() {
    int[] counts = {1, 0, 2};
    check(
        rows(row(1, 2, 3), row(), row()),
        60,
        rows(row(6, 12, 30), row(), row()),
        (comm, x) -> {
          RealArray mine = RealArray.zeros(counts[comm.rank()]);
          comm.scatterv(x, counts, new int[] {2, 0, 0}, mine, 0);
          Real squares = Real.ZERO;
          for (int i = 0; i < mine.length(); i++) {
            squares = squares.add(mine.get(i).pow(2));
          }
          return squares.multiply(5 - comm.rank());
        });
  }

  record Affine(Real a, Real b) {
    Affine after(Affine inner) {
      return new Affine(a.multiply(inner.a), a.multiply(inner.b).add(b));
    }
  }

  @ParameterizedTest
  @CsvSource({"false, 0", "false, 2", "true, 1"})
  void aUserOpNeedNotCommute(boolean handWritten, int root) {
    Op compose =
        handWritten
            ? Op.of("compose", TypedBuffer.typeOf(Affine.class), new Composition())
            : Op.of("compose", Affine.class, Affine::after);
    check(
        rows(row(2, 1), row(3, 4), row(5, 6)),
        45,
        rows(row(22, 1), row(12, 2), row(0, 6)),
        (comm, x) -> {
          Affine[] map = {new Affine(x.get(0), x.get(1))};
          comm.reduce(map, compose, root);
          return comm.rank() == root ? map[0].b : Real.ZERO;
        });
  }

  @ParameterizedTest
  @CsvSource({"3, false", "3, true", "5, false", "6, true", "7, false", "8, false", "8, true"})
  void aWildcardThatOvertakesAReductionDoesNotHangTheSweep(int ranks, boolean nonBlocking) {
    Objective share =
        (comm, x) -> {
          RealArray got = RealArray.zeros(2);
          RealArray sum = RealArray.zeros(1);
          int[] from = {0, 1};
          if (comm.rank() == 0) {
            comm.bSend(x, 2, 0);
          } else if (comm.rank() == 2) {
            from[0] = comm.recv(got.slice(0, 1), Comm.ANY_SOURCE, 0).source();
          }
          Request pending = nonBlocking ? comm.iReduce(x, sum, Op.SUM, 0) : null;
          if (pending == null) {
            comm.reduce(x, sum, Op.SUM, 0);
          } else {
            pending.waitFor();
          }
          if (comm.rank() == 1) {
            comm.bSend(x, 2, 0);
          } else if (comm.rank() == 2) {
            from[1] = comm.recv(got.slice(1, 2), Comm.ANY_SOURCE, 0).source();
          }
          return weighted(got, 10 * (from[0] + 1), 10 * (from[1] + 1)).add(sum.get(0).multiply(3));
        };
    Ranks.run(
        ranks,
        comm -> {
          double value = 10 + 40 + 3 * ranks * (ranks + 1) / 2.0;
          check(
              comm,
              row(comm.rank() + 1),
              value,
              row(comm.rank() < 2 ? 13 + 10 * comm.rank() : 3),
              share);
        });
  }
}
