package org.ampi4j.tool;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.ampi4j.tape.Arguments;
import org.ampi4j.tape.Communicators;
import org.ampi4j.tape.Grid;
import org.ampi4j.tape.Topology;
import org.ampi4j.types.AmpiException;
import org.ampi4j.types.Datatype;
import org.jspecify.annotations.Nullable;

/** Some ranks, among which {@link Call}s are made. It belongs to its rank's thread. */
public final class Communicator {
  /** As a source: any rank. */
  public static final int ANY_SOURCE = org.ampi4j.tape.Communicator.ANY_SOURCE;

  /** As the tag of a receive: any tag. Tags of sends are from 0 to 2^23 - 1. */
  public static final int ANY_TAG = org.ampi4j.tape.Communicator.ANY_TAG;

  /** As a source or destination: no rank, so the call does nothing. */
  public static final int PROC_NULL = org.ampi4j.tape.Communicator.PROC_NULL;

  /** No colour, index or count. */
  public static final int UNDEFINED = -1;

  final org.ampi4j.tape.Communicator raw;
  private final @Nullable Topology topology;

  Communicator(org.ampi4j.tape.Communicator raw) {
    this(raw, null);
  }

  private Communicator(org.ampi4j.tape.Communicator raw, @Nullable Topology topology) {
    this.raw = raw;
    this.topology = topology;
  }

  Arguments check(String call) {
    return new Arguments(raw, call);
  }

  Topology topology(String call) {
    if (topology == null) {
      throw check(call)
          .bad("the communicator has no neighbours; make it with createCart or createGraph");
    }
    return topology;
  }

  /** This rank's number, from 0. */
  public int rank() {
    return raw.rank();
  }

  /** The number of ranks. */
  public int size() {
    return raw.size();
  }

  /** The same ranks and neighbours, with messages that never meet this one's. All ranks call it. */
  public Communicator dup() {
    return Forward.otherCall(new Communicator(Communicators.dup(raw), topology));
  }

  /**
   * The ranks that give the same colour, ordered by key; null for {@link #UNDEFINED}. All ranks
   * call it.
   */
  public @Nullable Communicator split(int color, int key) {
    if (color < UNDEFINED) {
      throw check("split").bad("the colour " + color + " is negative, and not UNDEFINED");
    }
    var part = Communicators.split(raw, color, key);
    return Forward.otherCall(part == null ? null : new Communicator(part));
  }

  /** These ranks, in this order. Only they call it, with the same tag from 0 to 32767. */
  public Communicator createGroup(int[] members, int tag) {
    Arguments check = check("createGroup");
    Arrays.stream(members).forEach(member -> check.member("member", member));
    if (Arrays.stream(members).distinct().count() < members.length) {
      throw check.bad("a member is named twice");
    }
    return Forward.otherCall(
        new Communicator(Communicators.of(raw, "createGroup", members.clone(), tag)));
  }

  /**
   * The first ranks, as a row-major grid; null on those that are left over. All ranks call it. A
   * rank's neighbours are the lower and the upper one along each axis in turn.
   *
   * @param dims the ranks along each axis; entries of 0 are chosen as evenly as can be
   */
  public @Nullable Communicator createCart(int[] dims, boolean[] periods) {
    Grid grid = new Grid(check("createCart"), size(), dims, periods);
    int[] members = IntStream.range(0, grid.size()).toArray();
    return Forward.otherCall(
        rank() < members.length
            ? new Communicator(
                Communicators.of(raw, "createCart", members, 0), Topology.of(grid, rank()))
            : null);
  }

  /**
   * The same ranks as a directed graph, of which each gives its own edges. All ranks call it.
   *
   * @throws AmpiException on all ranks, if the two ends of an edge disagree
   */
  public Communicator createGraph(int[] sources, int[] destinations) {
    Topology agreed = Topology.agreed(check("createGraph"), sources, destinations);
    return Forward.otherCall(new Communicator(Communicators.dup(raw), agreed));
  }

  /**
   * The neighbours that this rank receives from; {@link #PROC_NULL} stands beyond a grid's edge.
   */
  public int[] sources() {
    return topology("sources").sources().stream().mapToInt(Integer::intValue).toArray();
  }

  /** The neighbours that this rank sends to. */
  public int[] destinations() {
    return topology("destinations").destinations().stream().mapToInt(Integer::intValue).toArray();
  }

  /** Refuses further calls on it. Open requests and reverse calls are not affected. */
  public void free() {
    raw.free();
  }

  /** Lets this rank use a derived type, on any communicator, and returns the type. */
  public Datatype commit(Datatype type) {
    raw.requireUsable("commit");
    raw.owner().registry().commit(type);
    return type;
  }

  /** Undoes {@link #commit}. Open requests and reverse calls are not affected. */
  public void freeType(Datatype type) {
    raw.requireUsable("freeType");
    raw.owner().registry().free(type);
  }
}
