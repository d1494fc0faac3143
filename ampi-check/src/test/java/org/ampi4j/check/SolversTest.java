package org.ampi4j.check;

import static org.ampi4j.check.Example.inputs;
import static org.ampi4j.check.TimeLoopTest.assertSameDerivatives;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.ampi4j.Comm;
import org.ampi4j.Decomposition;
import org.ampi4j.Derivatives;
import org.ampi4j.FixedPoint;
import org.ampi4j.Gradient;
import org.ampi4j.Kernel;
import org.ampi4j.LinearSolve;
import org.ampi4j.Objective;
import org.ampi4j.Op;
import org.ampi4j.Operator;
import org.ampi4j.Real;
import org.ampi4j.RealArray;
import org.ampi4j.TimeLoop;
import org.ampi4j.testing.OnBothTransports;
import org.ampi4j.types.AmpiException;
import org.apache.commons.math3.linear.Array2DRowFieldMatrix;
import org.apache.commons.math3.linear.ArrayFieldVector;
import org.apache.commons.math3.linear.FieldLUDecomposition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@OnBothTransports
class SolversTest {
  private static final int CELLS = 4;

  /** The matrix with 2 + k on its diagonal, and -1 - wind and -1 + wind beside it. */
  private static Operator stencil(Comm comm, RealArray k, Real wind) {
    Decomposition rod = Decomposition.rows(comm, 1, k.length() * comm.size());
    RealArray u = rod.zeros();
    return (x, y) -> {
      u.block(rod.interior()).copyFrom(x);
      rod.exchange(u);
      Kernel.forEach(
          y.indices(),
          i ->
              y.put(
                  i,
                  (2 + k.at(i)) * u.at(i + 1)
                      - (1 + wind.at()) * u.at(i)
                      - (1 - wind.at()) * u.at(i + 2)));
    };
  }

  /** The same system, gathered and solved on every rank by Commons Math's LU on Real. */
  private static RealArray byElimination(Comm comm, RealArray k, Real wind, RealArray b) {
    int n = CELLS * comm.size();
    RealArray ks = RealArray.zeros(n);
    RealArray bs = RealArray.zeros(n);
    comm.allGather(k, ks);
    comm.allGather(b, bs);
    var matrix = new Array2DRowFieldMatrix<>(wind.getField(), n, n);
    for (int i = 0; i < n; i++) {
      matrix.setEntry(i, i, ks.get(i).add(2));
      if (i > 0) {
        matrix.setEntry(i, i - 1, wind.negate().subtract(1));
        matrix.setEntry(i - 1, i, wind.subtract(1));
      }
    }
    var right =
        new ArrayFieldVector<>(IntStream.range(0, n).mapToObj(bs::get).toArray(Real[]::new));
    Real[] all = new FieldLUDecomposition<>(matrix).getSolver().solve(right).toArray();
    return RealArray.of(all).slice(CELLS * comm.rank(), CELLS * (comm.rank() + 1));
  }

  private static Objective throughSolve(String method) {
    return (comm, x) -> {
      RealArray k = x.slice(0, CELLS).copy();
      RealArray b = x.slice(CELLS, 2 * CELLS);
      Real wind = comm.allReduce(x.get(1), Op.SUM).multiply(method.contains("cg") ? 0 : 0.1);
      Operator a = stencil(comm, k, wind);
      Operator jacobi =
          (r, z) -> Kernel.forEach(z.indices(), i -> z.put(i, r.at(i) / (2 + k.at(i))));
      // The first guess has derivatives, which must not reach the solution.
      RealArray u = k.copy();
      switch (method) {
        case "lu", "lu for cg" -> u.copyFrom(byElimination(comm, k, wind, b));
        case "cg" -> LinearSolve.conjugateGradients(comm).tolerance(1e-13).solve(a, b, u);
        case "cg, jacobi" ->
            LinearSolve.conjugateGradients(comm)
                .tolerance(1e-13)
                .preconditioner(jacobi)
                .solve(a, b, u);
        case "gmres" -> LinearSolve.gmres(comm, 5).tolerance(1e-13).solve(a, b, u);
        case "gmres, jacobi" ->
            LinearSolve.gmres(comm, 30).tolerance(1e-13).preconditioner(jacobi).solve(a, b, u);
        default ->
            FixedPoint.of(comm)
                .tolerance(1e-13)
                .solve(
                    (v, next) -> {
                      a.apply(v, next);
                      Kernel.forEach(
                          next.indices(),
                          i -> next.put(i, v.at(i) + (b.at(i) - next.at(i)) / (2 + k.at(i))));
                    },
                    u);
      }
      k.fill(Double.NaN);
      return comm.allReduce(u.get(0).multiply(u.get(CELLS - 1)).sin(), Op.SUM);
    };
  }

