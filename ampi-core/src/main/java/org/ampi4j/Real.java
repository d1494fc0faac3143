package org.ampi4j;

import static org.ampi4j.core.Entries.DIFFERENCE;
import static org.ampi4j.core.Entries.SUM;
import static org.ampi4j.core.Slopes.times;

import java.util.Arrays;
import org.ampi4j.core.Entries;
import org.apache.commons.math3.Field;
import org.apache.commons.math3.RealFieldElement;
import org.apache.commons.math3.util.MathArrays;
import org.jspecify.annotations.Nullable;

/**
 * An immutable real number that carries its derivative. Branch on {@link #getReal()} as you like:
 * the derivative is that of the path taken. Values are those of {@link Math}.
 *
 * <p>At kinks, {@code abs} has slope 1 at zero, {@code min} and {@code max} follow the receiver at
 * a tie, {@code hypot} has slope 0 at the origin, and step functions have slope 0. {@code copySign}
 * of either zero has slope 1, or -1 if the sign is less than zero. A zero tangent or adjoint stays
 * zero through an infinite or NaN slope.
 *
 * <p>A constant can be used anywhere. Any other {@code Real} belongs to the evaluation and rank
 * that made it, and computing with it elsewhere throws {@link IllegalStateException}.
 */
public final class Real implements RealFieldElement<Real> {
  public static final Real ZERO = of(0);
  public static final Real ONE = of(1);

  final double value;
  final Origin origin;

  /** Its derivative, as its origin reads it. */
  final long word;

  Real(double value, Origin origin, long word) {
    this.value = value;
    this.origin = origin;
    this.word = word;
  }

  /** A constant. */
  public static Real of(double value) {
    return new Real(value, Origin.CONSTANT, 0);
  }

  /** A number with no tangents. */
  static Real recorded(Evaluation owner, double value, int id) {
    return new Real(value, owner.origin, id);
  }

  static Real active(Evaluation owner, double value, int id, double[] dots) {
    return owner.recording == null && dots.length == 1
        ? new Real(value, owner.origin, Double.doubleToRawLongBits(dots[0]))
        : new Real(value, new Origin(owner, dots), id);
  }

  /** Tells numbers apart. Their objects cannot, since an operation may work on a copy. */
  record Key(double value, Origin origin, long word) {}

  Key key() {
    return new Key(value, origin, word);
  }

  /** Its result on the scalar tape, or 0. */
  int id() {
    return origin.id(word);
  }

  double tangent(int lane) {
    return origin.tangent(word, lane);
  }

  /** Whether it is a constant; throws if it belongs to anything but {@code evaluation}. */
  boolean isConstantIn(@Nullable Evaluation evaluation) {
    Evaluation owner = origin.evaluation;
    if (owner != null && owner != evaluation) {
      owner.requireCurrent();
      throw new IllegalStateException(
          "this Real belongs to another evaluation; a user's op may compute only with its operands and constants");
    }
    return owner == null;
  }

  /** This number as the evaluation under way knows it, which may be nested in its own. */
  Real current() {
    Evaluation owner = origin.evaluation;
    return owner != null && owner.isSuspended() ? owner.passOn(this) : this;
  }

  // The rules below allocate in one place and are short, so that the JIT inlines them and keeps
  // a formula's numbers in registers. It inlines no rare call, so only the long way gets a Real.
  // Their bytecodes count: it inlines 8000 of them in one method.

  /** A function of this number with the value y and the slope 1, which needs no entry. */
  private Real shifted(double y) {
    Origin joint = RankThread.plain().joint(origin);
    return joint == null ? chainInFull(ZERO, y, 1, 0, 0, 0, 0) : new Real(y, joint, word);
  }

  /** A function of this number with the value y, the slope d and the second derivative dd. */
  private Real chain(double y, double d, double dd) {
    Origin plain = RankThread.plain();
    int id = plain.next();
    Origin joint = plain.joint(origin);
    if (joint == null) {
      return chainInFull(ZERO, y, d, 0, dd, 0, 0);
    }
    long result = joint.ofScaled(id, word, d);
    return new Real(y, joint, result);
  }

