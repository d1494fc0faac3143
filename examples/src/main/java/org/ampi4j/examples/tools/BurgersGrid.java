package org.ampi4j.examples.tools;

import java.util.Arrays;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.ampi4j.tool.Buffer;
import org.ampi4j.tool.Call;
import org.ampi4j.tool.Communicator;

/**
 * One rank's rows of the Burgers workload, with a ghost row on either side. Cell c is in row c /
 * size. The inputs are the interior cells of u and v, and the objective is the sum of their squares
 * at the end.
 */
final class BurgersGrid {
  static final double ADVECTION = 0.06;
  static final double DIFFUSION = 0.036;

  final Communicator comm;
  final int size;
  final int rows;
  final int cells;

  /** The interior cells. */
  final int[] interior;

  private final int firstRow;

  BurgersGrid(Communicator comm, int size) {
    this.comm = comm;
    this.size = size;
    firstRow = 1 + comm.rank() * (size - 2) / comm.size();
    rows = 1 + (comm.rank() + 1) * (size - 2) / comm.size() - firstRow;
    cells = (rows + 2) * size;
    interior =
        IntStream.range(size, cells - size)
            .filter(c -> c % size > 0 && c % size < size - 1)
            .toArray();
  }

  double[] initialU() {
    return field((x, y) -> Math.sin(x + 0.3) * Math.cos(y + 0.1));
  }

  double[] initialV() {
    return field((x, y) -> 0.5 * Math.cos(x + 0.2) * Math.sin(2 * y + 0.4));
  }

  private double[] field(DoubleBinaryOperator function) {
    double spacing = 2 * Math.PI / (size - 1);
    return IntStream.range(0, cells)
        .mapToDouble(
            c ->
                function.applyAsDouble(
                    (c % size) * spacing, (firstRow - 1 + Math.floorDiv(c, size)) * spacing))
        .toArray();
  }

  /**
   * The call that sends the first row down and fills the upper ghost row; {@code row} gives the
   * buffer from a cell on.
   */
  Call downwards(IntFunction<Buffer> row) {
    return Call.sendRecv(
        comm, row.apply(size), neighbour(-1), 0, row.apply((rows + 1) * size), neighbour(1), 0);
  }

  /** The call that sends the last row up and fills the lower ghost row. */
  Call upwards(IntFunction<Buffer> row) {
    return Call.sendRecv(
        comm, row.apply(rows * size), neighbour(1), 1, row.apply(0), neighbour(-1), 1);
  }

  private int neighbour(int side) {
    int rank = comm.rank() + side;
    return rank >= 0 && rank < comm.size() ? rank : Communicator.PROC_NULL;
  }

  /** This rank's share of the dot product of two pairs of fields, over the interior. */
  double dot(double[] u, double[] v, double[] otherU, double[] otherV) {
    return Arrays.stream(interior).mapToDouble(c -> u[c] * otherU[c] + v[c] * otherV[c]).sum();
  }
}
