package org.ampi4j.tool;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.ampi4j.tape.MemoryBuffer;
import org.ampi4j.tape.ReverseBuffer;
import org.ampi4j.tape.TangentBuffer;
import org.ampi4j.types.Datatype;
import org.ampi4j.types.Primitive;

/** Numbers of an overloading tool. */
final class BoundBuffer<A> extends Buffer {
  final Binding<A> binding;
  private final A array;
  private final int count;
  private final Datatype type;
  private final boolean single;

  /** The index in the array of each number, in the order of a message. */
  private final int[] picks;

  BoundBuffer(Binding<A> binding, A array, int offset, int count, Datatype type) {
    this.binding = binding;
    this.array = array;
    this.count = count;
    this.type = type;
    Primitive primitive = type.uniform();
    single = primitive == Primitive.ACTIVE_FLOAT;
    long size = single ? Float.BYTES : Double.BYTES;
    List<Datatype.Run> runs =
        MemoryBuffer.runsWithin(binding.length(array) * size, offset * size, count, type);
    if ((type.size() > 0 && (primitive == null || primitive.actives() == 0))
        || runs.stream().anyMatch(run -> run.offset() % size != 0)) {
      throw new IllegalArgumentException(
          "the type %s does not fit a tool's numbers: it must be made of one active primitive, at whole numbers; Buffer.fields adds others"
              .formatted(type));
    }
    picks = new int[Math.toIntExact(count * type.actives())];
    int next = 0;
    for (Datatype.Run run : runs) {
      for (long at = run.offset(); at < run.offset() + run.bytes(); at += size) {
        picks[next++] = (int) (offset + at / size);
      }
    }
  }

  @Override
  Datatype type() {
    return type;
  }

  @Override
  int count() {
    return count;
  }

  @Override
  org.ampi4j.tape.Buffer open(Invocation call) {
    Class<?> needed =
        switch (call.mode.use) {
          case VALUES -> Binding.class;
          case ADJOINTS_BY_TYPE -> AdjointBinding.class;
          case TANGENTS -> TangentBinding.class;
          case ADJOINTS_BY_NAME ->
              throw call.check.bad(
                  "a Forward takes buffers by name; a tool's own numbers need a Recording");
        };
    if (!needed.isInstance(binding)) {
      throw call.check.bad(
          "the binding %s is no %s"
              .formatted(binding.getClass().getName(), needed.getSimpleName()));
    }
    return new View(0, count);
  }

  private final class View implements ReverseBuffer, TangentBuffer {
    private final long first;
    private final long length;

    View(long first, long length) {
      this.first = first;
      this.length = length;
    }

    private int index(long number) {
      return picks[(int) (first * type.actives() + number)];
    }

    @Override
    public Datatype type() {
      return type;
    }

    @Override
    public long count() {
      return length;
    }

    @Override
    public View slice(long from, long count) {
      return new View(first + from, count);
    }

    @Override
    public void pack(MemorySegment to) {
      for (long k = 0, end = actives(); k < end; k++) {
        double value = binding.value(array, index(k));
        if (single) {
          to.setAtIndex(JAVA_FLOAT_UNALIGNED, k, (float) value);
        } else {
          to.setAtIndex(JAVA_DOUBLE_UNALIGNED, k, value);
        }
      }
    }

    @Override
    public void unpack(MemorySegment from) {
      for (long k = 0, end = type.activesIn(from.byteSize()); k < end; k++) {
        binding.setValue(
            array,
            index(k),
            single
                ? from.getAtIndex(JAVA_FLOAT_UNALIGNED, k)
                : from.getAtIndex(JAVA_DOUBLE_UNALIGNED, k));
      }
    }

    @Override
    public boolean isDistinct() {
      return LongStream.range(1, actives()).allMatch(k -> index(k - 1) < index(k))
          || LongStream.range(0, actives()).mapToInt(this::index).distinct().count() == actives();
    }

    @Override
    public void footprint(Footprint to) {
      for (long k = 0, end = 1, all = actives(); k < all; k = end++) {
        while (end < all && index(end) == index(end - 1) + 1) {
          end++;
        }
        to.covers(array, index(k), index(end - 1) + 1L);
      }
    }

    @Override
    public Source sent() {
      AdjointBinding<A> tool = (AdjointBinding<A>) binding;
      long[] identifiers = new long[(int) actives()];
      Arrays.setAll(identifiers, k -> tool.identifier(array, index(k)));
      return adjoints -> {
        for (long k = 0, n = identifiers.length; k < adjoints.byteSize() / Double.BYTES; k++) {
          tool.addAdjoint(
              identifiers[(int) (k % n)],
              (int) (k / n),
              adjoints.getAtIndex(JAVA_DOUBLE_UNALIGNED, k));
        }
      };
    }

    @Override
    public Target received(long actives) {
      AdjointBinding<A> tool = (AdjointBinding<A>) binding;
      long[] identifiers = new long[(int) actives];
      Arrays.setAll(identifiers, k -> tool.activate(array, index(k)));
      return into -> {
        for (long k = 0; k < into.byteSize() / Double.BYTES; k++) {
          into.setAtIndex(
              JAVA_DOUBLE_UNALIGNED,
              k,
              tool.takeAdjoint(identifiers[(int) (k % actives)], (int) (k / actives)));
        }
      };
    }

    @Override
    public void packTangents(MemorySegment to) {
      for (long k = 0, n = actives(); k < n; k++) {
        double[] tangents = ((TangentBinding<A>) binding).tangents(array, index(k));
        long lanes = to.byteSize() / Double.BYTES / n;
        if (tangents.length != lanes) {
          throw new IllegalArgumentException(
              "number %d has %d tangents, but the mode has %d lanes"
                  .formatted(index(k), tangents.length, lanes));
        }
        for (int lane = 0; lane < lanes; lane++) {
          to.setAtIndex(JAVA_DOUBLE_UNALIGNED, lane * n + k, tangents[lane]);
        }
      }
    }

    @Override
    public void unpackTangents(MemorySegment from, long actives) {
      for (long k = 0; k < actives; k++) {
        double[] tangents = new double[(int) (from.byteSize() / Double.BYTES / actives)];
        for (int lane = 0; lane < tangents.length; lane++) {
          tangents[lane] = from.getAtIndex(JAVA_DOUBLE_UNALIGNED, lane * actives + k);
        }
        ((TangentBinding<A>) binding).setTangents(array, index(k), tangents);
      }
    }
  }
}