  /** The {@link Entries#SUM} or {@link Entries#DIFFERENCE} of this number and b. */
  private Real linear(int kind, Real b, double y) {
    Origin plain = RankThread.plain();
    int id = plain.next();
    Origin joint = plain.joint(origin, b.origin);
    if (joint == null) {
      return linearInFull(kind, b, y);
    }
    long result = joint.ofLinear(id, kind, word, b.word);
    return new Real(y, joint, result);
  }

  private Real linearInFull(int kind, Real b, double y) {
    return chainInFull(b, y, 1, kind == SUM ? 1 : -1, 0, 0, 0);
  }

  /** A function of this number and b, with its first and second derivatives by the two. */
  private Real chain(Real b, double y, double da, double db, double daa, double dab, double dbb) {
    // Were b itself to go the long way, the JIT would have to note which branch it came from.
    double bValue = b.value;
    Origin bOrigin = b.origin;
    long bWord = b.word;
    Origin plain = RankThread.plain();
    int id = plain.next();
    Origin joint = plain.joint(origin, bOrigin);
    if (joint == null) {
      return chainInFull(new Real(bValue, bOrigin, bWord), y, da, db, daa, dab, dbb);
    }
    long result = joint.ofWeighted(id, word, da, bWord, db);
    return new Real(y, joint, result);
  }

  /** As {@link #chain}, in any state of any evaluation. */
  private Real chainInFull(
      Real b, double y, double da, double db, double daa, double dab, double dbb) {
    Evaluation evaluation = origin.evaluation;
    if (evaluation == null) {
      return b.chain(y, db, dbb);
    }
    Evaluation other = b.origin.evaluation;
    if (evaluation.isSuspended() || (other != null && other.isSuspended())) {
      return current().chain(b.current(), y, da, db, daa, dab, dbb);
    }
    evaluation.requireCurrent();
    var _ = b.isConstantIn(evaluation);
    if (!evaluation.isDifferentiating()) {
      return of(y);
    }
    if (origin.dots != null) {
      return evaluation.checked(Lanes.chain(evaluation, y, this, da, b, db, daa, dab, dbb));
    }
    long result = origin.ofWeighted(origin.next(), word, da, b.word, db);
    return evaluation.checked(new Real(y, origin, result));
  }

  private Real apply(Rule rule) {
    double y = rule.value().applyAsDouble(value);
    return origin == Origin.CONSTANT
        ? of(y)
        : chain(
            y,
            rule.slope().applyAsDouble(value, y),
            origin.dots == null ? 0 : rule.curvature().applyAsDouble(value, y));
  }

  /** The value of a step function, which is a constant. */
  private Real step(double y) {
    if (origin.evaluation != null) {
      origin.evaluation.requireCurrent();
    }
    return of(y);
  }

  /** This number at the precision of a float, with the same derivative. */
  Real roundedToFloat() {
    return shifted((float) value);
  }

  /** The value, without its derivative: for branches and for printing. A kernel refuses it. */
  @Override
  public double getReal() {
    Jit.expectBranch();
    return value;
  }

  /**
   * The value inside the body of a {@link Kernel}, which keeps the derivative.
   *
   * @throws IllegalStateException anywhere else
   */
  @SuppressWarnings("DoNotCallSuggester") // kernels replace the call
  public double at() {
    throw RealArray.outsideKernel("Real.at", "getReal");
  }

  @Override
  public Field<Real> getField() {
    return RealField.INSTANCE;
  }

  @Override
  public Real add(Real b) {
    return linear(SUM, b, value + b.value);
  }

  @Override
  public Real add(double b) {
    return shifted(value + b);
  }

  @Override
  public Real subtract(Real b) {
    return linear(DIFFERENCE, b, value - b.value);
  }

  @Override
  public Real subtract(double b) {
    return shifted(value - b);
  }

  @Override
  public Real negate() {
    return chain(-value, -1, 0);
  }

  @Override
  public Real multiply(Real b) {
    return chain(b, value * b.value, b.value, value, 0, 1, 0);
  }

  @Override
  public Real multiply(double b) {
    return chain(value * b, b, 0);
  }

  @Override
  public Real multiply(int n) {
    return multiply((double) n);
  }

