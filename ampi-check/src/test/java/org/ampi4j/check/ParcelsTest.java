package org.ampi4j.check;

import static org.ampi4j.check.Example.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.ampi4j.Comm;
import org.ampi4j.CustomRule;
import org.ampi4j.Derivatives;
import org.ampi4j.Objective;
import org.ampi4j.Op;
import org.ampi4j.Real;
import org.ampi4j.RealArray;
import org.ampi4j.Request;
import org.ampi4j.TangentMode;
import org.ampi4j.VectorFunction;
import org.ampi4j.testing.MpiSuite;
import org.ampi4j.testing.OnBothTransports;
import org.ampi4j.types.AmpiException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Derivatives of up to 251 numbers travel with their label, and longer ones after it. */
@OnBothTransports
class ParcelsTest {
  private static final int[] LENGTHS = {
    252, 1, 3000, 251, 2, 252, 250, 700, 1, 255, 256, 257, 258, 259
  };
  private static final int CELLS = IntStream.of(LENGTHS).sum();

  private static double[] numbers(int seed) {
    return new Random(seed).doubles(CELLS, 1, 2).toArray();
  }

  /** Passes all cells to the next rank, in pieces that are waited for in any order. */
  private static RealArray shifted(Comm comm, RealArray x) {
    RealArray y = RealArray.zeros(CELLS);
    List<Request> requests = new ArrayList<>();
    int at = 0;
    for (int length : LENGTHS) {
      requests.add(comm.iSend(x.slice(at, at + length), (comm.rank() + 1) % comm.size(), 0));
      requests.add(comm.iRecv(y.slice(at, at + length), Comm.ANY_SOURCE, 0));
      at += length;
    }
    Collections.shuffle(requests, new Random(comm.rank()));
    requests.forEach(Request::waitFor);
    return y;
  }

  private static Objective weightedShift(Comm comm) {
    return (c, x) -> c.dot(shifted(c, x), RealArray.of(numbers(100 + comm.rank())));
  }

  private static void assertGradientIsRight(Comm comm) {
    assertThat(Derivatives.gradient(comm, weightedShift(comm), numbers(comm.rank())).toArray())
        .containsExactly(numbers(100 + (comm.rank() + 1) % comm.size()));
  }

  private static void assertShadowsAreRight(Comm comm) {
    double[] direction = numbers(200 + comm.rank());
    double[] x = numbers(comm.rank());
    assertThat(
            Derivatives.tangent(comm, weightedShift(comm), x, direction, TangentMode.SHADOWED)
                .derivative())
        .isCloseTo(
            comm.dot(direction, numbers(100 + (comm.rank() + 1) % comm.size())),
            withinPercentage(1e-10));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void shortAndLongOnesMixInAnyOrder(int ranks) {
    Ranks.run(
        ranks,
        comm -> {
          assertGradientIsRight(comm);
          assertShadowsAreRight(comm);
        });
  }

  /** The adjoints of a whole array leave in the block that they lie in. */
  @ParameterizedTest
  @CsvSource({"1, 300", "2, 255", "2, 256", "3, 700"})
  void wholeArraysAreReceivedIntoAgainAndAgain(int ranks, int length) {
    Ranks.run(
        ranks,
        comm -> {
          int next = (comm.rank() + 1) % ranks;
          int previous = (comm.rank() + ranks - 1) % ranks;
          Objective share =
              (c, x) -> {
                RealArray y = x.copy();
                RealArray z = RealArray.zeros(length);
                Real sum = Real.ZERO;
                for (int round = 0; round < 3; round++) {
                  c.sendRecv(y, next, 0, z, previous, 0);
                  for (int i = 0; i < length; i++) {
                    sum = sum.add(z.get(i).multiply(y.get(i)).multiply(Math.cos(i + c.rank())));
                    z.set(i, z.get(i).multiply(x.get(i)).sin());
                  }
                  c.allReduce(z, y, Op.SUM);
                  c.bcast(z, round % ranks);
                  sum = sum.add(z.get(round).multiply(y.get(length - 1)));
                }
                return sum;
              };
          double[] x = Example.inputs(comm, length);
          Example.checkByDifferences(comm, x, share);
          Objective f = (c, input) -> c.allReduce(share.evaluate(c, input), Op.SUM);
          VectorFunction one = (c, input) -> RealArray.of(share.evaluate(c, input));
          assertThat(Derivatives.pullback(comm, one, x, row(3), row(1)).get(1))
              .containsExactly(Derivatives.gradient(comm, f, x).toArray(), within(1e-10));
        });
  }

  private record FailsInReverse() implements CustomRule {
    @Override
    public double[] value(double[] x) {
      return x.clone();
    }

    @Override
    public double[] tangent(double[] x, double[] y, double[] xDot) {
      return xDot.clone();
    }

    @Override
    public double[] adjoint(double[] x, double[] y, double[] yBar) {
      throw new ArithmeticException();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void thoseThatAnErrorOnAllRanksLeftUnreceivedHoldUpNoLaterSweep(boolean shadowed) {
    Ranks.run(
        2,
        comm -> {
          int peer = 1 - comm.rank();
          double[] x = new Random(comm.rank()).doubles(100_000).toArray();
          Objective f =
              (c, in) -> {
                RealArray y = RealArray.zeros(x.length);
                Request send = c.iSend(in, peer, 0);
                if (shadowed) {
                  throw new ArithmeticException();
                }
                var _ = new FailsInReverse().apply(in);
                c.recv(y, peer, 0);
                send.waitFor();
                return c.sum(y);
              };
          assertThatThrownBy(
                  () -> {
                    var _ =
                        shadowed
                            ? Derivatives.tangent(comm, f, x, x, TangentMode.SHADOWED)
                            : Derivatives.gradient(comm, f, x);
                  })
              .isInstanceOf(ArithmeticException.class);
          if (shadowed) {
            comm.recv(new double[x.length], peer, 0);
          }
          double[] own = {2 + comm.rank()};
          assertThat(Derivatives.gradient(comm, (c, in) -> c.dot(in, in), own).toArray())
              .containsExactly(2 * own[0]);
          assertGradientIsRight(comm);
          assertShadowsAreRight(comm);
        });
  }

  private static void failWhileRankOneWaitsForAnAdjoint(Comm comm) {
    Objective f =
        (c, x) -> {
          RealArray y = shifted(c, x);
          return (c.rank() == 0 ? new FailsInReverse().apply(y) : y).get(0);
        };
    assertThatThrownBy(() -> Derivatives.gradient(comm, f, numbers(0)))
        .isInstanceOf(comm.rank() == 0 ? ArithmeticException.class : AmpiException.class);
    if (comm.rank() == 0) {
      assertThatThrownBy(() -> comm.probe(1, 9)).hasMessageContaining("the adjoint of its send");
    }
  }

  @Test
  void aReceiveThatAFailedSweepLeftPostedLosesNoLaterParcel() {
    assumeFalse(MpiSuite.inside(), "only thread ranks survive a deadlock");
    Ranks.run(
        2,
        comm -> {
          failWhileRankOneWaitsForAnAdjoint(comm);
          assertGradientIsRight(comm);
          failWhileRankOneWaitsForAnAdjoint(comm);
          assertShadowsAreRight(comm);
          failWhileRankOneWaitsForAnAdjoint(comm);
          double[] x = {1};
          var _ = Derivatives.tangent(comm, (c, in) -> c.sum(in), x, x, TangentMode.SHADOWED);
          assertGradientIsRight(comm);
        });
  }
}
