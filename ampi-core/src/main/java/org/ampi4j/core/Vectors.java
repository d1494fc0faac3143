package org.ampi4j.core;

import java.util.List;
import org.ampi4j.tape.Communicator;
import org.ampi4j.tape.wire.Housekeeping;

/**
 * Arithmetic on passive vectors that are spread over a communicator. All ranks get the same bits
 * from a product, so they take the same branches.
 *
 * @param purpose what the products are for, in reports of a deadlock
 */
public record Vectors(Communicator comm, String purpose) {
  public double dot(double[] a, double[] b) {
    return dots(List.of(a), b)[0];
  }

  /** Several products with b, in one reduction. */
  public double[] dots(List<double[]> each, double[] b) {
    double[] sums = new double[each.size()];
    for (int k = 0; k < sums.length; k++) {
      double[] a = each.get(k);
      double sum = 0;
      for (int i = 0; i < b.length; i++) {
        sum += a[i] * b[i];
      }
      sums[k] = sum;
    }
    return Housekeeping.sum(comm, purpose, sums);
  }

  /** The 2-norm, also where the squares would overflow or underflow. */
  public double norm(double[] a) {
    double squares = dot(a, a);
    if (Double.isNaN(squares) || (squares > 1e-280 && squares < 1e280)) {
      return Math.sqrt(squares);
    }
    double largest = 0;
    for (double entry : a) {
      largest = Math.max(largest, Math.abs(entry));
    }
    largest = Housekeeping.max(comm, purpose, largest)[0];
    if (largest == 0 || Double.isInfinite(largest)) {
      return largest;
    }
    double[] unit = divided(a, largest);
    return largest * Math.sqrt(dot(unit, unit));
  }

  /** Adds a multiple of x to y, and returns y. */
  public static double[] add(double[] y, double factor, double[] x) {
    for (int i = 0; i < y.length; i++) {
      y[i] += factor * x[i];
    }
    return y;
  }

  /** A new vector a + factor b. */
  public static double[] sum(double[] a, double factor, double[] b) {
    return add(a.clone(), factor, b);
  }

  public static double[] scaled(double[] a, double factor) {
    return add(new double[a.length], factor, a);
  }

  public static double[] divided(double[] a, double divisor) {
    double[] quotient = new double[a.length];
    for (int i = 0; i < a.length; i++) {
      quotient[i] = a[i] / divisor;
    }
    return quotient;
  }
}
