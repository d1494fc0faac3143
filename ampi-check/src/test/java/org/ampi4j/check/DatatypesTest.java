package org.ampi4j.check;

import static org.ampi4j.check.Serial.mix;
import static org.ampi4j.types.Datatype.ACTIVE_DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ampi4j.ActiveFloat;
import org.ampi4j.Comm;
import org.ampi4j.Complex;
import org.ampi4j.ComplexArray;
import org.ampi4j.FloatArray;
import org.ampi4j.Real;
import org.ampi4j.RealArray;
import org.ampi4j.Request;
import org.ampi4j.Status;
import org.ampi4j.TypedBuffer;
import org.ampi4j.testing.OnBothTransports;
import org.ampi4j.types.Datatype;
import org.apache.commons.math3.analysis.differentiation.DerivativeStructure;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Derived types, records, floats and complex numbers in messages. */
@OnBothTransports
class DatatypesTest {
  /** Elements of a type from an offset, and the cells that MPI says they are. */
  enum Layout {
    CONTIGUOUS(Datatype.contiguous(2, ACTIVE_DOUBLE), 1, 2, 1, 2, 3, 4),
    VECTOR(Datatype.vector(2, 1, 2, ACTIVE_DOUBLE), 0, 2, 0, 2, 3, 5),
    BACKWARDS(Datatype.vector(4, 1, -2, ACTIVE_DOUBLE), 7, 1, 7, 5, 3, 1),
    INDEXED(
        Datatype.indexed(new int[] {1, 0, 3}, new int[] {6, 9, 1}, ACTIVE_DOUBLE),
        0,
        1,
        6,
        1,
        2,
        3),
    SUBARRAY(
        Datatype.subarray(new int[] {2, 4}, new int[] {2, 2}, new int[] {0, 1}, ACTIVE_DOUBLE),
        0,
        1,
        1,
        2,
        5,
        6),
    STRUCT(
        Datatype.struct(
            new int[] {1, 1}, new long[] {16, 0}, new Datatype[] {ACTIVE_DOUBLE, ACTIVE_DOUBLE}),
        1,
        2,
        3,
        1,
        6,
        4),
    TRANSPOSING(Datatype.resized(Datatype.vector(2, 1, 4, ACTIVE_DOUBLE), 0, 8), 2, 2, 2, 6, 3, 7),
    NESTED(
        Datatype.vector(2, 1, 2, Datatype.resized(Datatype.vector(2, 1, 3, ACTIVE_DOUBLE), 0, 16)),
        0,
        1,
        0,
        3,
        4,
        7);

    @SuppressWarnings("ImmutableEnumChecker")
    final Datatype type;

    final int offset;
    final int count;

    @SuppressWarnings("ImmutableEnumChecker")
    final int[] cells;

    Layout(Datatype type, int offset, int count, int... cells) {
      this.type = type;
      this.offset = offset;
      this.count = count;
      this.cells = cells;
    }

    TypedBuffer in(Comm comm, Object array) {
      return TypedBuffer.of(array, offset, count, comm.commit(type));
    }
  }

  @ParameterizedTest
  @EnumSource
  void oneLayoutIsSentAndAnotherReceived(Layout sent) {
    Layout received =
        Layout.values()[
            (Arrays.asList(Layout.values()).indexOf(sent) + 3) % Layout.values().length];
    Serial.check(
        2,
        8,
        (comm, x) -> {
          Real[] objects = IntStream.range(0, 8).mapToObj(x::get).toArray(Real[]::new);
          Object array = comm.rank() == 0 ? x : objects;
          int peer = 1 - comm.rank();
          assertThat(
                  comm.sendRecv(sent.in(comm, array), peer, 0, received.in(comm, array), peer, 0)
                      .count())
              .isEqualTo(received.count);
          comm.freeType(sent.type);
          return mix(comm.rank() == 0 ? x : RealArray.of(objects));
        },
        x ->
            Serial.sum(
                2,
                rank -> {
                  DerivativeStructure[] y = x[rank].clone();
                  for (int k = 0; k < 4; k++) {
                    y[received.cells[k]] = x[1 - rank][sent.cells[k]];
                  }
                  return mix(y);
                }));
  }

  @ParameterizedTest
  @EnumSource
  void passiveArraysTakeTheSameLayouts(Layout layout) {
    Ranks.runOnce(
        2,
        comm -> {
          comm.commit(layout.type);
          double[] array = IntStream.range(0, 8).mapToDouble(i -> i + 10 * comm.rank()).toArray();
          double[] all = new double[8];
          comm.allGather(
              TypedBuffer.of(array, layout.offset, layout.count, layout.type.passive()), all);
          assertThat(all)
              .containsExactly(
                  IntStream.range(0, 8)
                      .mapToDouble(k -> layout.cells[k % 4] + (k < 4 ? 0 : 10))
                      .toArray());
        });
  }

  record Label(long id, boolean marked, char kind) {}

  record Particle(
      byte flag, Real mass, Label label, Complex spin, @ActiveFloat Real charge, float size) {}

