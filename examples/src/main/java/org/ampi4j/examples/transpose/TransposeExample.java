package org.ampi4j.examples.transpose;

import static org.ampi4j.examples.cli.BadInput.require;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.ampi4j.Comm;
import org.ampi4j.Derivatives;
import org.ampi4j.Gradient;
import org.ampi4j.Objective;
import org.ampi4j.Op;
import org.ampi4j.Real;
import org.ampi4j.Segments;
import org.ampi4j.check.GradientCheck;
import org.ampi4j.examples.cli.Program;
import org.ampi4j.examples.cli.Report;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The gradient of an objective that transposes a distributed matrix, on up to four ranks. */
@Command(
    name = "transpose",
    description = "A matrix is transposed by one-sided reads, in segments.")
public final class TransposeExample implements Program {
  private static final int MAX_SIZE = 512;
  private static final int WORKERS = 4;

  @Option(names = "--size", paramLabel = "N", description = "Rows and columns of the matrix.")
  int size = 48;

  @Option(names = "--queue", paramLabel = "N", description = "The reads that the queue holds.")
  int queueLimit = 100;

  @Override
  public Report run(Comm world) {
    require(size >= WORKERS && size <= MAX_SIZE, "--size must be from 4 to " + MAX_SIZE);
    require(queueLimit >= 2, "--queue must be at least 2");
    int[] workers = IntStream.range(0, Math.min(world.size(), WORKERS)).toArray();
    if (world.rank() >= workers.length) {
      return report(world, (comm, _) -> comm.allReduce(Real.ZERO, Op.SUM), new double[0]);
    }
    Segments space = Segments.of(world, queueLimit);
    var matrix = new Transposition(space, space.commit(world.group().incl(workers)), size);
    double[] x = new double[matrix.rows() * size];
    Arrays.setAll(x, cell -> entry(matrix.firstRow() + cell / size, cell % size));
    Report report = report(world, (comm, rows) -> comm.allReduce(matrix.share(rows), Op.SUM), x);
    matrix.close();
    return report;
  }

  static double entry(int row, int column) {
    return Math.sin(1 + 0.7 * row + 0.3 * column * column);
  }

  private static Report report(Comm world, Objective f, double[] x) {
    Gradient gradient = Derivatives.gradient(world, f, x);
    return new Report()
        .add("objective", gradient.value())
        .add("gradientNorm", world.norm(gradient.toArray()))
        .add("checkPassed", GradientCheck.of(world, f, x).passed())
        .add("ranks", world.size());
  }
}
