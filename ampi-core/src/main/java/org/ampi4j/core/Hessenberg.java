package org.ampi4j.core;

import java.util.ArrayList;
import java.util.List;

/**
 * GMRES's least-squares problem, min |e1 - H y|, kept triangular by Givens rotations as H grows.
 */
final class Hessenberg {
  private record Rotation(double cos, double sin) {}

  private final List<double[]> columns = new ArrayList<>();
  private final List<Rotation> rotations = new ArrayList<>();
  private final List<Double> rotated = new ArrayList<>();
  private double rest = 1;

  int size() {
    return columns.size();
  }

  double residual() {
    return Math.abs(rest);
  }

  /** Adds a column of {@code size() + 2} entries, unless it makes H singular or is not finite. */
  boolean append(double[] column) {
    int last = size();
    for (int k = 0; k < last; k++) {
      Rotation by = rotations.get(k);
      double upper = by.cos * column[k] + by.sin * column[k + 1];
      column[k + 1] = by.cos * column[k + 1] - by.sin * column[k];
      column[k] = upper;
    }
    double pivot = Math.hypot(column[last], column[last + 1]);
    if (pivot == 0 || !Double.isFinite(pivot)) {
      return false;
    }
    Rotation by = new Rotation(column[last] / pivot, column[last + 1] / pivot);
    column[last] = pivot;
    columns.add(column);
    rotations.add(by);
    rotated.add(by.cos * rest);
    rest *= -by.sin;
    return true;
  }

  double[] solve() {
    double[] y = rotated.stream().mapToDouble(Double::doubleValue).toArray();
    for (int k = y.length - 1; k >= 0; k--) {
      double[] column = columns.get(k);
      y[k] /= column[k];
      for (int row = 0; row < k; row++) {
        y[row] -= y[k] * column[row];
      }
    }
    return y;
  }
}
