package org.ampi4j.types;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The layout of one element in memory, as in MPI: primitives at byte offsets, and an extent that
 * says where the next element starts. A message holds the primitives in order, without the gaps, so
 * sender and receiver may use different layouts of the same primitives.
 *
 * <p>A datatype is immutable and may be shared by ranks. Each rank commits a derived one before it
 * uses it in a call. The factories throw {@link IllegalArgumentException} for a negative count or
 * arrays of different lengths.
 */
public final class Datatype {
  public static final Datatype BOOLEAN = of(Primitive.BOOLEAN);
  public static final Datatype BYTE = of(Primitive.BYTE);
  public static final Datatype CHAR = of(Primitive.CHAR);
  public static final Datatype SHORT = of(Primitive.SHORT);
  public static final Datatype INT = of(Primitive.INT);
  public static final Datatype LONG = of(Primitive.LONG);
  public static final Datatype FLOAT = of(Primitive.FLOAT);
  public static final Datatype DOUBLE = of(Primitive.DOUBLE);
  public static final Datatype COMPLEX = of(Primitive.COMPLEX);
  public static final Datatype ACTIVE_FLOAT = of(Primitive.ACTIVE_FLOAT);
  public static final Datatype ACTIVE_DOUBLE = of(Primitive.ACTIVE_DOUBLE);
  public static final Datatype ACTIVE_COMPLEX = of(Primitive.ACTIVE_COMPLEX);

  // The (value, index) pairs of MINLOC and MAXLOC, laid out as C lays out the struct.
  public static final Datatype SHORT_INT = fields(Primitive.SHORT, Primitive.INT);
  public static final Datatype INT_INT = fields(Primitive.INT, Primitive.INT);
  public static final Datatype LONG_INT = fields(Primitive.LONG, Primitive.INT);
  public static final Datatype FLOAT_INT = fields(Primitive.FLOAT, Primitive.INT);
  public static final Datatype DOUBLE_INT = fields(Primitive.DOUBLE, Primitive.INT);
  public static final Datatype ACTIVE_FLOAT_INT = fields(Primitive.ACTIVE_FLOAT, Primitive.INT);
  public static final Datatype ACTIVE_DOUBLE_INT = fields(Primitive.ACTIVE_DOUBLE, Primitive.INT);

  /** {@code length} primitives side by side, the first at byte {@code offset} of the element. */
  public record Run(Primitive primitive, long offset, long length) {
    /** The bytes that the run covers. */
    public long bytes() {
      return length * primitive.size();
    }
  }

  private static final double MOST_BYTES = 0x1p60;

  private final String name;
  private final List<Run> runs;
  private final long lowerBound;
  private final long extent;
  private final boolean derived;
  private final boolean resized;
  private final long size;
  private final long actives;
  private final Datatype passive;
  private final @Nullable Primitive uniform;

  private Datatype(
      String name, List<Run> runs, long lowerBound, long extent, boolean derived, boolean resized) {
    this.name = name;
    this.runs = List.copyOf(runs);
    this.lowerBound = lowerBound;
    this.extent = extent;
    this.derived = derived;
    this.resized = resized;
    size = runs.stream().mapToLong(Run::bytes).sum();
    actives = runs.stream().mapToLong(run -> run.length * run.primitive.actives()).sum();
    List<Primitive> kinds = runs.stream().map(Run::primitive).distinct().toList();
    uniform = kinds.size() == 1 ? kinds.getFirst() : null;
    List<Run> plain =
        runs.stream().map(run -> new Run(run.primitive.passive(), run.offset, run.length)).toList();
    passive =
        actives == 0
            ? this
            : new Datatype("passive " + name, plain, lowerBound, extent, derived, resized);
  }

  private static Datatype of(Primitive primitive) {
    return fields(primitive);
  }

  /** These primitives, laid out as C lays out a struct of them. It needs no commit. */
  public static Datatype fields(Primitive... primitives) {
    List<Run> runs = new ArrayList<>();
    long end = 0;
    for (Primitive primitive : primitives) {
      long offset = roundUp(end, primitive.alignment());
      append(runs, new Run(primitive, offset, 1));
      end = offset + primitive.size();
    }
    String name = primitives.length == 1 ? primitives[0].name() : Arrays.toString(primitives);
    return new Datatype(name, runs, 0, roundUp(end, alignment(runs)), false, false);
  }