  @Test
  void anyNumberOfNestedRecordsIsReceived() {
    Serial.check(
        3,
        4,
        (comm, x) -> {
          Particle[] mine = new Particle[comm.rank()];
          Arrays.setAll(
              mine,
              k ->
                  new Particle(
                      (byte) -k,
                      x.get(k),
                      new Label(Long.MAX_VALUE - k, k == 1, 'é'),
                      new Complex(x.get(2), x.get(k)),
                      x.get(3),
                      0.1f));
          Request sending = comm.iSend(mine, (comm.rank() + 1) % 3, 5);
          Particle[] got = comm.recv(Particle.class, Comm.ANY_SOURCE, 5);
          sending.waitFor();
          assertThat(got).hasSize((comm.rank() + 2) % 3);
          Real sum = Real.ZERO;
          for (int k = 0; k < got.length; k++) {
            Particle p = got[k];
            assertThat(List.of(p.flag, p.label, p.size))
                .containsExactly((byte) -k, new Label(Long.MAX_VALUE - k, k == 1, 'é'), 0.1f);
            sum = sum.add(mix(RealArray.of(p.mass, p.spin.re(), p.spin.im(), p.charge)));
          }
          return sum;
        },
        x ->
            mix(x[1][0], x[1][2], x[1][0], x[1][3])
                .add(Serial.sum(2, k -> mix(x[2][k], x[2][2], x[2][k], x[2][3]))));
  }

  record Sample(int weight, Real value, Real local) {}

  @Test
  void aStructPicksSomeFieldsOfARecord() {
    Datatype shared =
        Datatype.resized(
            Datatype.struct(
                new int[] {1, 1}, new long[] {8, 0}, new Datatype[] {ACTIVE_DOUBLE, Datatype.INT}),
            0,
            TypedBuffer.typeOf(Sample.class).extent());
    Serial.check(
        2,
        4,
        (comm, x) -> {
          Sample[] samples = {
            new Sample(2 + comm.rank(), x.get(0), x.get(1)),
            new Sample(5 + comm.rank(), x.get(2), x.get(3))
          };
          comm.bcast(TypedBuffer.of(samples, 0, 2, comm.commit(shared)), 1);
          return Stream.of(samples)
              .map(s -> s.value.multiply(s.local).multiply(s.weight))
              .reduce(Real.ZERO, Real::add);
        },
        x ->
            Serial.sum(
                2,
                r ->
                    x[1][0]
                        .multiply(x[r][1])
                        .multiply(3)
                        .add(x[1][2].multiply(x[r][3]).multiply(6))));
  }

  @Test
  void aMessageMayEndInsideARecord() {
    record Head(int weight, Real value) {}
    Serial.check(
        2,
        2,
        (comm, x) -> {
          Sample[] sample = {new Sample(1, x.get(0), x.get(1))};
          Status status =
              comm.sendRecv(
                  new Head[] {new Head(4, x.get(0))},
                  1 - comm.rank(),
                  0,
                  sample,
                  1 - comm.rank(),
                  0);
          assertThat(status.count()).isEqualTo(Comm.UNDEFINED);
          return sample[0].value.multiply(sample[0].local).multiply(sample[0].weight + comm.rank());
        },
        x -> Serial.sum(2, r -> x[1 - r][0].multiply(x[r][1]).multiply(4 + r)));
  }

  @Test
  void floatsTravelAsFloats() {
    Serial.check(
        3,
        2,
        (comm, x) -> {
          FloatArray all = FloatArray.zeros(7);
          comm.allGatherv(FloatArray.rounded(x), all, new int[] {2, 2, 2}, new int[] {5, 0, 2});
          comm.sendRecvReplace(
              all.select(6, 0), (comm.rank() + 1) % 3, 0, (comm.rank() + 2) % 3, 0);
          return comm.rank() == 1 ? mix(all.widened()) : Real.ZERO;
        },
        x -> mix(x[1][0], x[1][1], x[2][0], x[2][1], x[0][0].multiply(0), x[0][0], x[0][1]));
    Ranks.runOnce(
        1,
        comm -> {
          FloatArray tenth = FloatArray.zeros(1);
          comm.sendRecv(FloatArray.rounded(RealArray.of(0.1)), 0, 0, tenth, 0, 0);
          assertThat(tenth.get(0).getReal()).isEqualTo(0.1f);
        });
  }

  @Test
  void complexArraysMeetArraysOfComplex() {
    Serial.check(
        2,
        4,
        (comm, x) -> {
          ComplexArray z = ComplexArray.of(x.slice(0, 2), x.slice(2, 4));
          Complex[] got = new Complex[2];
          comm.allToAll(z, got);
          comm.scatter(got, z.slice(1, 2), 1);
          return mix(x);
        },
        x -> Serial.sum(2, r -> mix(x[r][0], x[r][1], x[r][2], x[r][3])));
  }

  @Test
  void everyPassivePrimitiveArrivesInEveryMode() {
    Supplier<List<Object>> sent =
        () ->
            List.of(
                new boolean[] {true, false},
                new byte[] {-1, 2},
                new char[] {'a', '\uffff'},
                new short[] {-3, 4},
                new int[] {-5, 6},
                new long[] {Long.MIN_VALUE, 7},
                new float[] {0.1f, Float.NaN},
                new double[] {-0.0, 1e300});
    Serial.check(
        2,
        1,
        (comm, x) -> {
          for (Object array : sent.get()) {
            Object got = java.lang.reflect.Array.newInstance(array.getClass().componentType(), 2);
            assertThat(comm.sendRecv(array, 1 - comm.rank(), 0, got, 1 - comm.rank(), 0).count())
                .isEqualTo(2);
            assertThat(got).isEqualTo(array);
          }
          return x.get(0);
        },
        x -> x[0][0].add(x[1][0]));
  }
}