  @Override
  public Real divide(Real b) {
    double y = value / b.value;
    double r = 1 / b.value;
    return chain(b, y, r, -y * r, 0, -r * r, 2 * y * r * r);
  }

  @Override
  public Real divide(double b) {
    return chain(value / b, 1 / b, 0);
  }

  /** The IEEE remainder, as {@link Math#IEEEremainder}. */
  @Override
  public Real remainder(Real b) {
    double y = Math.IEEEremainder(value, b.value);
    return chain(b, y, 1, -Math.rint((value - y) / b.value), 0, 0, 0);
  }

  @Override
  public Real remainder(double b) {
    return remainder(of(b));
  }

  @Override
  public Real abs() {
    return chain(Math.abs(value), value < 0 ? -1 : 1, 0);
  }

  /** The lesser number, with its derivative; NaN if either is. */
  public Real min(Real b) {
    return choose(b, Math.min(value, b.value));
  }

  /** The greater number, with its derivative; NaN if either is. */
  public Real max(Real b) {
    return choose(b, Math.max(value, b.value));
  }

  private Real choose(Real b, double y) {
    return (value == y || Double.isNaN(value) ? this : b).shifted(y);
  }

  @Override
  public Real ceil() {
    return step(Math.ceil(value));
  }

  @Override
  public Real floor() {
    return step(Math.floor(value));
  }

  @Override
  public Real rint() {
    return step(Math.rint(value));
  }

  @Override
  public Real signum() {
    return step(Math.signum(value));
  }

  @Override
  public long round() {
    return Math.round(value);
  }

  @Override
  public Real copySign(Real sign) {
    return copySign(sign.value);
  }

  @Override
  public Real copySign(double sign) {
    double y = Math.copySign(value, sign);
    boolean negated = value == 0 ? sign < 0 : y == -value;
    return chain(y, negated ? -1 : 1, 0);
  }

  @Override
  public Real scalb(int n) {
    return chain(Math.scalb(value, n), Math.scalb(1.0, n), 0);
  }

  @Override
  public Real hypot(Real b) {
    double y = Math.hypot(value, b.value);
    double r = y == 0 ? 0 : 1 / y;
    double c = y == 0 ? 0 : value / y;
    double s = y == 0 ? 0 : b.value / y;
    return chain(b, y, c, s, s * s * r, -c * s * r, c * c * r);
  }

  /** The angle of the point (x, this), as {@link Math#atan2}. */
  @Override
  public Real atan2(Real x) {
    double r = Math.hypot(value, x.value);
    double d = x.value / r / r;
    double dx = -value / r / r;
    return chain(x, Math.atan2(value, x.value), d, dx, 2 * d * dx, dx * dx - d * d, -2 * d * dx);
  }

  /** The n-th root; that of a negative number exists for odd n. */
  @Override
  public Real rootN(int n) {
    return n == 2
        ? sqrt()
        : n == 3 ? cbrt() : value < 0 && n % 2 != 0 ? negate().rootN(n).negate() : pow(1.0 / n);
  }

  @Override
  public Real pow(double p) {
    double y = Math.pow(value, p);
    return origin == Origin.CONSTANT
        ? of(y)
        : chain(y, power(p, p - 1), origin.dots == null ? 0 : power(p * (p - 1), p - 2));
  }

  @Override
  public Real pow(int n) {
    return pow((double) n);
  }

  /** The power; its slope by the exponent is 0 where the power is. */
  @Override
  public Real pow(Real e) {
    if (e.origin == Origin.CONSTANT) {
      return pow(e.value);
    }
    double p = e.value;
    double y = Math.pow(value, p);
    double log = Math.log(value);
    double mixed = times(power(1, p - 1), 1 + p * log);
    return chain(
        e,
        y,
        power(p, p - 1),
        times(y, log),
        power(p * (p - 1), p - 2),
        mixed,
        times(y, log * log));
  }

  private double power(double factor, double exponent) {
    return times(factor, Math.pow(value, exponent));
  }

  @Override
  public Real reciprocal() {
    return apply(Rule.RECIPROCAL);
  }

  @Override
  public Real sqrt() {
    return apply(Rule.SQRT);
  }

  @Override
  public Real cbrt() {
    return apply(Rule.CBRT);
  }

