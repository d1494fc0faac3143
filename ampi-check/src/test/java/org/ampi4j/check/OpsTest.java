package org.ampi4j.check;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static org.ampi4j.check.Serial.mix;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.MemorySegment;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.ampi4j.ActiveFloat;
import org.ampi4j.Ampi;
import org.ampi4j.Complex;
import org.ampi4j.ComplexArray;
import org.ampi4j.Derivatives;
import org.ampi4j.FloatArray;
import org.ampi4j.Objective;
import org.ampi4j.Op;
import org.ampi4j.Products;
import org.ampi4j.Real;
import org.ampi4j.RealArray;
import org.ampi4j.Tape;
import org.ampi4j.TypedBuffer;
import org.ampi4j.VectorFunction;
import org.ampi4j.testing.OnBothTransports;
import org.ampi4j.types.Datatype;
import org.ampi4j.types.OpRule;
import org.apache.commons.math3.analysis.differentiation.DerivativeStructure;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The ops on the types, and at the values, that random programs leave out. */
@OnBothTransports
class OpsTest {
  record Located(Real value, int index) {}

  record LocatedFloat(@ActiveFloat Real value, int index) {}

  private static DerivativeStructure best(DerivativeStructure[][] x, int i, int sign) {
    return Stream.of(x)
        .map(row -> row[i])
        .max(Comparator.comparingDouble(number -> sign * number.getValue()))
        .orElseThrow();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, -1})
  void locationsAreFoundElementByElement(int sign) {
    Op op = sign > 0 ? Op.MAXLOC : Op.MINLOC;
    Serial.check(
        5,
        3,
        (comm, x) -> {
          Located[] pairs = {
            new Located(x.get(0), comm.rank()), new Located(x.get(1), comm.rank())
          };
          comm.allReduce(pairs, op);
          LocatedFloat single = comm.allReduce(new LocatedFloat(x.get(2), comm.rank()), op);
          assertThat(Serial.input(pairs[1].index, 1)).isEqualTo(pairs[1].value.getReal());
          assertThat(Serial.input(single.index, 2)).isEqualTo(single.value.getReal());
          return mix(RealArray.of(pairs[0].value, pairs[1].value, single.value))
              .multiply(comm.rank());
        },
        x -> mix(best(x, 0, sign), best(x, 1, sign), best(x, 2, sign)).multiply(10));
  }

  @Test
  void aTieGoesToTheLowerIndexAndThenTheLowerRank() {
    int[] indices = {7, 3, 3, 1};
    Example.check(
        Example.each(5, 5, 5, 4),
        20,
        Example.each(0, 4, 0, 0),
        (comm, x) -> comm.allReduce(new Located(x.get(0), indices[comm.rank()]), Op.MAXLOC).value);
  }

  @Test
  void aNaNWinsAndTakesTheDerivative() {
    Ranks.run(
        3,
        comm -> {
          for (Op op : List.of(Op.MIN, Op.MAX)) {
            Products found =
                Derivatives.pullback(
                    comm,
                    (c, x) -> RealArray.of(c.allReduce(x.get(0), op)),
                    new double[] {comm.rank() == 1 ? Double.NaN : comm.rank()},
                    new double[] {1});
            assertThat(found.values()[0]).isNaN();
            assertThat(found.get(0)).containsExactly(comm.rank() == 1 ? 3 : 0);
          }
        });
  }

  @Test
  void anInfinityThatNobodySeedsDoesNoHarm() {
    Ranks.run(
        2,
        comm -> {
          VectorFunction f =
              (c, x) -> {
                c.allReduce(x, Op.PROD);
                return x.slice(1, 2);
              };
          double[] x = {comm.rank() == 0 ? Double.POSITIVE_INFINITY : 2, 3 + comm.rank()};
          assertThat(Derivatives.pullback(comm, f, x, new double[] {1}).get(0))
              .containsExactly(0, 8 - 2 * comm.rank());
        });
  }

  @Test
  void passivePairsHaveTheLayoutsOfC() {
    Ranks.runOnce(
        3,
        comm -> {
          int r = comm.rank();
          int[] ints = {r % 2, r, -r, r};
          comm.allReduce(TypedBuffer.of(ints, 0, 2, Datatype.INT_INT), Op.MINLOC);
          assertThat(ints).containsExactly(0, 0, -2, 2);

          MemorySegment doubles = MemorySegment.ofArray(new long[4]);
          MemorySegment shorts = MemorySegment.ofArray(new long[2]);
          for (int k = 0; k < 2; k++) {
            doubles.set(JAVA_DOUBLE, 16L * k, (r + k) % 3);
            doubles.set(JAVA_INT, 16L * k + 8, r);
            shorts.set(JAVA_SHORT, 8L * k, (short) -((r + k) % 3));
            shorts.set(JAVA_INT, 8L * k + 4, r);
          }
          comm.allReduce(TypedBuffer.of(doubles, 0, 2, Datatype.DOUBLE_INT), Op.MAXLOC);
          comm.allReduce(TypedBuffer.of(shorts, 0, 2, Datatype.SHORT_INT), Op.MINLOC);
          assertThat(
                  List.of(
                      doubles.get(JAVA_INT, 8),
                      doubles.get(JAVA_INT, 24),
                      shorts.get(JAVA_INT, 4),
                      shorts.get(JAVA_INT, 12)))
              .containsExactly(2, 1, 2, 1);
        });
  }

  @Test
  void integerAndLogicalOpsGiveTheirTables() {
    Map<Op, List<Integer>> table =
        Map.of(
            Op.SUM,
            List.of(9, -1),
            Op.PROD,
            List.of(0, -24),
            Op.MIN,
            List.of(0, -6),
            Op.MAX,
            List.of(6, 4),
            Op.LAND,
            List.of(0, 1),
            Op.LOR,
            List.of(1, 1),
            Op.LXOR,
            List.of(0, 1),
            Op.BAND,
            List.of(0, 0),
            Op.BOR,
            List.of(7, -1),
            Op.BXOR,
            List.of(5, -1));
    int[][] operands = {{3, -6}, {6, 4}, {0, 1}};
    Ranks.runOnce(
        3,
        comm -> {
          for (Op op :
              table.keySet().stream().sorted(Comparator.comparing(Op::toString)).toList()) {
            int[] ints = operands[comm.rank()].clone();
            byte[] bytes = {(byte) ints[0], (byte) ints[1]};
            long[] longs = {ints[0], ints[1]};
            List.of(ints, bytes, longs).forEach(array -> comm.allReduce(array, op));
            assertThat(List.of(ints[0], ints[1]))
                .as("%s", op)
                .isEqualTo(table.get(op))
                .containsExactly((int) bytes[0], (int) bytes[1])
                .containsExactly((int) longs[0], (int) longs[1]);
          }
          assertThat(
                  Stream.of(Op.LAND, Op.LOR, Op.LXOR)
                      .map(op -> comm.allReduce(comm.rank() > 0, op)))
              .containsExactly(false, true, false);
        });
  }

  @Test
  void floatsAreReduced() {
    Op user = Op.of("either", (a, b) -> a.add(b).subtract(a.multiply(b)));
    Serial.check(
        3,
        5,
        (comm, x) -> {
          FloatArray y = FloatArray.rounded(x);
          List<Op> ops = List.of(Op.SUM, Op.PROD, Op.MIN, Op.MAX, user);
          for (int k = 0; k < 5; k++) {
            comm.allReduce(y.slice(k, k + 1), ops.get(k));
          }
          return mix(y.widened()).multiply(comm.rank());
        },
        x ->
            mix(
                    Serial.sum(3, r -> x[r][0]),
                    x[0][1].multiply(x[1][1]).multiply(x[2][1]),
                    best(x, 2, -1),
                    best(x, 3, 1),
                    x[0][4]
                        .subtract(1)
                        .multiply(x[1][4].subtract(1))
                        .multiply(x[2][4].subtract(1))
                        .add(1))
                .multiply(3));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void complexNumbersAreAddedAndMultiplied(boolean byUser) {
    Op product = byUser ? Op.of("product", Complex.class, Complex::multiply) : Op.PROD;
    Serial.check(
        3,
        4,
        (comm, x) -> {
          ComplexArray z = ComplexArray.of(x.select(0, 2), x.select(1, 3));
          comm.scan(z.slice(0, 1), product);
          comm.scan(z.slice(1, 2), Op.SUM);
          return comm.rank() == 2 ? mix(x) : Real.ZERO;
        },
        x -> {
          DerivativeStructure re = x[0][0].multiply(x[1][0]).subtract(x[0][1].multiply(x[1][1]));
          DerivativeStructure im = x[0][0].multiply(x[1][1]).add(x[0][1].multiply(x[1][0]));
          return mix(
              re.multiply(x[2][0]).subtract(im.multiply(x[2][1])),
              re.multiply(x[2][1]).add(im.multiply(x[2][0])),
              Serial.sum(3, r -> x[r][2]),
              Serial.sum(3, r -> x[r][3]));
        });
  }

  record Mean(int count, Real value) {
    Mean with(Mean other) {
      return new Mean(
          count + other.count,
          value.multiply(count).add(other.value.multiply(other.count)).divide(count + other.count));
    }
  }

  @Test
  void aUsersOpMixesPassiveAndActiveFields() {
    Serial.check(
        4,
        1,
        (comm, x) -> {
          Mean mean =
              comm.allReduce(
                  new Mean(comm.rank() + 1, x.get(0)), Op.of("mean", Mean.class, Mean::with));
          assertThat(mean.count).isEqualTo(10);
          return mean.value.sin();
        },
        x -> Serial.sum(4, r -> x[r][0].multiply(r + 1)).divide(10).sin().multiply(4));
  }

  @Test
  void soDoesAHandWrittenOne() {
    OpRule rule =
        new OpRule() {
          @Override
          public void apply(double[] l, double[] r, double[] y) {
            y[0] = l[0] + r[0];
            y[1] = (l[0] * l[1] + r[0] * r[1]) / y[0];
          }

          @Override
          public void tangent(double[] l, double[] r, double[] lDot, double[] rDot, double[] yDot) {
            yDot[1] = (l[0] * lDot[1] + r[0] * rDot[1]) / (l[0] + r[0]);
          }

          @Override
          public void adjoint(double[] l, double[] r, double[] yBar, double[] lBar, double[] rBar) {
            lBar[1] = yBar[1] * l[0] / (l[0] + r[0]);
            rBar[1] = yBar[1] * r[0] / (l[0] + r[0]);
          }
        };
    Op mean = Op.of("mean", TypedBuffer.typeOf(Mean.class), rule);
    Objective share = (comm, x) -> comm.allReduce(new Mean(comm.rank() + 1, x.get(0)), mean).value;
    Example.check(Example.each(6, 3, 2), 9, Example.each(0.5, 1, 1.5), share);
    assertThatThrownBy(
            () ->
                Ampi.run(
                    2,
                    comm ->
                        Derivatives.hessianTimes(comm, share, new double[] {1}, new double[] {1})))
        .hasMessageContaining("the hand-written op mean has no second derivative");
  }

  @Test
  void aUsersOpWorksOnPassiveAndPausedNumbers() {
    Op hypot = Op.of("hypot", Real::hypot);
    Example.check(
        Example.each(3, 4),
        5 * 5 * 7,
        Example.each(25, 25),
        (comm, x) -> {
          Real paused = Tape.paused(() -> comm.allReduce(x.get(0), hypot));
          return x.get(0).multiply(paused).multiply(comm.allReduce(x.get(0).getReal(), hypot));
        });
  }

  @Test
  void aUsersOpThatCapturesAnActiveNumberIsRefused() {
    Objective f =
        (comm, x) -> {
          Real weight = x.get(0);
          return comm.allReduce(weight, Op.of("leaky", (a, b) -> a.add(b).add(weight)));
        };
    assertThatThrownBy(() -> Ampi.run(2, comm -> Derivatives.gradient(comm, f, new double[] {1})))
        .hasMessageContaining("only with its operands and constants");
  }
}
