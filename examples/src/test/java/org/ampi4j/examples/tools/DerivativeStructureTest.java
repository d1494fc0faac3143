package org.ampi4j.examples.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;
import org.ampi4j.check.kit.ConformanceKit;
import org.ampi4j.check.kit.Trial;
import org.ampi4j.tool.Buffer;
import org.ampi4j.tool.Call;
import org.ampi4j.tool.Communicator;
import org.ampi4j.tool.Job;
import org.ampi4j.tool.Mode;
import org.ampi4j.tool.Place;
import org.ampi4j.tool.Tangents;
import org.ampi4j.tool.TaylorBinding;
import org.ampi4j.tool.Window;
import org.ampi4j.types.Datatype;
import org.ampi4j.types.OpRule;
import org.ampi4j.types.Primitive;
import org.ampi4j.types.Reduction;
import org.apache.commons.math3.analysis.differentiation.DerivativeStructure;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DerivativeStructureTest extends ConformanceKit {
  private static final DerivativeStructureBinding BINDING = new DerivativeStructureBinding(2, 4);

  private static void compose(
      DerivativeStructure[] l, DerivativeStructure[] r, DerivativeStructure[] y) {
    y[0] = l[0].multiply(r[0]);
    y[1] = l[0].multiply(r[1]).add(l[1]);
  }

  private static final Reduction COMPOSE =
      BINDING.op("compose", 2, DerivativeStructureTest::compose);

  @Override
  protected Trial start(Communicator comm, double[] inputs, double[] direction) {
    Tangents mode = Tangents.bundled(comm, BINDING.lanes());
    DerivativeStructure[] x = new DerivativeStructure[inputs.length];
    Arrays.setAll(
        x, i -> new DerivativeStructure(2, 4, 1, 0).multiply(direction[i]).add(inputs[i]));
    return new Trial.Tangent() {
      @Override
      public Mode mode() {
        return mode;
      }

      @Override
      public Buffer buffer(int offset, int count, Datatype type) {
        return Buffer.of(BINDING, x, offset, count, type);
      }

      @Override
      public void constant(int result, double value) {
        BINDING.setValue(x, result, value);
      }

      @Override
      public void multiplyAdd(int result, int a, int b, int c) {
        x[result] = x[a].multiply(x[b]).add(x[c]);
      }

      @Override
      public void sine(int result, int a) {
        x[result] = x[a].sin();
      }

      @Override
      public double[] values() {
        return Stream.of(x).mapToDouble(DerivativeStructure::getValue).toArray();
      }

      @Override
      public Reduction composition(Reduction byRule) {
        return COMPOSE;
      }

      @Override
      public double[] tangents() {
        mode.finish();
        return Stream.of(x).mapToDouble(number -> number.getPartialDerivative(0, 1)).toArray();
      }

      @Override
      public void close() {
        mode.close();
      }
    };
  }

  private static DerivativeStructure[] operand(int rank) {
    DerivativeStructure s = new DerivativeStructure(2, 4, 0, 0.3);
    DerivativeStructure t = new DerivativeStructure(2, 4, 1, 0.7);
    return new DerivativeStructure[] {
      s.multiply(rank + 1).add(t.multiply(s)).sin(), t.multiply(2 - rank).subtract(s).cos()
    };
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Timeout(60)
  void everyMixedDerivativeOfAReductionIsThatOfASerialLoop(boolean shadowed) {
    Map<Reduction, TaylorBinding.Arithmetic<DerivativeStructure[]>> ops =
        Map.of(
            Reduction.SUM,
            (l, r, y) -> Arrays.setAll(y, k -> l[k].add(r[k])),
            Reduction.PROD,
            (l, r, y) -> Arrays.setAll(y, k -> l[k].multiply(r[k])),
            Reduction.MAX,
            (l, r, y) -> Arrays.setAll(y, k -> l[k].getValue() >= r[k].getValue() ? l[k] : r[k]),
            COMPOSE,
            DerivativeStructureTest::compose);
    Job.run(
        5,
        comm ->
            ops.forEach(
                (op, serial) -> {
                  DerivativeStructure[] expected = operand(0);
                  for (int rank = 1; rank <= comm.rank(); rank++) {
                    serial.apply(expected.clone(), operand(rank), expected);
                  }
                  DerivativeStructure[] y = operand(comm.rank());
                  Buffer pair =
                      Buffer.of(
                          BINDING,
                          y,
                          0,
                          1,
                          Datatype.fields(Primitive.ACTIVE_DOUBLE, Primitive.ACTIVE_DOUBLE));
                  try (Tangents mode =
                      shadowed
                          ? Tangents.shadowed(comm, BINDING.lanes())
                          : Tangents.bundled(comm, BINDING.lanes())) {
                    mode.run(Call.scan(comm, pair, pair, op));
                    mode.finish();
                  }
                  for (int k = 0; k < 2; k++) {
                    assertThat(y[k].getAllDerivatives())
                        .as(op.name())
                        .containsExactly(expected[k].getAllDerivatives(), within(1e-9));
                  }
                }));
  }

  @Test
  @Timeout(60)
  void soIsThatOfAProductInAWindow() {
    Job.run(
        3,
        comm -> {
          DerivativeStructure[] y = operand(comm.rank());
          try (Tangents mode = Tangents.bundled(comm, BINDING.lanes())) {
            Window window = Window.create(mode, comm, Buffer.of(BINDING, y, 0, 1));
            window.fence();
            window.accumulate(
                Buffer.of(BINDING, y, 1, 1), Place.at((comm.rank() + 1) % 3, 0), Reduction.PROD);
            window.fence();
            window.free();
            mode.finish();
          }
          DerivativeStructure expected =
              operand(comm.rank())[0].multiply(operand((comm.rank() + 2) % 3)[1]);
          assertThat(y[0].getAllDerivatives())
              .containsExactly(expected.getAllDerivatives(), within(1e-10));
        });
  }

  @Test
  @Timeout(60)
  void anOpWithFirstDerivativesAloneIsRefused() {
    OpRule unused =
        (OpRule)
            Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {OpRule.class}, (_, _, _) -> null);
    Job.run(
        1,
        comm -> {
          Buffer y = Buffer.of(BINDING, operand(0), 0, 1);
          Tangents mode = Tangents.bundled(comm, BINDING.lanes());
          assertThatThrownBy(
                  () ->
                      mode.run(
                          Call.allReduce(
                              comm, y, y, Reduction.of("mine", Datatype.ACTIVE_DOUBLE, unused))))
              .hasMessageContaining("the op mine has first derivatives at most");
          mode.finish();
        });
  }
}
