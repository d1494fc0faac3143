package org.ampi4j;

import static org.ampi4j.core.Slopes.times;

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
    double[] dots = new double[evaluation.tangents];
    for (int lane = 0; lane < dots.length; lane++) {
      dots[lane] = times(a.tangent(lane), da) + times(b.tangent(lane), db);
    }
    if (evaluation.recording == null) {
      return Real.active(evaluation, y, 0, dots);
    }
    double[] daDots = new double[dots.length];
    double[] dbDots = new double[dots.length];
    for (int lane = 0; lane < dots.length; lane++) {
      daDots[lane] = times(a.tangent(lane), daa) + times(b.tangent(lane), dab);
      dbDots[lane] = times(a.tangent(lane), dab) + times(b.tangent(lane), dbb);
    }
    int id = evaluation.recording.scalars().curved(a.id(), da, daDots, b.id(), db, dbDots);
    return Real.active(evaluation, y, id, dots);
  }
}
