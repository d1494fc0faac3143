package org.ampi4j;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.ampi4j.tape.Arguments;
import org.ampi4j.tape.wire.Housekeeping;

/**
 * Evaluates and differentiates functions of a distributed input. All ranks of the communicator make
 * the same call, each with its own part of the input, which may be empty and is not changed.
 * Evaluations do not nest.
 *
 * <p>If the ranks' calls do not match, a request is left open, or an {@link Objective} returns
 * different numbers, every rank gets an {@link org.ampi4j.types.AmpiException} in place of a
 * derivative.
 */
public final class Derivatives {
  private Derivatives() {}

  /** The value alone. Nothing is recorded. */
  public static double value(Comm comm, Objective f, double[] x) {
    try (Pass pass = Pass.plain(comm, "value")) {
      return evaluate(pass, comm, "value", f, RealArray.of(x)).getReal();
    }
  }

  /** This rank's part of the output alone, in row-major order. Nothing is recorded. */
  public static double[] values(Comm comm, VectorFunction f, double[] x) {
    try (Pass pass = Pass.plain(comm, "values")) {
      double[] y = f.evaluate(comm, RealArray.of(x)).toArray();
      var _ = pass.check();
      return y;
    }
  }

  /** The value and the gradient, by one recorded run and one reverse sweep. */
  public static Gradient gradient(Comm comm, Objective f, double[] x) {
    return gradient(comm, f, x, new double[x.length]);
  }

  /**
   * As {@link #gradient(Comm, Objective, double[])}, into an array that the result goes on using.
   */
  public static Gradient gradient(Comm comm, Objective f, double[] x, double[] into) {
    requireLength(comm, "gradient", "the array for the gradient", into.length, x.length);
    try (Pass pass = Pass.recorded(comm, "gradient", 0)) {
      RealArray input = RealArray.of(x);
      pass.input(input, into);
      Real y = evaluate(pass, comm, "gradient", f, input);
      pass.output(pass.buffer(y), new double[] {seed(comm)});
      pass.reverse(1);
      return new Gradient(y.getReal(), into, pass.statistics());
    }
  }

  /** The value and the derivative along a direction, of which each rank gives its part. */
  public static Tangent tangent(Comm comm, Objective f, double[] x, double[] direction) {
    return tangent(comm, f, x, direction, TangentMode.BUNDLED);
  }

  /**
   * As {@link #tangent(Comm, Objective, double[], double[])}, with a choice of how tangents travel.
   */
  public static Tangent tangent(
      Comm comm, Objective f, double[] x, double[] direction, TangentMode mode) {
    requireLength(comm, "tangent", "the direction", direction.length, x.length);
    try (Pass pass = Pass.tangent(comm, "tangent", 1, mode)) {
      Real y = evaluate(pass, comm, "tangent", f, moving(x, direction));
      return new Tangent(y.getReal(), y.tangent(0));
    }
  }

  /**
   * The Jacobian times each direction, in one run. All ranks give equally many directions, each as
   * long as their part of the input.
   */
  public static Products pushforward(
      Comm comm, VectorFunction f, double[] x, double[]... directions) {
    return pushforward(comm, f, x, TangentMode.BUNDLED, directions);
  }

  /**
   * As {@link #pushforward(Comm, VectorFunction, double[], double[][])}, with a choice of how
   * tangents travel.
   */
  public static Products pushforward(
      Comm comm, VectorFunction f, double[] x, TangentMode mode, double[]... directions) {
    int lanes = lanes(comm, "pushforward", directions);
    double[] dots = join(comm, "pushforward", directions, x.length);
    try (Pass pass = Pass.tangent(comm, "pushforward", lanes, mode)) {
      RealArray y = f.evaluate(comm, moving(x, dots));
      double[] products = new double[Math.multiplyExact(lanes, y.length())];
      CellBuffer.of(y).packTangents(MemorySegment.ofArray(products));
      // After the check, other ranks are free to write to an output that a window exposes.
      double[] values = y.toArray();
      var _ = pass.check();
      return new Products(values, products, lanes);
    }
  }

