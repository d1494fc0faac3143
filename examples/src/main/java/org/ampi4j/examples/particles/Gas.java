package org.ampi4j.examples.particles;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.ampi4j.Comm;
import org.ampi4j.DynamicWindow;
import org.ampi4j.Kernel;
import org.ampi4j.Op;
import org.ampi4j.Real;
import org.ampi4j.RealArray;
import org.ampi4j.Window;

/**
 * Particles on a periodic line that their own density pushes apart. A rank owns a stretch of the
 * grid, and the particles that are nearest to its points.
 */
final class Gas {
  private static final double TIME_STEP = 0.5;
  private static final double STIFFNESS = 0.02;

  private final Comm comm;
  private final int points;
  private final Window density;
  private final DynamicWindow transit;

  /** All ranks make one; it serves any number of evaluations. */
  Gas(Comm comm, int points) {
    this.comm = comm;
    this.points = points;
    density = Window.allocate(comm, firstPoint(comm.rank() + 1) - firstPoint(comm.rank()));
    transit = DynamicWindow.create(comm);
  }

  private int firstPoint(int rank) {
    return Math.ceilDiv(rank * points, comm.size());
  }

  private int owner(int point) {
    return Math.floorMod(point, points) * comm.size() / points;
  }

  private int place(int point) {
    return Math.floorMod(point, points) - firstPoint(owner(point));
  }

  /** The sum of the squared density at the end, and of velocities with a weight for each id. */
  Real objective(List<Particle> start, int steps) {
    List<Particle> particles = start;
    for (int step = 0; step < steps; step++) {
      particles = migrate(particles);
      deposit(particles);
      particles = push(particles);
    }
    deposit(particles);
    RealArray rho = density.array();
    Real share = Kernel.sum(rho.indices(), i -> rho.at(i) * rho.at(i));
    for (Particle particle : particles) {
      share = share.add(particle.velocity().multiply(Math.cos(particle.id())));
    }
    return comm.allReduce(share, Op.SUM);
  }

  /**
   * Each rank exposes its particles sorted by their new owner, and tells each where its own are.
   */
  private List<Particle> migrate(List<Particle> particles) {
    Particle[] sorted = particles.toArray(Particle[]::new);
    Arrays.sort(sorted, (a, b) -> owner(a.nearest()) - owner(b.nearest()));
    long base = transit.attach(sorted);
    long[] told = new long[2 * comm.size()];
    for (int k = sorted.length - 1; k >= 0; k--) {
      int to = owner(sorted[k].nearest());
      told[2 * to] = base + k;
      told[2 * to + 1]++;
    }
    long[] heard = new long[told.length];
    comm.allToAll(told, heard);
    Particle[][] arrivals = new Particle[comm.size()][];
    transit.fence();
    for (int from = 0; from < comm.size(); from++) {
      arrivals[from] = new Particle[(int) heard[2 * from + 1]];
      transit.get(arrivals[from], from, heard[2 * from]);
    }
    transit.fence();
    transit.detach(base);
    return Arrays.stream(arrivals).flatMap(Arrays::stream).toList();
  }

  private void deposit(List<Particle> particles) {
    density.fence();
    density.array().fill(0);
    density.fence();
    for (Particle particle : particles) {
      for (int side = -1; side <= 1; side++) {
        int point = particle.nearest() + side;
        density.accumulate(new Real[] {particle.weight(side)}, owner(point), place(point), Op.SUM);
      }
    }
    density.fence();
  }

  private List<Particle> push(List<Particle> particles) {
    int first = firstPoint(comm.rank()) - 2;
    RealArray around = RealArray.zeros(density.array().length() + 4);
    for (int k = 0; k < around.length(); k++) {
      density.get(around.slice(k, k + 1), owner(first + k), place(first + k));
    }
    density.fence();
    List<Particle> moved = new ArrayList<>();
    for (Particle particle : particles) {
      Real velocity = particle.velocity();
      for (int side = -1; side <= 1; side++) {
        int k = place(particle.nearest()) + 2 + side;
        Real slope = around.get(k + 1).subtract(around.get(k - 1));
        velocity = velocity.subtract(slope.multiply(particle.weight(side)).multiply(STIFFNESS));
      }
      Real position = particle.position().add(velocity.multiply(TIME_STEP));
      moved.add(new Particle(position, velocity, particle.id()));
    }
    return moved;
  }

  void close() {
    density.free();
    transit.free();
  }
}
