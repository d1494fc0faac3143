package org.ampi4j.check.program;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A communicator, and how it is made from the one that the program runs on.
 *
 * @param members their ranks in that one
 * @param edges of a graph or a grid
 * @param dims of a grid, as are {@code periods}
 */
public record Team(
    int id,
    Origin origin,
    List<Integer> members,
    List<Edge> edges,
    List<Integer> dims,
    List<Boolean> periods) {
  /** The call that makes it. Only {@code CREATE_GROUP} is for the members alone. */
  public enum Origin {
    WORLD,
    DUP,
    SPLIT,
    CREATE,
    CREATE_GROUP,
    CART,
    GRAPH,
    DIST_GRAPH
  }

  /**
   * A neighbourhood collective moves block {@code sent} of one member to block {@code received} of
   * another.
   */
  public record Edge(int from, int sent, int to, int received) {}

  static Team world(int ranks) {
    return new Team(
        0,
        Origin.WORLD,
        IntStream.range(0, ranks).boxed().toList(),
        List.of(),
        List.of(),
        List.of());
  }

  static Team draw(Draft draft) {
    Origin origin = draft.oneOf(List.of(Origin.values()).subList(1, Origin.values().length));
    List<Integer> members = world(draft.ranks()).members;
    int some = draft.ranks() - draft.upTo(draft.upTo(draft.ranks() - 1));
    members =
        switch (origin) {
          case SPLIT, CREATE, CREATE_GROUP -> draft.shuffled(members).subList(0, some);
          case CART, GRAPH -> members.subList(0, some);
          default -> members;
        };
    List<Integer> dims = new ArrayList<>();
    List<Boolean> periods = new ArrayList<>();
    for (int rest = some, axes = origin == Origin.CART ? 1 + draft.upTo(2) : 0; axes > 0; axes--) {
      int n = rest;
      dims.add(
          axes == 1
              ? n
              : draft.oneOf(IntStream.rangeClosed(1, n).filter(d -> n % d == 0).boxed().toList()));
      periods.add(draft.chance(0.6));
      rest /= dims.getLast();
    }
    List<Edge> edges =
        switch (origin) {
          case CART -> gridEdges(some, dims, periods);
          case GRAPH, DIST_GRAPH -> graphEdges(draft, members.size(), origin == Origin.GRAPH);
          default -> List.of();
        };
    return new Team(draft.freshNumber(), origin, members, edges, dims, periods);
  }

  private static List<Edge> gridEdges(int size, List<Integer> dims, List<Boolean> periods) {
    List<Edge> edges = new ArrayList<>();
    for (int axis = 0, stride = size; axis < dims.size(); axis++) {
      int extent = dims.get(axis);
      stride /= extent;
      for (int lower = 0; lower < size; lower++) {
        int at = lower / stride % extent;
        if (at + 1 < extent || periods.get(axis)) {
          int upper = lower + ((at + 1) % extent - at) * stride;
          edges.add(new Edge(lower, 2 * axis + 1, upper, 2 * axis));
          edges.add(new Edge(upper, 2 * axis, lower, 2 * axis + 1));
        }
      }
    }
    return edges;
  }

  private static List<Edge> graphEdges(Draft draft, int size, boolean undirected) {
    List<Edge> edges = new ArrayList<>();
    int[] out = new int[size];
    int[] in = new int[size];
    for (int left = draft.upTo(2 * size); left > 0; left--) {
      int a = draft.upTo(size - 1);
      int b = draft.upTo(size - 1);
      edges.add(new Edge(a, out[a]++, b, in[b]++));
      if (undirected && a != b) {
        edges.add(new Edge(b, out[b]++, a, in[a]++));
      }
    }
    return edges;
  }

  public int size() {
    return members.size();
  }

  /** Whether it has neighbourhood collectives. */
  public boolean hasTopology() {
    return origin == Origin.CART || origin == Origin.GRAPH || origin == Origin.DIST_GRAPH;
  }

  /** Those of a member of a graph. */
  public int[] sources(int member) {
    return edges.stream().filter(edge -> edge.to == member).mapToInt(Edge::from).toArray();
  }

  /** Those of a member of a graph. */
  public int[] destinations(int member) {
    return edges.stream().filter(edge -> edge.from == member).mapToInt(Edge::to).toArray();
  }

  /** The blocks that a member sends or receives in a neighbourhood collective. */
  int degree(int member, boolean sending) {
    return origin == Origin.CART
        ? 2 * dims.size()
        : (sending ? destinations(member) : sources(member)).length;
  }

  public int[] memberArray() {
    return members.stream().mapToInt(Integer::intValue).toArray();
  }

  public int[] dimArray() {
    return dims.stream().mapToInt(Integer::intValue).toArray();
  }

  public boolean[] periodArray() {
    boolean[] array = new boolean[periods.size()];
    for (int axis = 0; axis < array.length; axis++) {
      array[axis] = periods.get(axis);
    }
    return array;
  }

  @Override
  public String toString() {
    return origin + "#" + id + members;
  }
}
