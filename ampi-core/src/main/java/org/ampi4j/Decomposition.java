package org.ampi4j;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ampi4j.tape.Arguments;
import org.ampi4j.tape.Grid;
import org.ampi4j.tape.schedule.Movements.Edge;

/**
 * A grid of 1 to 3 dimensions, split into one block for each rank. A rank's arrays hold its block
 * inside a halo of ghost cells, on all sides. Making one sends nothing; all ranks give the same
 * arguments. It serves any number of evaluations.
 */
public final class Decomposition {
  /** Along one axis, cells that one rank's arrays mirror from the block of another. */
  private record Span(int owner, int ownerFrom, int holder, int holderFrom, int length) {}

  private record Face(int peer, Range cells) {}

  private final Comm comm;
  private final int halo;
  private final int[] shape;
  private final Grid ranks;
  private final int[] parts;
  private final int[] here;
  private final int[] offsets;
  private final int[] counts;
  private final int[] local;
  private final List<Face> sends;
  private final List<Face> receives;

  private Decomposition(Comm comm, int halo, int[] shape, int[] ranksPerAxis, boolean[] periodic) {
    Arguments check = new Arguments(comm.raw, "Decomposition");
    if (halo < 0
        || shape.length < 1
        || shape.length > 3
        || Arrays.stream(shape).anyMatch(n -> n < 1)) {
      throw check.bad(
          "it needs a halo of 0 or more and 1 to 3 positive extents, not %d and %s"
              .formatted(halo, Arrays.toString(shape)));
    }
    ranks = new Grid(check, comm.size(), ranksPerAxis, periodic);
    if (ranksPerAxis.length != shape.length || ranks.size() != comm.size()) {
      throw check.bad(
          "the ranks per axis %s do not give %d ranks on %d axes"
              .formatted(Arrays.toString(ranksPerAxis), comm.size(), shape.length));
    }
    this.comm = comm;
    this.halo = halo;
    this.shape = shape.clone();
    parts = ranks.dims();
    here = ranks.coords(comm.rank());
    offsets = perAxis(axis -> start(axis, here[axis]));
    counts = perAxis(axis -> start(axis, here[axis] + 1) - offset(axis));
    local = perAxis(axis -> Math.addExact(count(axis), Math.multiplyExact(2, halo)));
    receives = faces(false, axis -> spans(axis, here[axis]));
    sends =
        faces(
            true,
            axis ->
                IntStream.range(0, parts[axis])
                    .mapToObj(holder -> spans(axis, holder))
                    .flatMap(List::stream)
                    .filter(span -> span.owner == here[axis])
                    .toList());
  }

  /** Splits only the slowest axis. No edge is periodic. */
  public static Decomposition rows(Comm comm, int halo, int... shape) {
    int[] ranksPerAxis = IntStream.range(0, shape.length).map(axis -> axis == 0 ? 0 : 1).toArray();
    return of(comm, halo, shape, ranksPerAxis, new boolean[shape.length]);
  }

  /** Splits all axes, as evenly as the number of ranks allows. */
  public static Decomposition blocks(Comm comm, int halo, int[] shape, boolean[] periodic) {
    return of(comm, halo, shape, new int[shape.length], periodic);
  }

  /**
   * Splits each axis among so many ranks, where 0 leaves the choice open. Blocks differ by at most
   * one cell along an axis; they may be empty, or thinner than the halo.
   */
  public static Decomposition of(
      Comm comm, int halo, int[] shape, int[] ranksPerAxis, boolean[] periodic) {
    return new Decomposition(comm, halo, shape, ranksPerAxis, periodic);
  }

  /** The index in the whole grid of this rank's first cell along an axis. */
  public int offset(int axis) {
    return offsets[axis];
  }

  /** The number of this rank's own cells along an axis. */
  public int count(int axis) {
    return counts[axis];
  }

  /** The indices of this rank's own cells in its arrays. They start at the halo's width. */
  public Range interior() {
    return box(_ -> halo, this::count);
  }

  /** A new array for this rank's block and its ghost cells. */
  public RealArray zeros() {
    return RealArray.zeros(local);
  }

  /**
   * Overwrites the arrays' ghost cells, corners included, by the cells that they mirror. Those
   * beyond an edge that is not periodic stay as they are. All ranks call it.
   */
  public void exchange(RealArray... arrays) {
    comm.run(
        "halo exchange",
        (call, plan) -> {
          for (RealArray array : arrays) {
            if (!Arrays.equals(array.layout.shape(), local)) {
              throw call.check.bad(
                  "%s does not have this rank's shape %s".formatted(array, Arrays.toString(local)));
            }
          }
          return plan.exchange(edges(sends, arrays), edges(receives, arrays));
        });
  }

