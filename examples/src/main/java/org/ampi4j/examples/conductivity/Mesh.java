package org.ampi4j.examples.conductivity;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Triangles on the unit disc, between rings of nodes, and the rank that owns each node. */
final class Mesh {
  final double[] x;
  final double[] y;

  /** Three nodes for each triangle, anticlockwise. */
  final int[] corners;

  final int[] owners;

  private final int rings;

  Mesh(int rings, int ranks) {
    this.rings = rings;
    x = new double[first(rings + 1)];
    y = new double[x.length];
    IntStream.Builder triangles = IntStream.builder();
    for (int ring = 1; ring <= rings; ring++) {
      for (int k = 0; k < 6 * ring; k++) {
        x[node(ring, k)] = Math.cos(Math.PI * k / (3 * ring)) * ring / rings;
        y[node(ring, k)] = Math.sin(Math.PI * k / (3 * ring)) * ring / rings;
        int inner = k - k / ring;
        triangles.add(node(ring, k)).add(node(ring, k + 1)).add(node(ring - 1, inner));
        if (k % ring != ring - 1) {
          triangles
              .add(node(ring, k + 1))
              .add(node(ring - 1, inner + 1))
              .add(node(ring - 1, inner));
        }
      }
    }
    corners = triangles.build().toArray();
    owners = new int[x.length];
    bisect(IntStream.range(0, x.length).boxed().toList(), 0, ranks, x, y);
  }

  private static int first(int ring) {
    return 1 + 3 * ring * (ring - 1);
  }

  private static int node(int ring, int k) {
    return ring == 0 ? 0 : first(ring) + k % (6 * ring);
  }

  /** Recursive coordinate bisection, across each axis in turn. */
  private void bisect(
      List<Integer> nodes, int firstRank, int ranks, double[] along, double[] other) {
    if (ranks == 1) {
      nodes.forEach(node -> owners[node] = firstRank);
      return;
    }
    List<Integer> sorted =
        nodes.stream().sorted(Comparator.comparingDouble(node -> along[node])).toList();
    int half = ranks / 2;
    int cut = (int) ((long) sorted.size() * half / ranks);
    bisect(sorted.subList(0, cut), firstRank, half, other, along);
    bisect(sorted.subList(cut, sorted.size()), firstRank + half, ranks - half, other, along);
  }

  int triangles() {
    return corners.length / 3;
  }

  /** The length of the rim that belongs to a node. */
  double rim(int node) {
    return node < first(rings) ? 0 : 2 * Math.sin(Math.PI / (6 * rings));
  }

  /** The cotangent of a triangle's angle at one of its corners. */
  double cotangent(int triangle, int corner) {
    int at = corners[3 * triangle + corner];
    int a = corners[3 * triangle + (corner + 1) % 3];
    int b = corners[3 * triangle + (corner + 2) % 3];
    double dot = (x[a] - x[at]) * (x[b] - x[at]) + (y[a] - y[at]) * (y[b] - y[at]);
    return dot / (2 * area(triangle));
  }

  double area(int triangle) {
    int a = corners[3 * triangle];
    int b = corners[3 * triangle + 1];
    int c = corners[3 * triangle + 2];
    return ((x[b] - x[a]) * (y[c] - y[a]) - (x[c] - x[a]) * (y[b] - y[a])) / 2;
  }
}
