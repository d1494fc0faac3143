package org.ampi4j.examples.tools;

import static org.ampi4j.examples.tools.BurgersGrid.ADVECTION;
import static org.ampi4j.examples.tools.BurgersGrid.DIFFUSION;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.IntFunction;
import org.ampi4j.tool.Buffer;
import org.ampi4j.tool.Call;
import org.ampi4j.tool.Communicator;
import org.ampi4j.tool.Forward;
import org.ampi4j.tool.Mode;
import org.ampi4j.tool.Reverse;
import org.ampi4j.tool.Tangents;
import org.ampi4j.types.Reduction;

/**
 * The Burgers solver on plain arrays, and what a source transformer would emit for it. A name that
 * ends in D is a tangent, and one that ends in B an adjoint. All three overwrite u and v.
 */
final class TransformedBurgers {
  private final BurgersGrid grid;
  private final Communicator comm;
  private final int steps;
  private final int w;

  TransformedBurgers(BurgersGrid grid, int steps) {
    this.grid = grid;
    this.steps = steps;
    comm = grid.comm;
    w = grid.size;
  }

  double solve(double[] u, double[] v) {
    Mode plain = Mode.plain(comm);
    for (int t = 0; t < steps; t++) {
      exchange(plain, u);
      exchange(plain, v);
      step(u, v, u.clone(), v.clone());
    }
    double[] sum = {grid.dot(u, v, u, v)};
    plain.run(total(Buffer.active(sum, 0, 1)));
    return sum[0];
  }

  private Call total(Buffer sum) {
    return Call.allReduce(comm, sum, sum, Reduction.SUM);
  }

  private void exchange(Mode mode, double[] f) {
    mode.run(grid.downwards(first -> Buffer.active(f, first, w)));
    mode.run(grid.upwards(first -> Buffer.active(f, first, w)));
  }

  private void step(double[] u, double[] v, double[] oldU, double[] oldV) {
    for (int c : grid.interior) {
      u[c] = advance(oldU, c, oldU[c], oldV[c]);
      v[c] = advance(oldV, c, oldU[c], oldV[c]);
    }
  }

  private double advance(double[] f, int c, double u, double v) {
    return f[c]
        - ADVECTION * (u * upwind(f, c, 1, u) + v * upwind(f, c, w, v))
        + DIFFUSION * (f[c - 1] + f[c + 1] + f[c - w] + f[c + w] - 4 * f[c]);
  }

  private static double upwind(double[] f, int c, int stride, double speed) {
    return speed >= 0 ? f[c] - f[c - stride] : f[c + stride] - f[c];
  }

  /** TLS: the objective's derivative along (uD, vD). */
  double solveD(double[] u, double[] uD, double[] v, double[] vD) {
    try (Tangents tls = Tangents.shadowed(comm, 1)) {
      for (int t = 0; t < steps; t++) {
        exchangeD(tls, u, uD);
        exchangeD(tls, v, vD);
        double[] oldU = u.clone();
        double[] oldV = v.clone();
        double[] oldUD = uD.clone();
        double[] oldVD = vD.clone();
        for (int c : grid.interior) {
          uD[c] = advanceD(oldU, oldUD, c, oldU[c], oldUD[c], oldV[c], oldVD[c]);
          vD[c] = advanceD(oldV, oldVD, c, oldU[c], oldUD[c], oldV[c], oldVD[c]);
        }
        step(u, v, oldU, oldV);
      }
      double[] sum = {grid.dot(u, v, u, v)};
      double[] sumD = {2 * grid.dot(u, v, uD, vD)};
      tls.run(total(Buffer.active(sum, 0, 1).withShadows(Buffer.active(sumD, 0, 1))));
      tls.finish();
      return sumD[0];
    }
  }

  private void exchangeD(Tangents tls, double[] f, double[] fD) {
    IntFunction<Buffer> row =
        first -> Buffer.active(f, first, w).withShadows(Buffer.active(fD, first, w));
    tls.run(grid.downwards(row));
    tls.run(grid.upwards(row));
  }

  private double advanceD(
      double[] f, double[] fD, int c, double u, double uD, double v, double vD) {
    return advance(fD, c, u, v) - ADVECTION * (uD * upwind(f, c, 1, u) + vD * upwind(f, c, w, v));
  }

  /** FW, then BW: the objective and its gradient. */
  BurgersRun.Result solveB(double[] u, double[] v) {
    Deque<double[]> stack = new ArrayDeque<>();
    try (Forward fw = new Forward(comm)) {
      for (int t = 0; t < steps; t++) {
        exchange(fw, u);
        exchange(fw, v);
        double[] oldU = u.clone();
        double[] oldV = v.clone();
        step(u, v, oldU, oldV);
        stack.push(oldU);
        stack.push(oldV);
      }
      double[] sum = {grid.dot(u, v, u, v)};
      fw.run(total(Buffer.active(sum, 0, 1)));
      long tapeBytes = fw.bytes() + (long) stack.size() * grid.cells * Double.BYTES;

      Reverse bw = fw.reverse(1);
      double[] sumB = {comm.rank() == 0 ? 1 : 0};
      bw.run(total(Buffer.active(sumB, 0, 1)));
      double[] uB = new double[grid.cells];
      double[] vB = new double[grid.cells];
      for (int c : grid.interior) {
        uB[c] = 2 * u[c] * sumB[0];
        vB[c] = 2 * v[c] * sumB[0];
      }
      for (int t = steps - 1; t >= 0; t--) {
        double[] oldV = stack.pop();
        stepB(uB, vB, stack.pop(), oldV);
        exchangeB(bw, vB);
        exchangeB(bw, uB);
      }
      bw.finish();
      return new BurgersRun.Result(sum[0], uB, vB, tapeBytes);
    }
  }

  private void exchangeB(Reverse bw, double[] fB) {
    bw.run(grid.upwards(first -> Buffer.active(fB, first, w)));
    bw.run(grid.downwards(first -> Buffer.active(fB, first, w)));
  }

  private void stepB(double[] uB, double[] vB, double[] oldU, double[] oldV) {
    double[] oldUB = new double[grid.cells];
    double[] oldVB = new double[grid.cells];
    for (int c : grid.interior) {
      double u = oldU[c];
      double v = oldV[c];
      advanceB(oldUB, c, u, v, uB[c]);
      advanceB(oldVB, c, u, v, vB[c]);
      oldUB[c] -= ADVECTION * (uB[c] * upwind(oldU, c, 1, u) + vB[c] * upwind(oldV, c, 1, u));
      oldVB[c] -= ADVECTION * (uB[c] * upwind(oldU, c, w, v) + vB[c] * upwind(oldV, c, w, v));
      uB[c] = 0;
      vB[c] = 0;
    }
    for (int c = 0; c < grid.cells; c++) {
      uB[c] += oldUB[c];
      vB[c] += oldVB[c];
    }
  }

  private void advanceB(double[] fB, int c, double u, double v, double resultB) {
    upwindB(fB, c, 1, u, -ADVECTION * u * resultB);
    upwindB(fB, c, w, v, -ADVECTION * v * resultB);
    fB[c] += (1 - 4 * DIFFUSION) * resultB;
    fB[c - 1] += DIFFUSION * resultB;
    fB[c + 1] += DIFFUSION * resultB;
    fB[c - w] += DIFFUSION * resultB;
    fB[c + w] += DIFFUSION * resultB;
  }

  private static void upwindB(double[] fB, int c, int stride, double speed, double resultB) {
    int ahead = speed >= 0 ? c : c + stride;
    fB[ahead] += resultB;
    fB[ahead - stride] -= resultB;
  }
}
