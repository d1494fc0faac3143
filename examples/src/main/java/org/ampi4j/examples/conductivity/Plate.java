package org.ampi4j.examples.conductivity;

import java.util.Arrays;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;
import org.ampi4j.Comm;
import org.ampi4j.Ghosts;
import org.ampi4j.Kernel;
import org.ampi4j.Operator;
import org.ampi4j.RealArray;

/**
 * One rank's part of a plate, in linear finite elements for -div(k grad u) = f with k du/dn = -u on
 * the rim. A rank has every triangle that touches one of its nodes, so it can finish its own rows.
 */
final class Plate {
  /** The mesh's numbers of this rank's nodes. */
  final int[] owned;

  private final Mesh mesh;
  private final Ghosts ghosts;
  private final int withGhosts;
  private final int[] corners;

  /** For each corner, the stiffness of the side across from it where k is 1. */
  private final double[] stiffness;

  private final double[] areas;
  private final double[] rim;

  Plate(Comm comm, Mesh mesh) {
    this.mesh = mesh;
    int rank = comm.rank();
    owned =
        IntStream.range(0, mesh.owners.length).filter(node -> mesh.owners[node] == rank).toArray();
    int[] triangles =
        IntStream.range(0, mesh.corners.length)
            .filter(corner -> mesh.owners[mesh.corners[corner]] == rank)
            .map(corner -> corner / 3)
            .distinct()
            .toArray();
    int[] nodes =
        Arrays.stream(triangles)
            .flatMap(t -> Arrays.stream(mesh.corners, 3 * t, 3 * t + 3))
            .toArray();
    int[] foreign =
        Arrays.stream(nodes).filter(node -> mesh.owners[node] != rank).distinct().toArray();
    ghosts =
        Ghosts.byIds(
            comm,
            Arrays.stream(owned).asLongStream().toArray(),
            Arrays.stream(foreign).asLongStream().toArray());

    int[] listed = IntStream.concat(Arrays.stream(owned), Arrays.stream(foreign)).toArray();
    int[] local = new int[mesh.owners.length];
    IntStream.range(0, listed.length).forEach(k -> local[listed[k]] = k);
    withGhosts = listed.length;
    corners = Arrays.stream(nodes).map(node -> local[node]).toArray();
    stiffness =
        IntStream.range(0, corners.length)
            .mapToDouble(c -> mesh.cotangent(triangles[c / 3], c % 3) / 2)
            .toArray();
    areas = new double[withGhosts];
    IntStream.range(0, corners.length)
        .forEach(c -> areas[corners[c]] += mesh.area(triangles[c / 3]) / 3);
    rim = Arrays.stream(owned).mapToDouble(mesh::rim).toArray();
  }

  /** A function of x and y at this rank's nodes. */
  double[] atNodes(DoubleBinaryOperator function) {
    return Arrays.stream(owned)
        .mapToDouble(node -> function.applyAsDouble(mesh.x[node], mesh.y[node]))
        .toArray();
  }

  /** The right-hand side for a heating f. */
  RealArray load(DoubleBinaryOperator heating) {
    double[] load = atNodes(heating);
    Arrays.setAll(load, node -> load[node] * areas[node]);
    return RealArray.of(load);
  }

  /** The heat that leaves each node, for the logarithm of k at the nodes. Collective. */
  Operator heatLoss(RealArray logK) {
    RealArray m = mirrored(logK);
    RealArray k = RealArray.zeros(corners.length / 3);
    Kernel.forEach(
        k.indices(),
        t ->
            k.put(
                t,
                Math.exp(
                    (m.at(corners[3 * t]) + m.at(corners[3 * t + 1]) + m.at(corners[3 * t + 2]))
                        / 3)));
    return (u, loss) -> {
      RealArray flow = conducted(k, u);
      Kernel.forEach(
          loss.indices(), node -> loss.put(node, flow.at(node) + rim[node] * u.at(node)));
    };
  }

  /** Minus the Laplacian of a field, times the nodes' areas. Collective. */
  RealArray bending(RealArray field) {
    RealArray ones = RealArray.zeros(corners.length / 3);
    ones.fill(1);
    return conducted(ones, field);
  }

  private RealArray conducted(RealArray k, RealArray temperature) {
    RealArray u = mirrored(temperature);
    RealArray out = RealArray.zeros(withGhosts);
    Kernel.forEach(
        k.indices(),
        t -> {
          for (int side = 0; side < 3; side++) {
            int a = corners[3 * t + (side + 1) % 3];
            int b = corners[3 * t + (side + 2) % 3];
            double flow = k.at(t) * stiffness[3 * t + side] * (u.at(a) - u.at(b));
            out.add(a, flow);
            out.add(b, -flow);
          }
        });
    return out.slice(0, owned.length);
  }

  private RealArray mirrored(RealArray own) {
    RealArray all = RealArray.zeros(withGhosts);
    all.slice(0, owned.length).copyFrom(own);
    ghosts.exchange(all);
    return all;
  }
}
