package org.ampi4j.types;

import java.lang.foreign.MemorySegment;

/** SUM. It is linear, so its derivatives never look at the operands. */
final class Sum implements Reduction {
  @Override
  public String name() {
    return "SUM";
  }

  @Override
  public boolean fits(Datatype type) {
    return Packed.isNumeric(type);
  }

  @Override
  public void apply(Operands at, MemorySegment result) {
    Primitive primitive = Packed.primitive(at);
    switch (primitive) {
      case DOUBLE, COMPLEX -> add(at.left(), at.right(), result, Packed.bytes(at) / Double.BYTES);
      case FLOAT -> {
        for (long i = 0, end = Packed.bytes(at); i < end; i += Float.BYTES) {
          double sum = Packed.real(primitive, at.left(), i) + Packed.real(primitive, at.right(), i);
          Packed.setReal(primitive, result, i, sum);
        }
      }
      default -> Packed.combineIntegers(at, Long::sum, result);
    }
  }

  @Override
  public void tangent(
      Operands at, MemorySegment leftDot, MemorySegment rightDot, MemorySegment resultDot) {
    add(leftDot, rightDot, resultDot, at.actives());
  }

  @Override
  public void adjoint(
      Operands at, MemorySegment resultBar, MemorySegment leftBar, MemorySegment rightBar) {
    leftBar.copyFrom(resultBar);
    rightBar.copyFrom(resultBar);
  }

  @Override
  public void addCurvature(
      Operands at,
      MemorySegment leftDot,
      MemorySegment rightDot,
      MemorySegment resultBar,
      MemorySegment leftBar,
      MemorySegment rightBar) {}

  private static void add(MemorySegment a, MemorySegment b, MemorySegment sum, long count) {
    for (long i = 0; i < count; i++) {
      Packed.set(sum, i, Packed.get(a, i) + Packed.get(b, i));
    }
  }
}
