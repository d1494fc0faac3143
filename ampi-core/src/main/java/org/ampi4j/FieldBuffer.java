package org.ampi4j;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_CHAR_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import org.ampi4j.core.Recording;
import org.ampi4j.core.ScalarSweep;
import org.ampi4j.tape.ReverseBuffer;
import org.ampi4j.tape.TangentBuffer;
import org.ampi4j.types.Datatype;
import org.ampi4j.types.Primitive;
import org.jspecify.annotations.Nullable;

/** Fields of an array of objects as the buffer of one call. */
final class FieldBuffer implements ReverseBuffer, TangentBuffer {
  final Fields fields;

  private final @Nullable Evaluation evaluation;
  private final Datatype type;
  private final long count;

  /** The fields, in the order of a message. */
  private final int[] picks;

  /** The whole array. */
  FieldBuffer(Fields fields, @Nullable Evaluation evaluation) {
    this(
        fields,
        evaluation,
        fields.shape.type,
        fields.elements(),
        new int[Math.multiplyExact(fields.elements(), fields.shape.width())]);
    Arrays.setAll(picks, k -> k);
  }

  FieldBuffer(
      Fields fields, @Nullable Evaluation evaluation, Datatype type, long count, int[] picks) {
    this.fields = fields;
    this.evaluation = evaluation;
    this.type = evaluation != null && evaluation.isPaused() ? type.passive() : type;
    this.count = count;
    this.picks = picks;
  }

  /** A part is as active as the whole, even if a pause has begun since that was made. */
  private FieldBuffer(FieldBuffer whole, long count, int[] picks) {
    fields = whole.fields;
    evaluation = whole.evaluation;
    type = whole.type;
    this.count = count;
    this.picks = picks;
  }

  @Override
  public Datatype type() {
    return type;
  }

  @Override
  public long count() {
    return count;
  }

  @Override
  public FieldBuffer slice(long first, long length) {
    long each = count == 0 ? 0 : picks.length / count;
    int[] part = Arrays.copyOfRange(picks, (int) (first * each), (int) ((first + length) * each));
    return new FieldBuffer(this, length, part);
  }

  private Primitive primitive(int field) {
    return fields.shape.primitives.get(field % fields.shape.width());
  }

  private double value(Real number) {
    var _ = number.current().isConstantIn(evaluation);
    return number.getReal();
  }

  @Override
  public void pack(MemorySegment to) {
    long at = 0;
    for (int field : picks) {
      Object value = fields.get(field);
      switch (primitive(field)) {
        case BOOLEAN -> to.set(JAVA_BYTE, at, (byte) ((Boolean) value ? 1 : 0));
        case BYTE -> to.set(JAVA_BYTE, at, (Byte) value);
        case CHAR -> to.set(JAVA_CHAR_UNALIGNED, at, (Character) value);
        case SHORT -> to.set(JAVA_SHORT_UNALIGNED, at, (Short) value);
        case INT -> to.set(JAVA_INT_UNALIGNED, at, (Integer) value);
        case LONG -> to.set(JAVA_LONG_UNALIGNED, at, (Long) value);
        case FLOAT -> to.set(JAVA_FLOAT_UNALIGNED, at, (Float) value);
        case DOUBLE -> to.set(JAVA_DOUBLE_UNALIGNED, at, (Double) value);
        case ACTIVE_FLOAT -> to.set(JAVA_FLOAT_UNALIGNED, at, (float) value((Real) value));
        case ACTIVE_DOUBLE -> to.set(JAVA_DOUBLE_UNALIGNED, at, value((Real) value));
        case COMPLEX, ACTIVE_COMPLEX -> {
          to.set(JAVA_DOUBLE_UNALIGNED, at, value(((Complex) value).re()));
          to.set(JAVA_DOUBLE_UNALIGNED, at + Double.BYTES, value(((Complex) value).im()));
        }
      }
      at += primitive(field).size();
    }
  }

  @Override
  public void unpack(MemorySegment from) {
    long at = 0;
    for (int field : picks) {
      if (at + primitive(field).size() > from.byteSize()) {
        return;
      }
      fields.receive(field, read(primitive(field), from, at));
      at += primitive(field).size();
    }
  }

