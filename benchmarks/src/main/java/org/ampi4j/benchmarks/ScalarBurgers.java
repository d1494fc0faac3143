package org.ampi4j.benchmarks;

import java.util.List;
import org.ampi4j.Decomposition;
import org.ampi4j.Real;
import org.ampi4j.RealArray;
import picocli.CommandLine.Command;

/** {@link Burgers} with every operation on the scalar tape. */
@Command(name = "burgers-scalar", description = "Burgers in Real operations alone, with no kernel.")
final class ScalarBurgers extends Burgers {
  @Override
  void step(Decomposition grid, RealArray u, RealArray v, RealArray nextU, RealArray nextV) {
    for (int j = 1; j <= grid.count(0); j++) {
      for (int i = 1; i <= grid.count(1); i++) {
        Real uc = u.get(j, i);
        Real vc = v.get(j, i);
        nextU.set(j, i, advance(u, j, i, uc, uc, vc));
        nextV.set(j, i, advance(v, j, i, vc, uc, vc));
      }
    }
  }

  private static Real advance(RealArray f, int j, int i, Real c, Real u, Real v) {
    Real west = f.get(j, i - 1);
    Real east = f.get(j, i + 1);
    Real south = f.get(j - 1, i);
    Real north = f.get(j + 1, i);
    Real alongX = u.multiply(u.getReal() >= 0 ? c.subtract(west) : east.subtract(c));
    Real alongY = v.multiply(v.getReal() >= 0 ? c.subtract(south) : north.subtract(c));
    Real laplacian = west.add(east).add(south).add(north).subtract(c.multiply(4));
    return c.subtract(alongX.add(alongY).multiply(ADVECTION)).add(laplacian.multiply(DIFFUSION));
  }

  @Override
  Real squaredNorm(Decomposition grid, RealArray u, RealArray v) {
    Real sum = Real.of(0);
    for (int j = 1; j <= grid.count(0); j++) {
      for (int i = 1; i <= grid.count(1); i++) {
        Real uc = u.get(j, i);
        Real vc = v.get(j, i);
        sum = sum.add(uc.multiply(uc).add(vc.multiply(vc)));
      }
    }
    return sum;
  }

  @Override
  public List<Baseline> baselines() {
    return super.baselines().stream().filter(Baseline.C.class::isInstance).toList();
  }

  @Override
  public List<Target> targets() {
    return List.of(new Target("gradientMs / C", 22), new Target("tapeBytes", 4.3e9));
  }

  @Override
  public List<Placement> placements(Placement usual) {
    return List.of(usual);
  }
}
