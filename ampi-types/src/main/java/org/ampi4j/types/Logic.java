package org.ampi4j.types;

import java.lang.foreign.MemorySegment;
import java.util.function.LongBinaryOperator;

/**
 * The logical and bitwise ops. They fit no active type, so nothing asks for their derivatives.
 *
 * @param logical whether operands count only as zero or not, and results are 0 or 1
 */
record Logic(String name, boolean logical, LongBinaryOperator op) implements Reduction {
  @Override
  public boolean fits(Datatype type) {
    Primitive primitive = type.uniform();
    return primitive != null && (primitive == Primitive.BOOLEAN || Packed.isInteger(primitive));
  }

  @Override
  public void apply(Operands at, MemorySegment result) {
    Packed.combineIntegers(
        at, logical ? (a, b) -> op.applyAsLong(a == 0 ? 0 : 1, b == 0 ? 0 : 1) : op, result);
  }

  @Override
  public void tangent(
      Operands at, MemorySegment leftDot, MemorySegment rightDot, MemorySegment resultDot) {
    throw new UnsupportedOperationException(name + " has no derivative");
  }

  @Override
  public void adjoint(
      Operands at, MemorySegment resultBar, MemorySegment leftBar, MemorySegment rightBar) {
    throw new UnsupportedOperationException(name + " has no derivative");
  }

  @Override
  public void addCurvature(
      Operands at,
      MemorySegment leftDot,
      MemorySegment rightDot,
      MemorySegment resultBar,
      MemorySegment leftBar,
      MemorySegment rightBar) {
    throw new UnsupportedOperationException(name + " has no derivative");
  }
}
