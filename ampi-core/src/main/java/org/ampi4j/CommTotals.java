package org.ampi4j;

import java.util.Arrays;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.ampi4j.tape.Arguments;
import org.ampi4j.tape.Communicator;

/** The calls of {@link Comm} that reduce a distributed array to one number, which all ranks get. */
abstract class CommTotals extends CommReductions {
  CommTotals(RankState state, Communicator raw) {
    super(state, raw);
  }

  /** The sum of all ranks' cells. */
  public Real sum(RealArray part) {
    return allReduce(LocalTotals.sum(part), Op.SUM);
  }

  /** The sum of all ranks' cells, added as doubles. */
  public Real sum(FloatArray part) {
    return sum(part.cells);
  }

  /** The sum of all ranks' elements. */
  public Complex sum(ComplexArray part) {
    return allReduce(new Complex(LocalTotals.sum(part.re()), LocalTotals.sum(part.im())), Op.SUM);
  }

  /** The sum of all ranks' elements. */
  public double sum(double[] part) {
    return allReduce(Arrays.stream(part).sum(), Op.SUM);
  }

  /** The sum of all ranks' elements, added as doubles. */
  public double sum(float[] part) {
    return allReduce(widened(part).sum(), Op.SUM);
  }

  /** The sum of all ranks' elements, added as longs. */
  public long sum(int[] part) {
    return allReduce(Arrays.stream(part).asLongStream().sum(), Op.SUM);
  }

  /**
   * The greatest cell of any rank, with the derivative of the first such; minus infinity if there
   * is none.
   */
  public Real max(RealArray part) {
    return allReduce(LocalTotals.extreme(part, 1), Op.MAX);
  }

  /** As {@link #max(RealArray)}. */
  public Real max(FloatArray part) {
    return max(part.cells);
  }

  /** The greatest element of any rank; minus infinity if there is none. */
  public double max(double[] part) {
    return allReduce(Arrays.stream(part).max().orElse(Double.NEGATIVE_INFINITY), Op.MAX);
  }

  /** The greatest element of any rank; minus infinity if there is none. */
  public float max(float[] part) {
    return (float) max(widened(part).toArray());
  }

  /** The greatest element of any rank; the least int if there is none. */
  public int max(int[] part) {
    return allReduce(Arrays.stream(part).max().orElse(Integer.MIN_VALUE), Op.MAX);
  }

  /**
   * The least cell of any rank, with the derivative of the first such; infinity if there is none.
   */
  public Real min(RealArray part) {
    return allReduce(LocalTotals.extreme(part, -1), Op.MIN);
  }

  /** As {@link #min(RealArray)}. */
  public Real min(FloatArray part) {
    return min(part.cells);
  }

  /** The least element of any rank; infinity if there is none. */
  public double min(double[] part) {
    return allReduce(Arrays.stream(part).min().orElse(Double.POSITIVE_INFINITY), Op.MIN);
  }

  /** The least element of any rank; infinity if there is none. */
  public float min(float[] part) {
    return (float) min(widened(part).toArray());
  }

  /** The least element of any rank; the greatest int if there is none. */
  public int min(int[] part) {
    return allReduce(Arrays.stream(part).min().orElse(Integer.MAX_VALUE), Op.MIN);
  }

  /** The dot product of two distributed arrays, whose parts on a rank are equally long. */
  public Real dot(RealArray a, RealArray b) {
    var _ = positions(a.length(), b.length());
    return allReduce(LocalTotals.dot(a, b), Op.SUM);
  }

  /** The dot product, computed in doubles. */
  public Real dot(FloatArray a, FloatArray b) {
    return dot(a.cells, b.cells);
  }

  /** The dot product. */
  public double dot(double[] a, double[] b) {
    return allReduce(positions(a.length, b.length).mapToDouble(i -> a[i] * b[i]).sum(), Op.SUM);
  }

  /** The dot product, computed in doubles. */
  public double dot(float[] a, float[] b) {
    return allReduce(
        positions(a.length, b.length).mapToDouble(i -> (double) a[i] * b[i]).sum(), Op.SUM);
  }

  /** The dot product, computed in longs. */
  public long dot(int[] a, int[] b) {
    return allReduce(
        positions(a.length, b.length).mapToLong(i -> (long) a[i] * b[i]).sum(), Op.SUM);
  }

  /**
   * The 2-norm of a distributed array, as the root of a sum of squares. At zero its gradient is
   * zero.
   */
  public Real norm(RealArray part) {
    Real squares = dot(part, part);
    return squares.getReal() == 0 ? squares.multiply(0) : squares.sqrt();
  }

  /** As {@link #norm(RealArray)}. */
  public Real norm(FloatArray part) {
    return norm(part.cells);
  }

  /** The 2-norm. */
  public double norm(double[] part) {
    return Math.sqrt(dot(part, part));
  }

  /** The 2-norm, computed in doubles. */
  public double norm(float[] part) {
    return Math.sqrt(dot(part, part));
  }

  /** The 2-norm, computed in doubles. */
  public double norm(int[] part) {
    return norm(Arrays.stream(part).asDoubleStream().toArray());
  }

  private static DoubleStream widened(float[] values) {
    return IntStream.range(0, values.length).mapToDouble(i -> values[i]);
  }

  private IntStream positions(int a, int b) {
    if (a != b) {
      throw new Arguments(raw, "dot").bad("the arrays have %d and %d elements".formatted(a, b));
    }
    return IntStream.range(0, a);
  }
}
