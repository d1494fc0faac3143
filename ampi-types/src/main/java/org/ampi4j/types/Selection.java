package org.ampi4j.types;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * MIN, MAX, MINLOC and MAXLOC: one operand wins, with its whole derivative. NaN beats every number;
 * a tie goes to the lower index, if there is one, and then to the lower rank.
 *
 * @param sign 1 if the greater value wins, -1 if the lesser
 * @param located whether each value is followed by an int index
 */
record Selection(String name, int sign, boolean located) implements Reduction {
  @Override
  public boolean fits(Datatype type) {
    List<Datatype.Run> runs = type.runs(1);
    if (runs.isEmpty()) {
      return false;
    }
    Primitive value = runs.getFirst().primitive();
    if (!Packed.isReal(value) && !Packed.isInteger(value)) {
      return false;
    }
    if (!located) {
      return type.uniform() != null;
    }
    long seen = 0;
    for (Datatype.Run run : runs) {
      for (long i = 0; i < run.length(); i++) {
        if (run.primitive() != (seen++ % 2 == 0 ? value : Primitive.INT)) {
          return false;
        }
      }
    }
    return seen % 2 == 0;
  }

  @Override
  public void apply(Operands at, MemorySegment result) {
    Primitive value = value(at);
    long width = width(value);
    for (long i = 0, end = Packed.bytes(at); i < end; i += width) {
      MemorySegment.copy(leftWins(at, value, i) ? at.left() : at.right(), i, result, i, width);
    }
  }

  @Override
  public void tangent(
      Operands at, MemorySegment leftDot, MemorySegment rightDot, MemorySegment resultDot) {
    Primitive value = value(at);
    for (long i = 0; i < at.actives(); i++) {
      boolean left = leftWins(at, value, i * width(value));
      Packed.set(resultDot, i, Packed.get(left ? leftDot : rightDot, i));
    }
  }

  @Override
  public void adjoint(
      Operands at, MemorySegment resultBar, MemorySegment leftBar, MemorySegment rightBar) {
    Primitive value = value(at);
    for (long i = 0; i < at.actives(); i++) {
      boolean left = leftWins(at, value, i * width(value));
      Packed.set(left ? leftBar : rightBar, i, Packed.get(resultBar, i));
      Packed.set(left ? rightBar : leftBar, i, 0);
    }
  }

  @Override
  public void addCurvature(
      Operands at,
      MemorySegment leftDot,
      MemorySegment rightDot,
      MemorySegment resultBar,
      MemorySegment leftBar,
      MemorySegment rightBar) {}

  private static Primitive value(Operands at) {
    return at.type().runs(1).getFirst().primitive();
  }

  private long width(Primitive value) {
    return (long) value.size() + (located ? Integer.BYTES : 0);
  }

  private boolean leftWins(Operands at, Primitive value, long offset) {
    int order;
    if (Packed.isReal(value)) {
      double a = sign * Packed.real(value, at.left(), offset);
      double b = sign * Packed.real(value, at.right(), offset);
      order = a == b ? 0 : Double.compare(a, b);
    } else {
      long a = Packed.integer(value, at.left(), offset);
      long b = Packed.integer(value, at.right(), offset);
      order = sign > 0 ? Long.compare(a, b) : Long.compare(b, a);
    }
    if (order != 0 || !located) {
      return order >= 0;
    }
    long index = offset + value.size();
    return at.left().get(JAVA_INT_UNALIGNED, index) <= at.right().get(JAVA_INT_UNALIGNED, index);
  }
}
