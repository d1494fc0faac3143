package org.ampi4j;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.ampi4j.tape.Arguments;
import org.ampi4j.tape.Communicator;
import org.ampi4j.tape.Communicators;
import org.ampi4j.tape.Grid;
import org.ampi4j.tape.Topology;
import org.ampi4j.types.Datatype;
import org.jspecify.annotations.Nullable;

/**
 * A communicator. Its calls are MPI's, named as in Open MPI's Java bindings, and carry derivatives
 * whenever an evaluation asks for some. It belongs to its rank's thread.
 *
 * <p>A <b>buffer</b> brings its count and type with it. Active ones are {@link RealArray}, {@link
 * FloatArray}, {@link ComplexArray} and their views, and Java arrays of {@link Real}, of {@link
 * Complex} and of records with such components. Primitive arrays and {@link
 * java.lang.foreign.MemorySegment}s are passive. A {@link TypedBuffer} is a part of any of these.
 * Both ends of a message must be active, or both passive.
 *
 * <p>Counts and displacements are in elements of the buffer; null displacements put the parts side
 * by side. An argument that matters only at the root may be null elsewhere. A bad argument throws
 * {@link IllegalArgumentException} before anything is sent or recorded.
 */
public sealed class Comm extends CommTotals permits GraphComm {
  /** As a source: any rank. */
  public static final int ANY_SOURCE = Communicator.ANY_SOURCE;

  /** As the tag of a receive: any tag. Tags of sends are from 0 to 2^23 - 1. */
  public static final int ANY_TAG = Communicator.ANY_TAG;

  /** As a source or destination: no rank, so the call does nothing. */
  public static final int PROC_NULL = Communicator.PROC_NULL;

  /** No colour, index, count or rank. */
  public static final int UNDEFINED = -1;

  Comm(RankState state, Communicator raw) {
    super(state, raw);
  }

  /** A communicator of the same ranks whose messages never meet this one's. All ranks call it. */
  public Comm dup() {
    return new Comm(state, Communicators.dup(raw));
  }

  /**
   * The ranks that give the same colour, ordered by key; null for {@link #UNDEFINED}. All ranks
   * call it.
   */
  public @Nullable Comm split(int color, int key) {
    if (color < UNDEFINED) {
      throw new Arguments(raw, "split")
          .bad("the colour " + color + " is negative, and not UNDEFINED");
    }
    Communicator part = Communicators.split(raw, color, key);
    return part == null ? null : new Comm(state, part);
  }

  /** Its ranks. */
  public Group group() {
    return new Group(IntStream.range(0, size()).mapToObj(raw::worldRank).toList());
  }

  /**
   * The communicator of a group of its ranks; null on those that are not members. All ranks call
   * it.
   */
  public @Nullable Comm create(Group group) {
    int[] members = ranksOf("create", group);
    return group.members.contains(raw.worldRank(rank()))
        ? new Comm(state, Communicators.of(raw, "create", members, 0))
        : null;
  }

  /**
   * The communicator of a group of its ranks. Only they call it, with the same tag from 0 to 32767.
   */
  public Comm createGroup(Group group, int tag) {
    return new Comm(
        state, Communicators.of(raw, "createGroup", ranksOf("createGroup", group), tag));
  }

  int[] ranksOf(String call, Group group) {
    Arguments check = new Arguments(raw, call);
    int[] ranks = group.members.stream().mapToInt(raw::rankOf).toArray();
    if (Arrays.stream(ranks).anyMatch(rank -> rank == PROC_NULL)) {
      throw check.bad(group + " reaches outside the communicator");
    }
    return ranks;
  }

  /**
   * The first ranks, as a row-major grid; null on those that are left over. All ranks call it.
   *
   * @param dims the ranks along each axis; entries of 0 are chosen as evenly as can be, to use all
   *     ranks
   */
  public @Nullable CartComm createCart(int[] dims, boolean[] periods) {
    Grid grid = new Grid(new Arguments(raw, "createCart"), size(), dims, periods);
    int[] members = IntStream.range(0, grid.size()).toArray();
    return rank() < members.length
        ? new CartComm(state, Communicators.of(raw, "createCart", members, 0), grid)
        : null;
  }

  /**
   * The same ranks as a directed graph, of which each gives its own edges. All ranks call it. Edges
   * may repeat; those between two ranks match in order.
   *
   * @throws org.ampi4j.types.AmpiException on all ranks, if the two ends of an edge disagree
   */
  public GraphComm createDistGraphAdjacent(int[] sources, int[] destinations) {
    Topology topology =
        Topology.agreed(new Arguments(raw, "createDistGraphAdjacent"), sources, destinations);
    return new GraphComm(state, Communicators.dup(raw), topology);
  }

  /**
   * The first {@code index.length} ranks as an undirected graph; null on the others. All ranks call
   * it with the same arguments. The neighbours of rank r are {@code edges[index[r - 1]]} up to
   * {@code edges[index[r]]}, those of rank 0 starting at {@code edges[0]}.
   */
  public @Nullable GraphComm createGraph(int[] index, int[] edges) {
    Arguments check = new Arguments(raw, "createGraph");
    int[] starts = IntStream.concat(IntStream.of(0), Arrays.stream(index)).toArray();
    if (index.length > size()
        || starts[index.length] != edges.length
        || IntStream.range(0, index.length).anyMatch(r -> starts[r] > index[r])
        || Arrays.stream(edges).anyMatch(rank -> rank < 0 || rank >= index.length)) {
      throw check.bad(
          "the index and the edges form no graph of at most %d ranks".formatted(size()));
    }
    boolean member = rank() < index.length;
    int[] mine = member ? Arrays.copyOfRange(edges, starts[rank()], index[rank()]) : new int[0];
    Topology topology = Topology.agreed(check, mine, mine);
    int[] members = IntStream.range(0, index.length).toArray();
    return member
        ? new GraphComm(state, Communicators.of(raw, "createGraph", members, 0), topology)
        : null;
  }

  /**
   * Refuses further calls on it. It waits for no rank, and open requests and tapes are not
   * affected.
   */
  public void free() {
    raw.free();
  }

  /** Lets this rank use a derived type, on any communicator, and returns the type. */
  public Datatype commit(Datatype type) {
    raw.requireUsable("commit");
    state.rank.registry().commit(type);
    return type;
  }

  /** Undoes {@link #commit}. Open requests, tapes and types built from it are not affected. */
  public void freeType(Datatype type) {
    raw.requireUsable("freeType");
    state.rank.registry().free(type);
  }

  @Override
  public String toString() {
    return "rank %d of %d".formatted(rank(), size());
  }
}
