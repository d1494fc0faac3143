package org.ampi4j.types;

import java.lang.foreign.MemorySegment;

/** REPLACE and NO_OP: the result is the right operand, or the left one. */
record Projection(String name, boolean left) implements Reduction {
  @Override
  public boolean fits(Datatype type) {
    return true;
  }

  @Override
  public void apply(Operands at, MemorySegment result) {
    MemorySegment.copy(left ? at.left() : at.right(), 0, result, 0, Packed.bytes(at));
  }

  @Override
  public void tangent(
      Operands at, MemorySegment leftDot, MemorySegment rightDot, MemorySegment resultDot) {
    resultDot.copyFrom(left ? leftDot : rightDot);
  }

  @Override
  public void adjoint(
      Operands at, MemorySegment resultBar, MemorySegment leftBar, MemorySegment rightBar) {
    (left ? leftBar : rightBar).copyFrom(resultBar);
    (left ? rightBar : leftBar).fill((byte) 0);
  }

  @Override
  public void addCurvature(
      Operands at,
      MemorySegment leftDot,
      MemorySegment rightDot,
      MemorySegment resultBar,
      MemorySegment leftBar,
      MemorySegment rightBar) {}
}
