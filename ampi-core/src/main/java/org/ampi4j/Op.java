package org.ampi4j;

import java.util.function.BinaryOperator;
import org.ampi4j.types.Datatype;
import org.ampi4j.types.OpRule;
import org.ampi4j.types.Reduction;

/**
 * An associative op for reductions, applied element by element. Operands are always combined in
 * rank order, so an op need not commute. An op is immutable, and ranks may share it.
 */
public final class Op {
  /** The sum. */
  public static final Op SUM = new Op(Reduction.SUM);

  /** The product. Its derivatives never divide, so operands may be zero. */
  public static final Op PROD = new Op(Reduction.PROD);

  /** The least operand, with its derivative: at a tie that of the lowest rank. A NaN wins. */
  public static final Op MIN = new Op(Reduction.MIN);

  /** The greatest operand, with its derivative: at a tie that of the lowest rank. A NaN wins. */
  public static final Op MAX = new Op(Reduction.MAX);

  /**
   * As {@link #MIN}, on pairs such as {@code record Located(Real value, int index)}; ties go to the
   * lower index.
   */
  public static final Op MINLOC = new Op(Reduction.MINLOC);

  /** As {@link #MAX}, on pairs of a value and an int; ties go to the lower index. */
  public static final Op MAXLOC = new Op(Reduction.MAXLOC);

  /** Logical and, of booleans or integers. */
  public static final Op LAND = new Op(Reduction.LAND);

  /** Logical or, of booleans or integers. */
  public static final Op LOR = new Op(Reduction.LOR);

  /** Logical exclusive or, of booleans or integers. */
  public static final Op LXOR = new Op(Reduction.LXOR);

  /** Bitwise and, of integers. */
  public static final Op BAND = new Op(Reduction.BAND);

  /** Bitwise or, of integers. */
  public static final Op BOR = new Op(Reduction.BOR);

  /** Bitwise exclusive or, of integers. */
  public static final Op BXOR = new Op(Reduction.BXOR);

  /** For {@link Window#accumulate(Object, int, long, Op)}: the new element, in place of the old. */
  public static final Op REPLACE = new Op(Reduction.REPLACE);

  /** For {@link Window#fetchAndOp}: the old element, which makes an atomic read. */
  public static final Op NO_OP = new Op(Reduction.NO_OP);

  final Reduction reduction;

  private Op(Reduction reduction) {
    this.reduction = reduction;
  }

  /**
   * An op on real numbers, which is differentiated for you. It fits doubles and floats, active or
   * not.
   *
   * @param name the same on all ranks
   * @param op a pure function of its operands and of constants; it runs again in the reverse sweep
   */
  public static Op of(String name, BinaryOperator<Real> op) {
    return of(name, Real.class, op);
  }

  /** As {@link #of(String, BinaryOperator)}, on records or on {@link Complex}. */
  public static <T> Op of(String name, Class<T> element, BinaryOperator<T> op) {
    return new Op(new TracedReduction<>(name, element, op));
  }

  /**
   * An op on elements of a type, with a hand-written tangent and adjoint. It has no second
   * derivative.
   */
  public static Op of(String name, Datatype element, OpRule rule) {
    return new Op(Reduction.of(name, element, rule));
  }

  @Override
  public String toString() {
    return reduction.name();
  }
}
