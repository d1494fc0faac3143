package org.ampi4j;

/** One rank's share of a total. */
final class LocalTotals {
  private LocalTotals() {}

  static Real sum(RealArray a) {
    Real sum = Real.ZERO;
    for (int i = 0; i < a.length(); i++) {
      sum = sum.add(a.load(a.layout.cellAt(i)));
    }
    return sum;
  }

  static Real dot(RealArray a, RealArray b) {
    Real sum = Real.ZERO;
    for (int i = 0; i < a.length(); i++) {
      sum = sum.add(a.load(a.layout.cellAt(i)).multiply(b.load(b.layout.cellAt(i))));
    }
    return sum;
  }

  /** The first greatest cell or, with the sign -1, the first least; a NaN beats both. */
  static Real extreme(RealArray a, int sign) {
    double[] values = a.toArray();
    int best = 0;
    for (int i = 1; i < values.length && !Double.isNaN(values[best]); i++) {
      if (sign * values[i] > sign * values[best] || Double.isNaN(values[i])) {
        best = i;
      }
    }
    return values.length == 0
        ? Real.of(sign * Double.NEGATIVE_INFINITY)
        : a.load(a.layout.cellAt(best));
  }
}