  /**
   * The transposed Jacobian times each seed, in one sweep: the gradient of the sum over all ranks
   * of seed times output. All ranks give equally many seeds, each as long as their part of the
   * output.
   */
  public static Products pullback(Comm comm, VectorFunction f, double[] x, double[]... seeds) {
    int lanes = lanes(comm, "pullback", seeds);
    double[] products = new double[Math.multiplyExact(lanes, x.length)];
    try (Pass pass = Pass.recorded(comm, "pullback", 0)) {
      RealArray input = RealArray.of(x);
      pass.input(input, products);
      RealArray y = f.evaluate(comm, input);
      pass.output(CellBuffer.of(y), join(comm, "pullback", seeds, y.length()));
      double[] values = y.toArray();
      var _ = pass.check();
      pass.reverse(lanes);
      return new Products(values, products, lanes);
    }
  }

  /**
   * The Hessian times each direction, in one run and one sweep. It is the pushforward of the
   * gradient, so the result's {@link Products#values values} are this rank's part of the gradient.
   */
  public static Products hessianTimes(Comm comm, Objective f, double[] x, double[]... directions) {
    int lanes = lanes(comm, "hessianTimes", directions);
    double[] dots = join(comm, "hessianTimes", directions, x.length);
    double[] adjoints = new double[Math.multiplyExact(1 + lanes, x.length)];
    try (Pass pass = Pass.recorded(comm, "hessianTimes", lanes)) {
      RealArray input = moving(x, dots);
      pass.input(input, adjoints);
      Real y = evaluate(pass, comm, "hessianTimes", f, input);
      double[] seeds = new double[1 + lanes];
      seeds[0] = seed(comm);
      pass.output(pass.buffer(y), seeds);
      pass.reverse(1 + lanes);
    }
    return new Products(
        Arrays.copyOf(adjoints, x.length),
        Arrays.copyOfRange(adjoints, x.length, adjoints.length),
        lanes);
  }

  /**
   * This rank's rows of the Jacobian: for each of its outputs, the derivatives by the inputs of all
   * ranks, in the order of the ranks. After one plain run it takes tangents or adjoints, whichever
   * are cheaper, 16 at a time.
   */
  public static double[][] jacobian(Comm comm, VectorFunction f, double[] x) {
    return new Jacobian(comm, f, x).rows;
  }

  private static Real evaluate(Pass pass, Comm comm, String call, Objective f, RealArray x) {
    Real y = f.evaluate(comm, x);
    boolean varies = !y.isConstantIn(pass.evaluation);
    Agreement.require(comm.raw, call, y, varies, pass.check());
    return y;
  }

  /** All ranks hold the objective, and it counts once. */
  private static double seed(Comm comm) {
    return comm.rank() == 0 ? 1 : 0;
  }

  private static RealArray moving(double[] x, double[] dots) {
    RealArray input = RealArray.of(x);
    CellBuffer.of(input).unpackTangents(MemorySegment.ofArray(dots), x.length);
    return input;
  }

  private static int lanes(Comm comm, String call, double[][] vectors) {
    Arguments check = new Arguments(comm.raw, call);
    double[] most = Housekeeping.max(comm.raw, call, vectors.length, -vectors.length);
    if (most[0] != -most[1] || vectors.length == 0) {
      throw check.bad(
          "all ranks must give equally many vectors, and at least one, but give %.0f to %.0f"
              .formatted(-most[1], most[0]));
    }
    return vectors.length;
  }

  private static double[] join(Comm comm, String call, double[][] vectors, int length) {
    double[] joined = new double[Math.multiplyExact(vectors.length, length)];
    for (int lane = 0; lane < vectors.length; lane++) {
      requireLength(comm, call, "vector " + lane, vectors[lane].length, length);
      System.arraycopy(vectors[lane], 0, joined, lane * length, length);
    }
    return joined;
  }

  private static void requireLength(Comm comm, String call, String what, int given, int needed) {
    if (given != needed) {
      throw new Arguments(comm.raw, call)
          .bad("%s has %d entries, but needs %d".formatted(what, given, needed));
    }
  }
}