  /** {@code count} elements of {@code type} side by side. */
  public static Datatype contiguous(int count, Datatype type) {
    return blocks("contiguous", 1, _ -> count, _ -> 0, _ -> type);
  }

  /**
   * {@code count} blocks of {@code blockLength} elements, starting {@code stride} elements apart.
   */
  public static Datatype vector(int count, int blockLength, int stride, Datatype type) {
    return blocks("vector", count, _ -> blockLength, b -> type.extent * b * stride, _ -> type);
  }

  /** Blocks of the given lengths, at displacements that count elements of {@code type}. */
  public static Datatype indexed(int[] blockLengths, int[] displacements, Datatype type) {
    requireSameLength("indexed", blockLengths.length, displacements.length);
    return blocks(
        "indexed",
        blockLengths.length,
        b -> blockLengths[b],
        b -> type.extent * displacements[b],
        _ -> type);
  }

  /**
   * Blocks of different types at byte offsets. As in C, the extent is padded to the alignment of
   * the widest primitive, unless a part was resized.
   */
  public static Datatype struct(int[] blockLengths, long[] offsets, Datatype[] types) {
    requireSameLength("struct", blockLengths.length, offsets.length);
    requireSameLength("struct", blockLengths.length, types.length);
    return blocks("struct", types.length, b -> blockLengths[b], b -> offsets[b], b -> types[b]);
  }

  /**
   * The box of {@code subSizes} at {@code starts} in a row-major array of {@code sizes}. Its extent
   * is the whole array's.
   */
  public static Datatype subarray(int[] sizes, int[] subSizes, int[] starts, Datatype type) {
    requireSameLength("subarray", sizes.length, subSizes.length);
    requireSameLength("subarray", sizes.length, starts.length);
    Datatype box = type;
    for (int axis = sizes.length - 1; axis >= 0; axis--) {
      int start = starts[axis];
      int length = subSizes[axis];
      if (start < 0 || length < 0 || start > sizes[axis] - length) {
        throw new IllegalArgumentException(
            "subarray: %d elements from %d do not fit axis %d of size %d"
                .formatted(length, start, axis, sizes[axis]));
      }
      Datatype inner = box;
      Datatype part = blocks("subarray", 1, _ -> length, _ -> start * inner.extent, _ -> inner);
      box = new Datatype("subarray", part.runs, 0, sizes[axis] * inner.extent, true, true);
    }
    return box;
  }

  /** {@code type} with another lower bound and extent, both in bytes. */
  public static Datatype resized(Datatype type, long lowerBound, long extent) {
    if (extent < 0) {
      throw new IllegalArgumentException("resized: the extent is negative: " + extent);
    }
    return new Datatype("resized " + type, type.runs, lowerBound, extent, true, true);
  }

  private static Datatype blocks(
      String kind,
      int count,
      IntUnaryOperator lengths,
      IntToLongFunction offsets,
      IntFunction<Datatype> types) {
    requireCount(kind, count);
    List<Run> runs = new ArrayList<>();
    // As in MPI, bounds that were set by resizing override those of plain parts.
    Bounds plain = new Bounds();
    Bounds set = new Bounds();
    for (int b = 0; b < count; b++) {
      int length = lengths.applyAsInt(b);
      requireCount(kind, length);
      Datatype type = types.apply(b);
      if ((double) length * Math.max(type.size, type.extent) * count > MOST_BYTES) {
        throw new IllegalArgumentException(kind + ": the type would span more than 2^60 bytes");
      }
      long offset = offsets.applyAsLong(b);
      type.runs(length)
          .forEach(r -> append(runs, new Run(r.primitive, r.offset + offset, r.length)));
      if (length > 0 && (type.resized || type.size > 0)) {
        (type.resized ? set : plain).include(offset + type.lowerBound, length * type.extent);
      }
    }
    Bounds bounds = set.any ? set : plain;
    long extent = bounds.upper - bounds.lower;
    return new Datatype(
        kind,
        runs,
        bounds.lower,
        set.any ? extent : roundUp(extent, alignment(runs)),
        true,
        set.any);
  }