  @ParameterizedTest(name = "{0} on {2} ranks")
  @CsvSource({
    "cg, lu for cg, 3",
    "'cg, jacobi', lu for cg, 2",
    "gmres, lu, 3",
    "'gmres, jacobi', lu, 1",
    "fixed point, lu, 2"
  })
  void derivativesAreThoseOfElimination(String method, String direct, int ranks) {
    Ranks.runOnce(
        ranks,
        comm ->
            assertSameDerivatives(
                comm, throughSolve(method), throughSolve(direct), inputs(comm, 2 * CELLS)));
  }

  /** With a = (2, 4) and b = (6, 4), J = the sum of b / a. */
  @Test
  void case25() {
    Example.check(
        Example.rows(Example.row(2, 6), Example.row(4, 4)),
        4,
        Example.rows(Example.row(-1.5, 0.5), Example.row(-0.25, 0.25)),
        (comm, x) -> {
          RealArray u = RealArray.of(x.get(1).getReal() / x.get(0).getReal());
          Operator a = (v, y) -> y.set(0, v.get(0).multiply(x.get(0)));
          assertThat(LinearSolve.conjugateGradients(comm).solve(a, x.slice(1, 2), u)).isZero();
          return u.get(0);
        });
  }

  @Test
  void aRightHandSideOfZerosHasDerivativesAndARankMayBeEmpty() {
    Example.check(
        Example.rows(Example.row(0), Example.row()),
        0,
        Example.rows(Example.row(0.25), Example.row()),
        (comm, x) -> {
          LinearSolve.gmres(comm, 2)
              .solve((v, y) -> Kernel.forEach(y.indices(), i -> y.put(i, 4 * v.at(i))), x, x);
          return x.length() == 0 ? Real.ZERO : x.get(0);
        });
  }

  /** Implicit steps whose matrix depends on the solution, with point-to-point calls inside. */
  @Test
  void solvesNestInEachOtherAndInALoop() {
    Objective f =
        (comm, x) -> {
          RealArray u = x.copy();
          int other = 1 - comm.rank();
          Operator picard =
              (v, next) ->
                  LinearSolve.gmres(comm, 4)
                      .tolerance(1e-14)
                      .solve(
                          (w, y) -> {
                            comm.sendRecv(w, other, 0, y, Comm.ANY_SOURCE, 0);
                            y.set(
                                0,
                                w.get(0)
                                    .multiply(v.get(0).sin().multiply(0.2).add(2))
                                    .subtract(y.get(0).multiply(x.get(0)).multiply(0.3)));
                          },
                          u,
                          next);
          TimeLoop.of(comm)
              .snapshots(1)
              .forEach(2, _ -> FixedPoint.of(comm).tolerance(1e-13).solve(picard, u));
          comm.sendRecvReplace(u, other, 0, other, 0);
          return u.get(0).multiply(x.get(0));
        };
    Ranks.runOnce(2, comm -> Example.checkByDifferences(comm, inputs(comm, 1), f));
  }

  @Test
  void anOperatorInALoopMayHaveWorkSpaceThatIsNotNamed() {
    Objective f =
        (comm, x) -> {
          RealArray work = RealArray.zeros(1);
          int other = 1 - comm.rank();
          Operator a =
              (v, y) -> {
                comm.sendRecv(v, other, 0, work, other, 0);
                y.set(0, v.get(0).multiply(1.2).subtract(work.get(0).multiply(0.1)));
              };
          TimeLoop.of(comm)
              .snapshots(2)
              .forEach(7, _ -> LinearSolve.gmres(comm, 2).tolerance(1e-13).solve(a, x.copy(), x));
          return comm.dot(x, x);
        };
    Ranks.runOnce(2, comm -> Example.checkByDifferences(comm, inputs(comm, 1), f));
  }

  @Test
  void theRightHandSideMayBeTheOperatorsWorkSpace() {
    Example.check(
        Example.rows(Example.row(3)),
        1.5,
        Example.rows(Example.row(0.5)),
        (comm, b) -> {
          RealArray u = RealArray.zeros(1);
          Operator twice =
              (v, y) -> {
                b.copyFrom(v);
                y.set(0, b.get(0).multiply(2));
              };
          LinearSolve.conjugateGradients(comm).solve(twice, b, u);
          return u.get(0);
        });
  }

  @Test
  void aCoefficientThatTheOperatorFetchesKeepsItsDerivativesInALoop() {
    Objective f =
        (comm, x) -> {
          RealArray u = x.copy();
          RealArray theirs = RealArray.zeros(1);
          int other = 1 - comm.rank();
          Operator a =
              (v, y) -> {
                comm.sendRecv(x, other, 0, theirs, other, 0);
                y.set(0, v.get(0).multiply(theirs.get(0).sin().add(2)));
              };
          TimeLoop.of(comm)
              .snapshots(1)
              .forEach(
                  3,
                  _ -> {
                    LinearSolve.gmres(comm, 2).tolerance(1e-13).solve(a, u, u);
                    u.set(0, u.get(0).add(theirs.get(0).pow(2)));
                  });
          return comm.dot(u, u);
        };
    Ranks.runOnce(2, comm -> Example.checkByDifferences(comm, inputs(comm, 1), f));
  }

