package org.ampi4j;

import static org.ampi4j.core.Slopes.times;

import org.jspecify.annotations.Nullable;

/** The chain rule for numbers with several tangents, or with tangents and a tape. */
final class Lanes {
  private Lanes() {}

  /** The function of a and b with the value y and these derivatives; b may be the constant zero. */
  static Real chain(
      Evaluation evaluation,
      double y,
      Real a,
      double da,
      Real b,
      double db,
      double daa,
      double dab,
      double dbb) {
    double[] aDots = a.origin.dots;
    double[] bDots = b.origin.dots;
    double[] dots = new double[evaluation.tangents];
    if (evaluation.recording == null) {
      for (int lane = 0; lane < dots.length; lane++) {
        dots[lane] = term(aDots, lane, da) + term(bDots, lane, db);
      }
      return Real.active(evaluation, y, 0, dots);
    }
    double[] daDots = new double[dots.length];
    double[] dbDots = new double[dots.length];
    for (int lane = 0; lane < dots.length; lane++) {
      dots[lane] = term(aDots, lane, da) + term(bDots, lane, db);
      daDots[lane] = term(aDots, lane, daa) + term(bDots, lane, dab);
      dbDots[lane] = term(aDots, lane, dab) + term(bDots, lane, dbb);
    }
    int id = evaluation.origin.curved(a.id(), da, daDots, b.id(), db, dbDots);
    return Real.active(evaluation, y, id, dots);
  }

  /** Only a constant has no array of tangents here. */
  private static double term(double @Nullable [] dots, int lane, double slope) {
    return dots == null ? 0 : times(dots[lane], slope);
  }
}
