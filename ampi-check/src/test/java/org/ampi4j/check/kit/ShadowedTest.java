package org.ampi4j.check.kit;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.ampi4j.tool.Buffer;
import org.ampi4j.tool.Communicator;
import org.ampi4j.tool.Mode;
import org.ampi4j.tool.Tangents;
import org.ampi4j.types.Datatype;

/**
 * TLS by name. The shadow's numbers lie twice as far apart as the values, so it has a type of its
 * own.
 */
class ShadowedTest extends ToolRanks.Kit {
  @Override
  protected Trial start(Communicator comm, double[] x, double[] direction) {
    Tangents mode = Tangents.shadowed(comm, 1);
    double[] xd = new double[2 * x.length];
    Arrays.setAll(xd, k -> k % 2 == 0 ? direction[k / 2] : Double.NaN);
    return new Trial.Tangent() {
      @Override
      public Mode mode() {
        return mode;
      }

      @Override
      public Buffer buffer(int offset, int count, Datatype type) {
        int[] places =
            type.runs(count).stream()
                .flatMapToInt(
                    run ->
                        IntStream.range(0, (int) run.length())
                            .map(k -> 2 * (offset + k + (int) run.offset() / Double.BYTES)))
                .toArray();
        Datatype spread =
            Datatype.indexed(
                Arrays.stream(places).map(_ -> 1).toArray(), places, Datatype.ACTIVE_DOUBLE);
        return Buffer.of(x, offset, count, type).withShadows(Buffer.of(xd, 0, 1, spread));
      }

      private void assign(int result, double value, double tangent) {
        x[result] = value;
        xd[2 * result] = tangent;
      }

      @Override
      public void constant(int result, double value) {
        assign(result, value, 0);
      }

      @Override
      public void multiplyAdd(int result, int a, int b, int c) {
        assign(result, x[a] * x[b] + x[c], xd[2 * a] * x[b] + x[a] * xd[2 * b] + xd[2 * c]);
      }

      @Override
      public void sine(int result, int a) {
        assign(result, Math.sin(x[a]), Math.cos(x[a]) * xd[2 * a]);
      }

      @Override
      public double[] values() {
        return x.clone();
      }

      @Override
      public double[] tangents() {
        mode.finish();
        return IntStream.range(0, x.length).mapToDouble(i -> xd[2 * i]).toArray();
      }

      @Override
      public void close() {
        mode.close();
      }
    };
  }
}
