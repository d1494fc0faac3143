package org.ampi4j;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.Objects;
import java.util.function.BinaryOperator;
import org.ampi4j.core.Recording;
import org.ampi4j.tape.ReverseBuffer;
import org.ampi4j.tape.record.Call;
import org.ampi4j.types.Datatype;
import org.ampi4j.types.Operands;
import org.ampi4j.types.Reduction;
import org.jspecify.annotations.Nullable;

/** A user's op, differentiated by running it in a small evaluation of its own. */
record TracedReduction<T>(String name, Class<T> element, BinaryOperator<T> op)
    implements Reduction {
  TracedReduction {
    var _ = Shape.of(element);
  }

  private Shape shape(Datatype type) {
    return element == Real.class && type.repeats(Datatype.ACTIVE_FLOAT)
        ? Shape.ACTIVE_FLOAT
        : Shape.of(element);
  }

  @Override
  public boolean fits(Datatype type) {
    return type.repeats(shape(type).type);
  }

  @Override
  public void apply(Operands at, MemorySegment result) {
    try (Trace trace = new Trace(at, 0, false)) {
      trace
          .combine(trace.operand(at.left(), null, null), trace.operand(at.right(), null, null))
          .pack(result);
    }
  }

  @Override
  public void tangent(
      Operands at, MemorySegment leftDot, MemorySegment rightDot, MemorySegment resultDot) {
    try (Trace trace = new Trace(at, 1, false)) {
      trace
          .combine(
              trace.operand(at.left(), leftDot, null), trace.operand(at.right(), rightDot, null))
          .packTangents(resultDot);
    }
  }

  @Override
  public void adjoint(
      Operands at, MemorySegment resultBar, MemorySegment leftBar, MemorySegment rightBar) {
    try (Trace trace = new Trace(at, 0, true)) {
      trace.reverse(
          trace.operand(at.left(), null, leftBar),
          trace.operand(at.right(), null, rightBar),
          resultBar);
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
    int n = Math.toIntExact(at.actives());
    double[] left = new double[2 * n];
    double[] right = new double[2 * n];
    try (Trace trace = new Trace(at, 1, true)) {
      trace.reverse(
          trace.operand(at.left(), leftDot, MemorySegment.ofArray(left)),
          trace.operand(at.right(), rightDot, MemorySegment.ofArray(right)),
          MemorySegment.ofArray(new double[2 * n]).copyFrom(resultBar));
    }
    for (int k = 0; k < n; k++) {
      leftBar.setAtIndex(
          JAVA_DOUBLE_UNALIGNED, k, leftBar.getAtIndex(JAVA_DOUBLE_UNALIGNED, k) + left[n + k]);
      rightBar.setAtIndex(
          JAVA_DOUBLE_UNALIGNED, k, rightBar.getAtIndex(JAVA_DOUBLE_UNALIGNED, k) + right[n + k]);
    }
  }

  private final class Trace implements AutoCloseable {
    private final Evaluation evaluation;
    private final Shape shape;
    private final int length;

    Trace(Operands at, int tangents, boolean recorded) {
      evaluation = new Evaluation(RankState.current(name), tangents, recorded);
      shape = shape(at.type());
      length = Math.toIntExact(at.count() * at.type().size() / shape.type.size());
    }

    private FieldBuffer fresh() {
      return new FieldBuffer(new Fields(Array.newInstance(element, length), shape), evaluation);
    }

    /**
     * The elements of a message, with these tangents; a sweep leaves their adjoints in {@code
     * bars}.
     */
    Object operand(
        MemorySegment message, @Nullable MemorySegment dots, @Nullable MemorySegment bars) {
      FieldBuffer buffer = fresh();
      buffer.unpack(message);
      if (dots != null) {
        buffer.unpackTangents(dots, buffer.actives());
      }
      if (bars != null) {
        ReverseBuffer.Target target = buffer.received(buffer.actives());
        recording().external(() -> target.take(bars));
      }
      buffer.fields.commit();
      return buffer.fields.array;
    }

    FieldBuffer combine(Object left, Object right) {
      FieldBuffer result = fresh();
      for (int k = 0; k < length; k++) {
        Array.set(
            result.fields.array,
            k,
            op.apply(element.cast(Array.get(left, k)), element.cast(Array.get(right, k))));
      }
      return result;
    }

    void reverse(Object left, Object right, MemorySegment resultBar) {
      ReverseBuffer.Source result = combine(left, right).sent();
      recording().external(() -> result.add(resultBar));
      recording().reverse(1 + evaluation.tangents, call -> ((Call.External) call).reverse().run());
    }

    private Recording recording() {
      return Objects.requireNonNull(evaluation.recording);
    }

    @Override
    public void close() {
      evaluation.end();
    }
  }
}
