package org.ampi4j.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.ampi4j.Comm;
import org.ampi4j.Complex;
import org.ampi4j.ComplexArray;
import org.ampi4j.FloatArray;
import org.ampi4j.RealArray;
import org.ampi4j.testing.OnBothTransports;
import org.apache.commons.math3.analysis.differentiation.DerivativeStructure;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The one-line totals of a distributed array. Rank 1 of 3 has an empty part. */
@OnBothTransports
class TotalsTest {
  private static RealArray part(Comm comm, RealArray x, int from) {
    return x.slice(from, comm.rank() == 1 ? from : from + 2);
  }

  private static Stream<DerivativeStructure> whole(DerivativeStructure[][] x) {
    return Stream.of(x[0][0], x[0][1], x[2][0], x[2][1]);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void activeTotalsAreThoseOfTheWholeArray(boolean floats) {
    Serial.check(
        3,
        4,
        (comm, x) -> {
          RealArray a = part(comm, x, 0);
          RealArray b = part(comm, x, 2);
          FloatArray fa = FloatArray.rounded(a);
          Complex z = comm.sum(ComplexArray.of(a, b));
          return Serial.mix(
                  floats
                      ? RealArray.of(
                          comm.sum(fa),
                          comm.max(fa),
                          comm.min(fa),
                          comm.dot(fa, FloatArray.rounded(b)),
                          comm.norm(fa),
                          z.im())
                      : RealArray.of(
                          comm.sum(a),
                          comm.max(a),
                          comm.min(a),
                          comm.dot(a, b),
                          comm.norm(a),
                          z.im()))
              .multiply(comm.rank());
        },
        x -> {
          Comparator<DerivativeStructure> byValue =
              Comparator.comparingDouble(DerivativeStructure::getValue);
          return Serial.mix(
                  whole(x).reduce(DerivativeStructure::add).orElseThrow(),
                  whole(x).max(byValue).orElseThrow(),
                  whole(x).min(byValue).orElseThrow(),
                  Serial.sum(4, k -> x[k & 2][k & 1].multiply(x[k & 2][2 + (k & 1)])),
                  Serial.sum(4, k -> x[k & 2][k & 1].pow(2)).sqrt(),
                  Serial.sum(4, k -> x[k & 2][2 + (k & 1)]))
              .multiply(3);
        });
  }

  @Test
  void theFirstOfEqualCellsHasTheDerivative() {
    double[][] x = {{1, 5, 5}, {5, 1, 1}};
    Example.check(
        x,
        2 * 15,
        new double[][] {{20, 2, 0}, {0, 0, 0}},
        (comm, v) -> comm.max(v).add(comm.min(v).multiply(10)));
  }

  @Test
  void theNormOfZeroHasNoSlope() {
    double[][] zeros = {{0, 0}, {0}};
    Example.check(zeros, 0, zeros, Comm::norm);
  }

  @Test
  void passiveTotalsDoNotOverflow() {
    Ranks.runOnce(
        3,
        comm -> {
          int[] ints = comm.rank() == 1 ? new int[0] : new int[] {2_000_000_000, -comm.rank()};
          assertThat(List.of(comm.sum(ints), comm.dot(ints, ints)))
              .containsExactly(3_999_999_998L, 8_000_000_000_000_000_004L);
          assertThat(List.of(comm.max(ints), comm.min(ints))).containsExactly(2_000_000_000, -2);
          assertThat(comm.norm(ints)).isCloseTo(2e9 * Math.sqrt(2), within(1e-6));
          double[] doubles = comm.rank() == 1 ? new double[0] : new double[] {-3, comm.rank() * 2};
          float[] floats = comm.rank() == 1 ? new float[0] : new float[] {-3, comm.rank() * 2};
          assertThat(
                  List.of(
                      comm.sum(doubles),
                      comm.max(doubles),
                      comm.min(doubles),
                      comm.dot(doubles, doubles),
                      comm.norm(doubles)))
              .containsExactly(-2.0, 4.0, -3.0, 34.0, Math.sqrt(34))
              .containsExactly(
                  comm.sum(floats),
                  (double) comm.max(floats),
                  (double) comm.min(floats),
                  comm.dot(floats, floats),
                  comm.norm(floats));
          assertThat(comm.max(RealArray.zeros(0)).getReal()).isEqualTo(Double.NEGATIVE_INFINITY);
          assertThat(comm.min(new double[] {1, comm.rank() == 2 ? Double.NaN : 0})).isNaN();
        });
  }
}
