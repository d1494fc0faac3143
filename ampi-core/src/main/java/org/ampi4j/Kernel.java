package org.ampi4j;

import java.io.Serializable;
import java.lang.reflect.Method;

/**
 * Hot loops, written as plain Java on doubles and compiled to vector code for values, tangents and
 * adjoints. A call is one record on the tape, however long its range.
 *
 * {@snippet :
 * Kernel.forEach(u.indices().shrink(1), i -> next.put(i, u.at(i) + r * (u.at(i - 1) - u.at(i + 1))));
 * Real energy = Kernel.sum(u.indices(), i -> u.at(i) * u.at(i));
 * }
 *
 * <p>A body reads with {@link RealArray#at(int)} and {@link Real#at()}, and writes with {@link
 * RealArray#put(int, double)} and {@link RealArray#add(int, double)}. It may use locals, branches,
 * loops, helper methods and {@link Math}, and read fields and Java arrays, which are constants.
 *
 * <p>Iterations must be independent: a cell that one puts, no other may touch, and a cell that one
 * adds to, others may only add to. The order of the iterations, and so of sums, is not specified.
 *
 * <p>Every method throws {@link UnsupportedOperationException} if the body cannot be compiled,
 * {@link IllegalArgumentException} if its iterations depend on each other or its number of indices
 * is not the range's, and what the body would throw as Java, such as {@link
 * IndexOutOfBoundsException}. An empty range does nothing.
 */
@SuppressWarnings("FunctionalInterfaceClash") // The number of a lambda's parameters decides.
public final class Kernel {
  /** One iteration of a loop in one dimension. */
  @FunctionalInterface
  public interface Body1 extends Serializable {
    void run(int i);
  }

  /** One iteration of a loop over rows j and columns i. */
  @FunctionalInterface
  public interface Body2 extends Serializable {
    void run(int j, int i);
  }

  /** One iteration of a loop over planes k, rows j and columns i. */
  @FunctionalInterface
  public interface Body3 extends Serializable {
    void run(int k, int j, int i);
  }

  /** One term of a sum in one dimension. */
  @FunctionalInterface
  public interface Term1 extends Serializable {
    double at(int i);
  }

  /** One term of a sum over rows j and columns i. */
  @FunctionalInterface
  public interface Term2 extends Serializable {
    double at(int j, int i);
  }

  /** One term of a sum over planes k, rows j and columns i. */
  @FunctionalInterface
  public interface Term3 extends Serializable {
    double at(int k, int j, int i);
  }

  private static final Method BODY1 = entry(Body1.class);
  private static final Method BODY2 = entry(Body2.class);
  private static final Method BODY3 = entry(Body3.class);
  private static final Method TERM1 = entry(Term1.class);
  private static final Method TERM2 = entry(Term2.class);
  private static final Method TERM3 = entry(Term3.class);

  private Kernel() {}

  private static Method entry(Class<?> body) {
    return body.getMethods()[0];
  }

  /** Runs a body for every index of a range of one dimension. */
  public static void forEach(Range range, Body1 body) {
    var _ = KernelCall.run("Kernel.forEach", range, body, BODY1);
  }

  /** Runs a body for every index of a range of two dimensions. */
  public static void forEach(Range range, Body2 body) {
    var _ = KernelCall.run("Kernel.forEach", range, body, BODY2);
  }

  /** Runs a body for every index of a range of three dimensions. */
  public static void forEach(Range range, Body3 body) {
    var _ = KernelCall.run("Kernel.forEach", range, body, BODY3);
  }

  /** This rank's sum of a term over a range of one dimension. The term may write too. */
  public static Real sum(Range range, Term1 term) {
    return KernelCall.run("Kernel.sum", range, term, TERM1);
  }

  /** This rank's sum of a term over a range of two dimensions. The term may write too. */
  public static Real sum(Range range, Term2 term) {
    return KernelCall.run("Kernel.sum", range, term, TERM2);
  }

  /** This rank's sum of a term over a range of three dimensions. The term may write too. */
  public static Real sum(Range range, Term3 term) {
    return KernelCall.run("Kernel.sum", range, term, TERM3);
  }
}
