package org.ampi4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class TapeTest {
  private static final class Eager {
    static final double[] GRADIENT = new double[1];

    static {
      Ampi.run(1, comm -> Derivatives.gradient(comm, (_, x) -> x.get(0), new double[1], GRADIENT));
    }

    private Eager() {}
  }

  @Test
  void aStaticInitialiserCannotStartRanks() {
    assertThatThrownBy(() -> assertThat(Eager.GRADIENT).isNotEmpty())
        .cause()
        .hasMessageContaining("while %s is being initialised", Eager.class.getName());
  }

  @Test
  void oneTapeServesManySeedsAndAResetStartsAfresh() {
    Ampi.run(
        2,
        comm -> {
          try (Tape tape = Tape.start(comm)) {
            for (int round = 1; round <= 2; round++) {
              Real x = tape.input(round * (comm.rank() + 2.0));
              Real product = comm.allReduce(x, Op.PROD);
              for (int seeder = 0; seeder < 2; seeder++) {
                if (comm.rank() == seeder) {
                  tape.seed(product, 1);
                  tape.seed(product, seeder);
                }
                tape.reverse();
                assertThat(tape.adjoint(x)).isEqualTo((1.0 + seeder) * round * (3 - comm.rank()));
              }
              tape.reset();
              assertThat(tape.statistics().bytes()).isZero();
            }
          }
        });
  }

  @Test
  void inputsAndOutputsAreTheNumbersOfTheirMoment() {
    Ampi.run(
        1,
        comm -> {
          RealArray u = RealArray.of(2, 3);
          RealArray y = RealArray.zeros(1);
          Tape tape = Tape.start(comm);
          var _ = tape.input(u);
          y.set(0, u.get(0).multiply(u.get(1)));
          tape.output(y);
          y.fill(0);
          u.set(0, u.get(0).pow(3));
          tape.seed(y, new double[] {10});
          tape.seed(u, new double[] {1, 0});
          tape.reverse();
          tape.close();
          assertThat(tape.adjoint(u)).containsExactly(42, 20);
        });
  }

  @Test
  void aPauseMakesConstantsAndTakesNoRoom() {
    Ampi.run(
        1,
        comm -> {
          try (Tape tape = Tape.start(comm)) {
            Real x = tape.input(3);
            long before = tape.statistics().bytes();
            Real square = Tape.paused(() -> x.multiply(Tape.paused(x::abs)).add(x).subtract(x));
            assertThat(tape.statistics().bytes()).isEqualTo(before);
            tape.seed(square.multiply(x), 1);
            tape.reverse();
            assertThat(tape.adjoint(x)).isEqualTo(9);
          }
        });
  }

  /** It spans many chunks of code and of adjoints, and its arguments are far apart. */
  @Test
  void aLongTapeInEveryWidth() {
    int n = 100_000;
    Objective f =
        (_, x) -> {
          Real a = x.get(0);
          Real b = x.get(1);
          Real sum = Real.ZERO;
          for (int k = 0; k < n; k++) {
            sum = sum.add(a.multiply(b).multiply(k % 3));
          }
          return sum;
        };
    Ampi.run(
        1,
        comm -> {
          double[] x = {2, 5};
          for (int round = 0; round < 2; round++) {
            assertThat(Derivatives.gradient(comm, f, x).toArray())
                .containsExactly(5.0 * (n - 1), 2.0 * (n - 1));
            assertThat(Derivatives.hessianTimes(comm, f, x, x, new double[] {1, 0}).get(1))
                .containsExactly(new double[] {0, n - 1}, within(0.0));
          }
        });
  }

  @Test
  void misuseIsNamed() {
    Ampi.run(
        1,
        comm -> {
          Tape tape = Tape.start(comm);
          RealArray u = tape.input(new double[2]);
          assertThatThrownBy(() -> Tape.start(comm)).hasMessageContaining("do not nest");
          assertThatThrownBy(() -> tape.adjoint(u)).hasMessageContaining("call reverse first");
          assertThatThrownBy(() -> tape.adjoint(Real.ONE))
              .hasMessageContaining("no input of this tape");
          assertThatThrownBy(() -> tape.input(u)).hasMessageContaining("an input already");
          assertThatThrownBy(() -> tape.seed(u, new double[1]))
              .hasMessageContaining("1 seeds for 2 cells");
          assertThatThrownBy(() -> Tape.paused(tape::reverse)).hasMessageContaining("paused");
          assertThatThrownBy(() -> TimeLoop.of(comm).forEach(1, _ -> tape.seed(u.get(0), 1)))
              .hasMessageContaining("inside a step");
          tape.close();
          assertThatThrownBy(tape::reverse).hasMessageContaining("closed");
        });
  }

  private static List<Consumer<Real>> uses(Comm comm, Real own) {
    return List.of(
        Real::sin,
        Real::floor,
        other -> other.add(1),
        other -> other.add(own),
        other -> own.multiply(other),
        other -> Real.ONE.divide(other),
        other -> own.pow(other),
        other -> RealArray.of(other),
        other -> comm.bSend(new Real[] {other}, comm.rank(), 0),
        other -> Kernel.sum(Range.of(0, 1), _ -> other.at()));
  }

  @Test
  void aRealOfAnEarlierEvaluationIsRefusedButKeepsItsValue() {
    Ampi.run(
        1,
        comm -> {
          Real[] stale = new Real[1];
          var _ = Derivatives.gradient(comm, (_, x) -> stale[0] = x.get(0), new double[] {4});
          assertThat(stale[0].getReal()).isEqualTo(4);
          Objective using =
              (_, x) -> {
                uses(comm, x.get(0))
                    .forEach(
                        use ->
                            assertThatThrownBy(() -> use.accept(stale[0]))
                                .hasMessageContaining("has ended"));
                return x.get(0);
              };
          double[] x = {1};
          var _ = Derivatives.value(comm, using, x);
          var _ = Derivatives.tangent(comm, using, x, x);
          assertThat(Derivatives.gradient(comm, using, x).toArray()).containsExactly(1);
          assertThatThrownBy(() -> Derivatives.gradient(comm, (_, _) -> stale[0], x))
              .hasMessageContaining("has ended");
        });
  }

  @Test
  void aRealOfAnotherRankIsRefused() {
    Real[] shared = new Real[2];
    Ampi.run(
        2,
        comm -> {
          try (Tape tape = Tape.start(comm)) {
            Real own = tape.input(1);
            shared[comm.rank()] = own;
            comm.barrier();
            Real foreign = shared[1 - comm.rank()];
            uses(comm, own)
                .forEach(
                    use ->
                        assertThatThrownBy(() -> use.accept(foreign))
                            .hasMessageContaining("another rank"));
            comm.barrier();
          }
        });
  }

  @Test
  void evaluationsGiveAllTheirMemoryBack() {
    Objective f =
        (comm, x) -> {
          RealArray u = x.copy();
          RealArray next = x.copy();
          Real rate = x.get(0);
          Operator a =
              (v, y) ->
                  Kernel.forEach(y.indices(), i -> y.put(i, v.at(i) * (1 + rate.at() * x.at(i))));
          TimeLoop.of(comm)
              .state(u, new int[1])
              .scratch(next)
              .snapshots(3)
              .forEach(
                  11,
                  _ -> {
                    LinearSolve.conjugateGradients(comm).solve(a, u, next);
                    u.swap(next);
                  });
          return comm.dot(u, u);
        };
    Ampi.run(
        1,
        comm -> {
          double[] x = {0.1, 0.2};
          long before = comm.state.rank.pool().used();
          var _ = Derivatives.value(comm, f, x);
          var _ = Derivatives.gradient(comm, f, x);
          var _ = Derivatives.hessianTimes(comm, f, x, x, x);
          assertThat(comm.state.rank.pool().used()).isEqualTo(before);
        });
  }
}
