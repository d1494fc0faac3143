package org.ampi4j.check.kit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import org.ampi4j.tool.Buffer;
import org.ampi4j.tool.Communicator;
import org.ampi4j.tool.Forward;
import org.ampi4j.tool.Mode;
import org.ampi4j.tool.Reverse;
import org.ampi4j.types.Datatype;

/** FW and BW by name, with statements as a source transformer would emit them. */
class TransformedTest extends ToolRanks.Kit {
  @Override
  protected Trial start(Communicator comm, double[] x, double[] direction) {
    Forward forward = new Forward(comm);
    Deque<Consumer<Reverse>> stack = new ArrayDeque<>();
    double[] xb = new double[x.length];
    double[] start = x.clone();
    return new Trial.Transformed() {
      @Override
      public Mode mode() {
        return forward;
      }

      @Override
      public Buffer buffer(int offset, int count, Datatype type) {
        return Buffer.of(x, offset, count, type).restoring();
      }

      @Override
      public Buffer adjointBuffer(int offset, int count, Datatype type) {
        return Buffer.of(xb, offset, count, type);
      }

      @Override
      public void push(Consumer<Reverse> reverseCall) {
        stack.push(reverseCall);
      }

      // A reverse statement reads its arguments from x, so receives must be restored.
      private void assign(int result, double value, DoubleConsumer reverse) {
        double old = x[result];
        x[result] = value;
        push(
            _ -> {
              double bar = xb[result];
              x[result] = old;
              xb[result] = 0;
              reverse.accept(bar);
            });
      }

      @Override
      public void constant(int result, double value) {
        assign(result, value, _ -> {});
      }

      @Override
      public void multiplyAdd(int result, int a, int b, int c) {
        assign(
            result,
            x[a] * x[b] + x[c],
            bar -> {
              xb[a] += bar * x[b];
              xb[b] += bar * x[a];
              xb[c] += bar;
            });
      }

      @Override
      public void sine(int result, int a) {
        assign(result, Math.sin(x[a]), bar -> xb[a] += bar * Math.cos(x[a]));
      }

      @Override
      public double[] values() {
        return x.clone();
      }

      @Override
      public double[] adjoints(double[] seeds) {
        System.arraycopy(seeds, 0, xb, 0, xb.length);
        Reverse reverse = forward.reverse(1);
        reverse.associate(x, xb);
        stack.forEach(step -> step.accept(reverse));
        reverse.finish();
        assertThat(x).as("the restored values").containsExactly(start);
        return xb;
      }

      @Override
      public void close() {
        forward.close();
      }
    };
  }
}