  private static Object read(Primitive primitive, MemorySegment from, long at) {
    return switch (primitive) {
      case BOOLEAN -> from.get(JAVA_BYTE, at) != 0;
      case BYTE -> from.get(JAVA_BYTE, at);
      case CHAR -> from.get(JAVA_CHAR_UNALIGNED, at);
      case SHORT -> from.get(JAVA_SHORT_UNALIGNED, at);
      case INT -> from.get(JAVA_INT_UNALIGNED, at);
      case LONG -> from.get(JAVA_LONG_UNALIGNED, at);
      case FLOAT -> from.get(JAVA_FLOAT_UNALIGNED, at);
      case DOUBLE -> from.get(JAVA_DOUBLE_UNALIGNED, at);
      case ACTIVE_FLOAT -> Real.of(from.get(JAVA_FLOAT_UNALIGNED, at));
      case ACTIVE_DOUBLE -> Real.of(from.get(JAVA_DOUBLE_UNALIGNED, at));
      case COMPLEX, ACTIVE_COMPLEX ->
          Complex.of(
              from.get(JAVA_DOUBLE_UNALIGNED, at),
              from.get(JAVA_DOUBLE_UNALIGNED, at + Double.BYTES));
    };
  }

  @Override
  public boolean isDistinct() {
    for (int k = 1; k < picks.length; k++) {
      if (picks[k - 1] >= picks[k]) {
        return Arrays.stream(picks).distinct().count() == picks.length;
      }
    }
    return true;
  }

  @Override
  public void footprint(Footprint to) {
    for (int k = 0, end = 1; k < picks.length; k = end++) {
      while (end < picks.length && picks[end] == picks[end - 1] + 1) {
        end++;
      }
      to.covers(fields.array, picks[k], picks[end - 1] + 1);
    }
  }

  private Evaluation evaluation() {
    return Objects.requireNonNull(evaluation);
  }

  /** Its active numbers, in the order of a message. */
  private Real[] numbers() {
    Real[] numbers = new Real[(int) actives()];
    int next = 0;
    for (int field : picks) {
      if (fields.get(field) instanceof Real number) {
        numbers[next++] = number;
      } else if (fields.get(field) instanceof Complex(Real re, Real im)) {
        numbers[next++] = re;
        numbers[next++] = im;
      }
    }
    for (int k = 0; k < numbers.length; k++) {
      numbers[k] = numbers[k].current();
      var _ = numbers[k].isConstantIn(evaluation);
    }
    return numbers;
  }

  @FunctionalInterface
  private interface Renewal {
    Real apply(int position, Real received);
  }

  /** Replaces the first active numbers that were received. */
  private void renew(long actives, Renewal renewal) {
    for (int k = 0, next = 0; next < actives; k++) {
      Object value = fields.received(picks[k]);
      if (value instanceof Real number) {
        fields.receive(picks[k], renewal.apply(next++, number));
      } else if (value instanceof Complex(Real re, Real im)) {
        fields.receive(picks[k], new Complex(renewal.apply(next, re), renewal.apply(next + 1, im)));
        next += 2;
      }
    }
  }

  @Override
  public Source sent() {
    Recording recording = Objects.requireNonNull(evaluation().recording);
    Real[] numbers = numbers();
    return adjoints -> {
      ScalarSweep sweep = recording.sweep();
      for (int k = 0; k < numbers.length; k++) {
        for (int lane = 0; numbers[k].id() != 0 && lane < sweep.lanes(); lane++) {
          double adjoint =
              adjoints.getAtIndex(JAVA_DOUBLE_UNALIGNED, (long) lane * numbers.length + k);
          sweep.add(numbers[k].id(), lane, adjoint);
        }
      }
    };
  }

  @Override
  public Target received(long actives) {
    Recording recording = Objects.requireNonNull(evaluation().recording);
    int first = recording.scalars().last() + 1;
    renew(
        actives,
        (_, number) -> {
          double[] dots = new double[evaluation().tangents];
          Arrays.setAll(dots, number::tangent);
          return evaluation().fresh(number.getReal(), dots);
        });
    return into -> {
      ScalarSweep sweep = recording.sweep();
      for (int lane = 0; lane < sweep.lanes(); lane++) {
        for (int k = 0; k < actives; k++) {
          into.setAtIndex(JAVA_DOUBLE_UNALIGNED, lane * actives + k, sweep.take(first + k, lane));
        }
      }
    };
  }

  @Override
  public void packTangents(MemorySegment to) {
    Real[] numbers = numbers();
    for (int lane = 0; lane < evaluation().tangents; lane++) {
      for (int k = 0; k < numbers.length; k++) {
        to.setAtIndex(
            JAVA_DOUBLE_UNALIGNED, (long) lane * numbers.length + k, numbers[k].tangent(lane));
      }
    }
  }

  @Override
  public void unpackTangents(MemorySegment from, long actives) {
    renew(
        actives,
        (position, number) -> {
          double[] dots = new double[evaluation().tangents];
          Arrays.setAll(
              dots, lane -> from.getAtIndex(JAVA_DOUBLE_UNALIGNED, lane * actives + position));
          return Real.active(evaluation(), number.getReal(), 0, dots);
        });
  }
}