  @Override
  public Real exp() {
    return apply(Rule.EXP);
  }

  @Override
  public Real expm1() {
    return apply(Rule.EXPM1);
  }

  @Override
  public Real log() {
    return apply(Rule.LOG);
  }

  @Override
  public Real log1p() {
    return apply(Rule.LOG1P);
  }

  @Override
  public Real sin() {
    return apply(Rule.SIN);
  }

  @Override
  public Real cos() {
    return apply(Rule.COS);
  }

  @Override
  public Real tan() {
    return apply(Rule.TAN);
  }

  @Override
  public Real asin() {
    return apply(Rule.ASIN);
  }

  @Override
  public Real acos() {
    return apply(Rule.ACOS);
  }

  @Override
  public Real atan() {
    return apply(Rule.ATAN);
  }

  @Override
  public Real sinh() {
    return apply(Rule.SINH);
  }

  @Override
  public Real cosh() {
    return apply(Rule.COSH);
  }

  @Override
  public Real tanh() {
    return apply(Rule.TANH);
  }

  @Override
  public Real asinh() {
    return apply(Rule.ASINH);
  }

  @Override
  public Real acosh() {
    return apply(Rule.ACOSH);
  }

  @Override
  public Real atanh() {
    return apply(Rule.ATANH);
  }

  /** The logarithm to base 10. */
  public Real log10() {
    return apply(Rule.LOG10);
  }

  /** The sum of products, with a value as accurate as {@link MathArrays#linearCombination}'s. */
  @Override
  public Real linearCombination(Real[] a, Real[] b) {
    MathArrays.checkEqualLength(values(a), values(b));
    Real sum = ZERO;
    for (int i = 0; i < a.length; i++) {
      sum = sum.add(a[i].multiply(b[i]));
    }
    return a.length == 0 ? sum : sum.shifted(MathArrays.linearCombination(values(a), values(b)));
  }

  @Override
  public Real linearCombination(double[] a, Real[] b) {
    return linearCombination(Arrays.stream(a).mapToObj(Real::of).toArray(Real[]::new), b);
  }

  @Override
  public Real linearCombination(Real a1, Real b1, Real a2, Real b2) {
    return linearCombination(new Real[] {a1, a2}, new Real[] {b1, b2});
  }

  @Override
  public Real linearCombination(double a1, Real b1, double a2, Real b2) {
    return linearCombination(new double[] {a1, a2}, new Real[] {b1, b2});
  }

  @Override
  public Real linearCombination(Real a1, Real b1, Real a2, Real b2, Real a3, Real b3) {
    return linearCombination(new Real[] {a1, a2, a3}, new Real[] {b1, b2, b3});
  }

  @Override
  public Real linearCombination(double a1, Real b1, double a2, Real b2, double a3, Real b3) {
    return linearCombination(new double[] {a1, a2, a3}, new Real[] {b1, b2, b3});
  }

  @Override
  public Real linearCombination(
      Real a1, Real b1, Real a2, Real b2, Real a3, Real b3, Real a4, Real b4) {
    return linearCombination(new Real[] {a1, a2, a3, a4}, new Real[] {b1, b2, b3, b4});
  }

  @Override
  public Real linearCombination(
      double a1, Real b1, double a2, Real b2, double a3, Real b3, double a4, Real b4) {
    return linearCombination(new double[] {a1, a2, a3, a4}, new Real[] {b1, b2, b3, b4});
  }

  private static double[] values(Real[] numbers) {
    return Arrays.stream(numbers).mapToDouble(Real::getReal).toArray();
  }

  /**
   * Whether both are the same number with the same derivative. Generic code that skips what equals
   * zero thus never drops a derivative. To compare values, use {@link #getReal()}.
   */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Real b
        && Double.compare(value + 0.0, b.value + 0.0) == 0
        && origin.evaluation == b.origin.evaluation
        && id() == b.id()
        && Double.compare(tangent(0) + 0.0, b.tangent(0) + 0.0) == 0
        && Arrays.equals(origin.dots, b.origin.dots);
  }

  @Override
  public int hashCode() {
    return Double.hashCode(value + 0.0);
  }

  @Override
  public String toString() {
    return Double.toString(value);
  }
}
