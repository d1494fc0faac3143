package org.ampi4j.tool;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.ampi4j.tangent.TaylorReduction;
import org.ampi4j.types.Datatype;
import org.ampi4j.types.Operands;
import org.ampi4j.types.Primitive;

/** An op that runs, element by element, on a tool's own numbers. */
record OverloadedReduction<A>(
    String name, int width, TaylorBinding<A> binding, TaylorBinding.Arithmetic<A> arithmetic)
    implements TaylorReduction {
  OverloadedReduction {
    if (width < 1) {
      throw new IllegalArgumentException(
          "the op %s needs a width of 1 or more, not %d".formatted(name, width));
    }
  }

  @Override
  public boolean fits(Datatype type) {
    return type.uniform() == Primitive.ACTIVE_DOUBLE && type.actives() % width == 0;
  }

  @Override
  public void apply(Operands at, MemorySegment result) {
    applyToBundles(at, 0, result);
  }

  /** A bundle of active doubles is a plane of values and one for each lane. */
  @Override
  public void applyToBundles(Operands bundles, int lanes, MemorySegment result) {
    long plane = bundles.actives();
    for (long first = 0; first < plane; first += width) {
      A element = binding.newArray(width);
      arithmetic.apply(
          read(bundles.left(), first, plane, lanes),
          read(bundles.right(), first, plane, lanes),
          element);
      for (int k = 0; k < width; k++) {
        result.setAtIndex(JAVA_DOUBLE_UNALIGNED, first + k, binding.value(element, k));
        double[] tangents = binding.tangents(element, k);
        for (int lane = 0; lane < lanes; lane++) {
          result.setAtIndex(JAVA_DOUBLE_UNALIGNED, (lane + 1) * plane + first + k, tangents[lane]);
        }
      }
    }
  }

  private A read(MemorySegment bundle, long first, long plane, int lanes) {
    A element = binding.newArray(width);
    for (int k = 0; k < width; k++) {
      long at = first + k;
      binding.setValue(element, k, bundle.getAtIndex(JAVA_DOUBLE_UNALIGNED, at));
      if (lanes > 0) {
        double[] tangents = new double[lanes];
        Arrays.setAll(
            tangents, lane -> bundle.getAtIndex(JAVA_DOUBLE_UNALIGNED, (lane + 1) * plane + at));
        binding.setTangents(element, k, tangents);
      }
    }
    return element;
  }

  private UnsupportedOperationException laneByLane() {
    return new UnsupportedOperationException(
        "the op " + name + " works on whole numbers of its tool only");
  }

  @Override
  public void tangent(
      Operands at, MemorySegment leftDot, MemorySegment rightDot, MemorySegment resultDot) {
    throw laneByLane();
  }

  @Override
  public void adjoint(
      Operands at, MemorySegment resultBar, MemorySegment leftBar, MemorySegment rightBar) {
    throw laneByLane();
  }

  @Override
  public void addCurvature(
      Operands at,
      MemorySegment leftDot,
      MemorySegment rightDot,
      MemorySegment resultBar,
      MemorySegment leftBar,
      MemorySegment rightBar) {
    throw laneByLane();
  }
}
