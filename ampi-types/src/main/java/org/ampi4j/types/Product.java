package org.ampi4j.types;

import static org.ampi4j.types.Packed.get;
import static org.ampi4j.types.Packed.real;
import static org.ampi4j.types.Packed.set;

import java.lang.foreign.MemorySegment;

/** PROD. Each operand's slope is the other operand, so nothing divides and zeros are no trouble. */
final class Product implements Reduction {
  @Override
  public String name() {
    return "PROD";
  }

  @Override
  public boolean fits(Datatype type) {
    return Packed.isNumeric(type);
  }

  @Override
  public void apply(Operands at, MemorySegment result) {
    Primitive primitive = Packed.primitive(at);
    MemorySegment a = at.left();
    MemorySegment b = at.right();
    if (primitive == Primitive.COMPLEX) {
      for (long i = 0, end = Packed.bytes(at) / Double.BYTES; i < end; i += 2) {
        set(result, i, get(a, i) * get(b, i) - get(a, i + 1) * get(b, i + 1));
        set(result, i + 1, get(a, i) * get(b, i + 1) + get(a, i + 1) * get(b, i));
      }
    } else if (Packed.isReal(primitive)) {
      for (long i = 0, end = Packed.bytes(at); i < end; i += primitive.size()) {
        Packed.setReal(primitive, result, i, real(primitive, a, i) * real(primitive, b, i));
      }
    } else {
      Packed.combineIntegers(at, (x, y) -> x * y, result);
    }
  }

  @Override
  public void tangent(
      Operands at, MemorySegment leftDot, MemorySegment rightDot, MemorySegment resultDot) {
    Primitive primitive = Packed.primitive(at);
    resultDot.fill((byte) 0);
    addProducts(primitive, leftDot, at.right(), 1, resultDot);
    addProducts(primitive, rightDot, at.left(), 1, resultDot);
  }

  @Override
  public void adjoint(
      Operands at, MemorySegment resultBar, MemorySegment leftBar, MemorySegment rightBar) {
    Primitive primitive = Packed.primitive(at);
    addProducts(primitive, resultBar, at.right(), -1, leftBar.fill((byte) 0));
    addProducts(primitive, resultBar, at.left(), -1, rightBar.fill((byte) 0));
  }

  @Override
  public void addCurvature(
      Operands at,
      MemorySegment leftDot,
      MemorySegment rightDot,
      MemorySegment resultBar,
      MemorySegment leftBar,
      MemorySegment rightBar) {
    Primitive wide =
        Packed.primitive(at) == Primitive.COMPLEX ? Primitive.COMPLEX : Primitive.DOUBLE;
    addProducts(wide, resultBar, rightDot, -1, leftBar);
    addProducts(wide, resultBar, leftDot, -1, rightBar);
  }

  /** Adds derivative x factor. With sign -1 a complex factor is conjugated, which transposes it. */
  private static void addProducts(
      Primitive primitive,
      MemorySegment derivative,
      MemorySegment factor,
      int sign,
      MemorySegment to) {
    long count = to.byteSize() / Double.BYTES;
    if (primitive == Primitive.COMPLEX) {
      for (long i = 0; i < count; i += 2) {
        double re = get(factor, i);
        double im = sign * get(factor, i + 1);
        double x = get(derivative, i);
        double y = get(derivative, i + 1);
        set(to, i, get(to, i) + times(x, re) - times(y, im));
        set(to, i + 1, get(to, i + 1) + times(x, im) + times(y, re));
      }
    } else {
      for (long i = 0; i < count; i++) {
        double slope = real(primitive, factor, i * primitive.size());
        set(to, i, get(to, i) + times(get(derivative, i), slope));
      }
    }
  }

  /** A zero derivative stays zero, so that an infinity nobody depends on does no harm. */
  private static double times(double derivative, double slope) {
    return derivative == 0 ? 0 : derivative * slope;
  }
}