  private static final class Bounds {
    boolean any;
    long lower;
    long upper;

    void include(long from, long length) {
      lower = any ? Math.min(lower, from) : from;
      upper = any ? Math.max(upper, from + length) : from + length;
      any = true;
    }
  }

  private static void append(List<Run> runs, Run run) {
    if (run.length == 0) {
      return;
    }
    Run last = runs.isEmpty() ? null : runs.getLast();
    if (last != null
        && last.primitive == run.primitive
        && last.offset + last.bytes() == run.offset) {
      runs.set(runs.size() - 1, new Run(run.primitive, last.offset, last.length + run.length));
    } else {
      runs.add(run);
    }
  }

  private static int alignment(List<Run> runs) {
    return runs.stream().mapToInt(run -> run.primitive.alignment()).max().orElse(1);
  }

  private static long roundUp(long bytes, int alignment) {
    return Math.ceilDiv(bytes, alignment) * alignment;
  }

  private static void requireCount(String kind, int count) {
    if (count < 0) {
      throw new IllegalArgumentException(kind + ": a count is negative: " + count);
    }
  }

  private static void requireSameLength(String kind, int a, int b) {
    if (a != b) {
      throw new IllegalArgumentException(
          "%s: its arrays must be equally long, but have %d and %d entries".formatted(kind, a, b));
    }
  }

  /** The bytes that one element takes in a message. */
  public long size() {
    return size;
  }

  /** The bytes from one element to the next in memory. */
  public long extent() {
    return extent;
  }

  /** The offset in bytes at which the extent starts. */
  public long lowerBound() {
    return lowerBound;
  }

  /** How many real numbers with a derivative one element holds; 0 for a passive type. */
  public long actives() {
    return actives;
  }

  /** How many real numbers with a derivative lie wholly in the first bytes of a message. */
  public long activesIn(long bytes) {
    if (actives == 0) {
      return 0;
    }
    if (size == Double.BYTES * actives && runs.size() == 1) {
      return bytes / Double.BYTES;
    }
    long found = bytes / size * actives;
    long rest = bytes % size;
    for (int r = 0; rest > 0; r++) {
      Run run = runs.get(r);
      found += Math.min(rest, run.bytes()) * run.primitive.actives() / run.primitive.size();
      rest -= run.bytes();
    }
    return found;
  }

  /** The same layout with no derivatives. */
  public Datatype passive() {
    return passive;
  }

  /** The primitives of {@code count} successive elements, in the order of a message. */
  public List<Run> runs(long count) {
    if (count == 1 || runs.isEmpty()) {
      return runs;
    }
    Run first = runs.getFirst();
    if (count > 0 && runs.size() == 1 && size == extent) {
      return List.of(new Run(first.primitive, first.offset, first.length * count));
    }
    List<Run> all = new ArrayList<>();
    for (long element = 0; element < count; element++) {
      for (Run run : runs) {
        append(all, new Run(run.primitive, run.offset + element * extent, run.length));
      }
    }
    return all;
  }

  /** The one primitive that the type is made of, or null if there are several or none. */
  public @Nullable Primitive uniform() {
    return uniform;
  }

  /**
   * Whether a message of this type is a whole number of messages of {@code element}, or of its
   * passive form.
   */
  public boolean repeats(Datatype element) {
    List<Primitive> pattern = (actives == 0 ? element.passive : element).primitives();
    List<Primitive> mine = primitives();
    return !pattern.isEmpty()
        && mine.size() % pattern.size() == 0
        && IntStream.range(0, mine.size())
            .allMatch(k -> mine.get(k) == pattern.get(k % pattern.size()));
  }

  List<Primitive> primitives() {
    return runs.stream()
        .flatMap(run -> Collections.nCopies((int) run.length, run.primitive).stream())
        .toList();
  }

  /** Whether a rank must commit it before using it in a call. */
  public boolean isDerived() {
    return derived;
  }

  @Override
  public String toString() {
    Primitive primitive = uniform();
    return derived && primitive != null && !name.startsWith("resized")
        ? name + " of " + primitive
        : name;
  }
}