  /**
   * Collects passive values, for output. All ranks call it.
   *
   * @param owned the values of this rank's own cells, in row-major order
   * @return at the root those of the whole grid, in row-major order; elsewhere an empty array
   */
  public double[] gather(double[] owned, int root) {
    int[] sizes = IntStream.range(0, comm.size()).map(this::cells).toArray();
    if (owned.length != sizes[comm.rank()]) {
      throw new Arguments(comm.raw, "gather")
          .bad("there are %d values for %d cells".formatted(owned.length, sizes[comm.rank()]));
    }
    double[] byRank =
        new double[comm.rank() == root ? Arrays.stream(sizes).reduce(0, Math::addExact) : 0];
    comm.gatherv(owned, byRank, sizes, null, root);
    double[] whole = new double[byRank.length];
    for (int rank = 0, next = 0; next < byRank.length; rank++) {
      for (int position : positions(rank)) {
        whole[position] = byRank[next++];
      }
    }
    return whole;
  }

  private int cells(int rank) {
    int[] coords = ranks.coords(rank);
    return Arrays.stream(perAxis(axis -> start(axis, coords[axis] + 1) - start(axis, coords[axis])))
        .reduce(1, Math::multiplyExact);
  }

  /** The row-major positions in the whole grid of a rank's cells. */
  private int[] positions(int rank) {
    int[] coords = ranks.coords(rank);
    IntStream positions = IntStream.of(0);
    for (int axis = 0; axis < shape.length; axis++) {
      int extent = shape[axis];
      int from = start(axis, coords[axis]);
      int to = start(axis, coords[axis] + 1);
      positions =
          positions.flatMap(outer -> IntStream.range(outer * extent + from, outer * extent + to));
    }
    return positions.toArray();
  }

  private int start(int axis, int part) {
    return part * (shape[axis] / parts[axis]) + Math.min(part, shape[axis] % parts[axis]);
  }

  /**
   * Where the cells of the arrays of one rank come from along an axis, in order; its own block is
   * one span.
   */
  private List<Span> spans(int axis, int holder) {
    List<Span> spans = new ArrayList<>();
    int first = start(axis, holder) - halo;
    int end = start(axis, holder + 1) + halo;
    boolean periodic = ranks.periods()[axis];
    int small = shape[axis] / parts[axis];
    int large = shape[axis] % parts[axis];
    for (int at = periodic ? first : Math.max(first, 0);
        at < (periodic ? end : Math.min(end, shape[axis])); ) {
      int cell = Math.floorMod(at, shape[axis]);
      int owner = cell < large * (small + 1) ? cell / (small + 1) : (cell - large) / small;
      int length = Math.min(start(axis, owner + 1) - cell, end - at);
      spans.add(new Span(owner, halo + cell - start(axis, owner), holder, at - first, length));
      at += length;
    }
    return spans;
  }

  /**
   * One face for each choice of a span on every axis. Both ends list those between two ranks in one
   * order.
   */
  private List<Face> faces(boolean sending, IntFunction<List<Span>> spans) {
    List<List<Span>> choices = List.of(List.of());
    for (int axis = 0; axis < shape.length; axis++) {
      List<Span> along = spans.apply(axis);
      choices =
          choices.stream()
              .flatMap(
                  choice ->
                      along.stream()
                          .map(span -> Stream.concat(choice.stream(), Stream.of(span)).toList()))
              .toList();
    }
    return choices.stream()
        .filter(
            choice ->
                !choice.stream()
                    .allMatch(
                        span -> span.owner == span.holder && span.ownerFrom == span.holderFrom))
        .map(
            choice ->
                new Face(
                    ranks.rank(
                        perAxis(
                            axis -> sending ? choice.get(axis).holder : choice.get(axis).owner)),
                    box(
                        axis -> sending ? choice.get(axis).ownerFrom : choice.get(axis).holderFrom,
                        axis -> choice.get(axis).length)))
        .toList();
  }

  private static List<Edge> edges(List<Face> faces, RealArray[] arrays) {
    List<Edge> edges = new ArrayList<>(faces.size() * arrays.length);
    for (Face face : faces) {
      for (RealArray array : arrays) {
        edges.add(new Edge(face.peer, CellBuffer.of(array.block(face.cells))));
      }
    }
    return edges;
  }

  private int[] perAxis(IntUnaryOperator value) {
    return IntStream.range(0, shape.length).map(value).toArray();
  }

  private Range box(IntUnaryOperator from, IntUnaryOperator length) {
    int[] bounds = new int[2 * shape.length];
    Arrays.setAll(
        bounds, k -> from.applyAsInt(k / 2) + (k % 2 == 0 ? 0 : length.applyAsInt(k / 2)));
    return new Range(bounds);
  }
}
