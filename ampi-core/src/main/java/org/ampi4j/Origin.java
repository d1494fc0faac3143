package org.ampi4j;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;
import static org.ampi4j.core.Slopes.times;

import org.ampi4j.core.Entries;
import org.ampi4j.core.Pen;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Real} belongs to, and so what its word means: a result on the tape if there is one,
 * and else the bits of its tangent. A constant's word is 0, which is right in both senses.
 *
 * <p>The numbers of an evaluation share an origin. Only one with several tangents, or with tangents
 * and a tape, has its own, which holds them. The shared one is the pen of the evaluation's tape
 * too: behind a reference or a cast, each operation would wait for one more load, and a formula
 * would need one more register.
 */
final class Origin extends Pen {
  static final Origin CONSTANT = new Origin(null, null);

  final @Nullable Evaluation evaluation;
  final double @Nullable [] dots;

  Origin(@Nullable Evaluation evaluation, double @Nullable [] dots) {
    this.evaluation = evaluation;
    this.dots = dots;
  }

  int id(long word) {
    return isRecorded() ? (int) word : 0;
  }

  double tangent(long word, int lane) {
    return dots != null ? dots[lane] : isRecorded() ? 0 : longBitsToDouble(word);
  }

  private boolean isRecorded() {
    return evaluation != null && evaluation.recording != null;
  }

  /** The origin of a function of a number, or null unless that is constant or of this origin. */
  @Nullable Origin joint(Origin a) {
    return a == this ? this : a == CONSTANT ? a : null;
  }

  /** The same for two numbers. */
  @Nullable Origin joint(Origin a, Origin b) {
    if (a == this) {
      return b == this || b == CONSTANT ? this : null;
    }
    return a == CONSTANT && (b == this || b == a) ? b : null;
  }

  // These give the word of a result, from the words of its arguments and its slopes by them. They
  // are for shared origins alone, where a pen without a page means that there is no tape.

  /** The {@link Entries#SUM} or {@link Entries#DIFFERENCE}. */
  long ofLinear(int id, int kind, long a, long b) {
    return capacity() != 0 ? binary(id, kind, (int) a, (int) b) : linearTangent(kind, a, b);
  }

  long ofScaled(int id, long a, double slope) {
    return capacity() != 0 ? scaled(id, (int) a, slope) : scaledTangent(a, slope);
  }

  long ofWeighted(int id, long a, double aSlope, long b, double bSlope) {
    return capacity() != 0
        ? weighted(id, (int) a, aSlope, (int) b, bSlope)
        : weightedTangent(a, aSlope, b, bSlope);
  }

  private long linearTangent(int kind, long a, long b) {
    if (this == CONSTANT) {
      return 0;
    }
    double term = longBitsToDouble(b);
    return doubleToRawLongBits(longBitsToDouble(a) + (kind == Entries.SUM ? term : -term));
  }

  private long scaledTangent(long a, double slope) {
    return this == CONSTANT ? 0 : doubleToRawLongBits(times(longBitsToDouble(a), slope));
  }

  private long weightedTangent(long a, double aSlope, long b, double bSlope) {
    return this == CONSTANT
        ? 0
        : doubleToRawLongBits(
            times(longBitsToDouble(a), aSlope) + times(longBitsToDouble(b), bSlope));
  }
}
