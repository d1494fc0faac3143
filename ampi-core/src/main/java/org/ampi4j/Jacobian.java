package org.ampi4j;

import java.util.stream.IntStream;
import org.ampi4j.tape.Arguments;

/**
 * A dense Jacobian: by tangents if there are few inputs, and by adjoints if there are few outputs.
 */
final class Jacobian {
  /** Each lane takes the memory of all arrays once more. */
  private static final int LANES = 16;

  /** About how many tangents cost as much as an adjoint. */
  private static final int TANGENTS_PER_ADJOINT = 2;

  final double[] values;
  final Partition outputs;

  /** One for each of this rank's outputs. */
  final double[][] rows;

  private final Comm comm;
  private final VectorFunction f;
  private final double[] x;
  private final Partition inputs;

  Jacobian(Comm comm, VectorFunction f, double[] x) {
    this.comm = comm;
    this.f = f;
    this.x = x;
    values = Derivatives.values(comm, f, x);
    inputs = new Partition(comm, x.length);
    outputs = new Partition(comm, values.length);
    rows = new double[values.length][inputs.total];
    if (inputs.total <= (long) TANGENTS_PER_ADJOINT * outputs.total) {
      for (int first = 0; first < inputs.total; first += LANES) {
        columns(first);
      }
    } else {
      for (int first = 0; first < outputs.total; first += LANES) {
        rows(first);
      }
    }
  }

  private static double[][] units(Partition of, int first) {
    return IntStream.range(first, first + Math.min(LANES, of.total - first))
        .mapToObj(of::unit)
        .toArray(double[][]::new);
  }

  private void columns(int first) {
    Products columns = Derivatives.pushforward(comm, f, x, units(inputs, first));
    for (int lane = 0; lane < columns.count(); lane++) {
      double[] column = columns.get(lane);
      if (column.length != rows.length) {
        throw new Arguments(comm.raw, "jacobian")
            .bad("the output's length changes from run to run");
      }
      for (int row = 0; row < rows.length; row++) {
        rows[row][first + lane] = column[row];
      }
    }
  }

  private void rows(int first) {
    Products parts = Derivatives.pullback(comm, f, x, units(outputs, first));
    for (int lane = 0; lane < parts.count(); lane++) {
      int owner = outputs.owner(first + lane);
      double[] row = owner == comm.rank() ? rows[first + lane - outputs.offset] : null;
      comm.gatherv(parts.get(lane), row, inputs.counts, null, owner);
    }
  }
}
