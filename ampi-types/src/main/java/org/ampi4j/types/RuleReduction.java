package org.ampi4j.types;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Applies an {@link OpRule} to each element of two messages. */
final class RuleReduction implements Reduction {
  private final String name;
  private final Datatype element;
  private final OpRule rule;

  /** What each entry of the rule's arrays is. */
  private final List<Primitive> entries;

  private final int[] activeEntries;

  RuleReduction(String name, Datatype element, OpRule rule) {
    this.name = name;
    this.element = element;
    this.rule = rule;
    entries =
        element.primitives().stream()
            .flatMap(
                primitive ->
                    switch (primitive) {
                      case COMPLEX -> Stream.of(Primitive.DOUBLE, Primitive.DOUBLE);
                      case ACTIVE_COMPLEX ->
                          Stream.of(Primitive.ACTIVE_DOUBLE, Primitive.ACTIVE_DOUBLE);
                      default -> Stream.of(primitive);
                    })
            .toList();
    if (entries.isEmpty() || entries.contains(Primitive.LONG)) {
      throw new IllegalArgumentException(
          "the op %s works on doubles, so its element %s may neither be empty nor hold a long"
              .formatted(name, element));
    }
    activeEntries =
        IntStream.range(0, entries.size()).filter(k -> entries.get(k).actives() > 0).toArray();
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public boolean fits(Datatype type) {
    return type.repeats(element);
  }

  @Override
  public void apply(Operands at, MemorySegment result) {
    for (long e = 0; e < elements(at); e++) {
      double[] values = new double[entries.size()];
      rule.apply(values(at.left(), e), values(at.right(), e), values);
      long offset = e * element.size();
      for (int k = 0; k < values.length; offset += entries.get(k++).size()) {
        if (Packed.isReal(entries.get(k))) {
          Packed.setReal(entries.get(k), result, offset, values[k]);
        } else {
          Packed.setInteger(entries.get(k), result, offset, (long) values[k]);
        }
      }
    }
  }

  @Override
  public void tangent(
      Operands at, MemorySegment leftDot, MemorySegment rightDot, MemorySegment resultDot) {
    for (long e = 0; e < elements(at); e++) {
      double[] dots = new double[entries.size()];
      rule.tangent(
          values(at.left(), e),
          values(at.right(), e),
          derivatives(leftDot, e),
          derivatives(rightDot, e),
          dots);
      store(dots, resultDot, e);
    }
  }

  @Override
  public void adjoint(
      Operands at, MemorySegment resultBar, MemorySegment leftBar, MemorySegment rightBar) {
    for (long e = 0; e < elements(at); e++) {
      double[] left = new double[entries.size()];
      double[] right = new double[entries.size()];
      rule.adjoint(
          values(at.left(), e), values(at.right(), e), derivatives(resultBar, e), left, right);
      store(left, leftBar, e);
      store(right, rightBar, e);
    }
  }

  @Override
  public void addCurvature(
      Operands at,
      MemorySegment leftDot,
      MemorySegment rightDot,
      MemorySegment resultBar,
      MemorySegment leftBar,
      MemorySegment rightBar) {
    throw new UnsupportedOperationException(
        "the hand-written op " + name + " has no second derivative");
  }

  private long elements(Operands at) {
    return Packed.bytes(at) / element.size();
  }

  private double[] values(MemorySegment message, long e) {
    double[] values = new double[entries.size()];
    long offset = e * element.size();
    for (int k = 0; k < values.length; offset += entries.get(k++).size()) {
      Primitive entry = entries.get(k);
      values[k] =
          Packed.isReal(entry)
              ? Packed.real(entry, message, offset)
              : (double) Packed.integer(entry, message, offset);
    }
    return values;
  }

  private double[] derivatives(MemorySegment plane, long e) {
    double[] derivatives = new double[entries.size()];
    for (int k = 0; k < activeEntries.length; k++) {
      derivatives[activeEntries[k]] = Packed.get(plane, e * activeEntries.length + k);
    }
    return derivatives;
  }

  private void store(double[] derivatives, MemorySegment plane, long e) {
    for (int k = 0; k < activeEntries.length; k++) {
      Packed.set(plane, e * activeEntries.length + k, derivatives[activeEntries[k]]);
    }
  }
}