  @Test
  void theTapeDoesNotGrowWithTheIterations() {
    Ranks.runOnce(
        2,
        comm -> {
          int[] iterations = new int[2];
          long[] bytes = new long[2];
          for (int run = 0; run < 2; run++) {
            int which = run;
            Objective f =
                (c, b) -> {
                  RealArray u = RealArray.zeros(50);
                  iterations[which] =
                      LinearSolve.conjugateGradients(c)
                          .tolerance(which == 0 ? 0.5 : 1e-10)
                          .solve(stencil(c, RealArray.zeros(50), Real.ZERO), b, u);
                  return c.allReduce(u.get(7), Op.SUM);
                };
            bytes[run] = Derivatives.gradient(comm, f, inputs(comm, 50)).statistics().bytes();
          }
          assertThat(iterations[1]).isGreaterThan(iterations[0] + 20);
          assertThat(bytes[1]).isEqualTo(bytes[0]);
        });
  }

  private static void assertFails(Objective f, String... words) {
    Ranks.runOnce(
        2,
        comm ->
            assertThatThrownBy(() -> Derivatives.gradient(comm, f, inputs(comm, CELLS)))
                .isInstanceOf(AmpiException.class)
                .hasMessageContainingAll(words));
  }

  @Test
  void tooFewIterationsAreAnErrorInEitherSweep() {
    for (boolean warm : new boolean[] {false, true}) {
      assertFails(
          (comm, k) -> {
            Operator a = stencil(comm, k, Real.ZERO);
            RealArray u = RealArray.zeros(CELLS);
            if (warm) {
              LinearSolve.conjugateGradients(comm).solve(a, k, u);
            }
            LinearSolve.conjugateGradients(comm).maxIterations(2).solve(a, k, u);
            return comm.sum(u);
          },
          (warm ? "the adjoint of " : "") + "LinearSolve did not converge",
          "after 2 iterations");
    }
  }

  @Test
  void aFixedPointThatRepelsHasAValueButNoAdjoint() {
    assertFails(
        (comm, x) -> {
          RealArray u = x.slice(0, 1).copy();
          FixedPoint.of(comm).solve((v, y) -> y.set(0, v.get(0).multiply(2).subtract(x.get(0))), u);
          return comm.sum(u);
        },
        "the adjoint of FixedPoint did not converge");
  }

  @Test
  void aFixedPointAtZeroIsReached() {
    Ranks.runOnce(
        1,
        comm -> {
          Objective f =
              (c, x) -> {
                RealArray u = RealArray.of(1.0);
                FixedPoint.of(c).solve((v, y) -> y.set(0, v.get(0).multiply(0.5).add(x.get(0))), u);
                return u.get(0);
              };
          Gradient gradient = Derivatives.gradient(comm, f, new double[1]);
          assertThat(gradient.value()).isCloseTo(0, within(1e-15));
          assertThat(gradient.toArray()[0]).isCloseTo(2, within(1e-9));
        });
  }

  private static Objective solving(LinearSolveOf solver, Operator a) {
    return (comm, b) -> {
      solver.on(comm).solve(a, b, b.copy());
      return Real.ZERO;
    };
  }

  private interface LinearSolveOf {
    LinearSolve on(Comm comm);
  }

  @Test
  void operatorsThatCannotBeSolvedAreNamed() {
    assertFails(
        solving(
            LinearSolve::conjugateGradients,
            (v, y) -> y.copyFrom(Arrays.stream(v.toArray()).map(e -> -e).toArray())),
        "positive definite operator");
    assertFails(solving(comm -> LinearSolve.gmres(comm, 3), (_, _) -> {}), "stopped falling");
    assertFails(
        solving(comm -> LinearSolve.gmres(comm, 3), (_, y) -> y.fill(Double.NaN)), "not finite");
  }

  @Test
  void anOperatorWithAConstantTermIsRefusedEvenIfTheRightHandSideIsZero() {
    assertFails(
        (comm, x) -> {
          RealArray u = RealArray.zeros(1);
          LinearSolve.gmres(comm, 2)
              .solve((v, y) -> y.set(0, v.get(0).add(x.get(0))), RealArray.zeros(1), u);
          return comm.sum(u);
        },
        "needs a linear operator");
  }

  @Test
  void anOperatorThatAssemblesOnItsFirstCallIsRefused() {
    assertFails(
        (comm, b) -> {
          RealArray matrix = RealArray.zeros(1);
          boolean[] assembled = {false};
          Operator lazy =
              (v, y) -> {
                if (!assembled[0]) {
                  matrix.set(0, b.get(0));
                  assembled[0] = true;
                }
                Kernel.forEach(y.indices(), i -> y.put(i, matrix.at(0) * v.at(i)));
              };
          return solving(LinearSolve::conjugateGradients, lazy).evaluate(comm, b);
        },
        "keep nothing between calls");
  }
}
