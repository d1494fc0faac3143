package org.ampi4j.examples.lattice;

import static org.ampi4j.examples.cli.BadInput.require;

import java.util.Arrays;
import java.util.List;
import org.ampi4j.Comm;
import org.ampi4j.Complex;
import org.ampi4j.Decomposition;
import org.ampi4j.Derivatives;
import org.ampi4j.Gradient;
import org.ampi4j.RealArray;
import org.ampi4j.examples.cli.Program;
import org.ampi4j.examples.cli.Report;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * The force that hybrid Monte Carlo needs, as minus the gradient of a {@link ScalarField}'s action,
 * beside the closed form 2 (Δφ − m² φ − 2λ |φ|² φ), where Δ is the lattice Laplacian.
 */
@Command(
    name = "lattice",
    description = "The action and force of a complex scalar field on a periodic lattice.")
public final class LatticeExample implements Program {
  private static final int MAX_SIZE = 256;

  @Option(names = "--size", paramLabel = "N", description = "Sites along each of the three axes.")
  int size = 16;

  @Option(names = "--mass", paramLabel = "M", description = "The mass m, in lattice units.")
  double mass = 0.5;

  @Option(names = "--coupling", paramLabel = "L", description = "The quartic coupling.")
  double coupling = 0.1;

  @Override
  public Report run(Comm world) {
    require(size >= 1 && size <= MAX_SIZE, "--size must be from 1 to " + MAX_SIZE);
    require(
        Math.abs(mass) <= 1e6 && Math.abs(coupling) <= 1e6,
        "--mass and --coupling must be from -1e6 to 1e6");
    var lattice =
        Decomposition.blocks(
            world, 1, new int[] {size, size, size}, new boolean[] {true, true, true});
    var action = new ScalarField(lattice, mass, coupling);
    double[] x = atOwnSites(lattice, this::field);

    Gradient gradient = Derivatives.gradient(world, action, x);
    double[] force = Arrays.stream(gradient.toArray()).map(slope -> -slope).toArray();

    double[] errors = atOwnSites(lattice, this::closedForm);
    Arrays.setAll(errors, n -> Math.abs(force[n] - errors[n]));
    Complex total = world.sum(action.field(RealArray.of(x)).block(lattice.interior()));
    double sites = Math.pow(size, 3);
    return new Report()
        .add("action", gradient.value())
        .add("meanField", List.of(total.re().getReal() / sites, total.im().getReal() / sites))
        .add("forceNorm", world.norm(force))
        .add("forceMin", world.min(force))
        .add("forceMax", world.max(force))
        .add("forceError", world.max(errors), "the largest distance from the closed form")
        .add("ranks", world.size());
  }

  /** The real part (0) or the imaginary part (1) of a function on the whole lattice. */
  private interface SiteFunction {
    double at(int part, int k, int j, int i);
  }

  private static double[] atOwnSites(Decomposition lattice, SiteFunction function) {
    int columns = lattice.count(2);
    int plane = lattice.count(1) * columns;
    int sites = lattice.count(0) * plane;
    double[] values = new double[2 * sites];
    Arrays.setAll(
        values,
        n ->
            function.at(
                n / sites,
                lattice.offset(0) + n % sites / plane,
                lattice.offset(1) + n % plane / columns,
                lattice.offset(2) + n % columns));
    return values;
  }

  /** A rough configuration that is the same however the lattice is split. */
  private double field(int part, int k, int j, int i) {
    int site =
        (Math.floorMod(k, size) * size + Math.floorMod(j, size)) * size + Math.floorMod(i, size);
    return Math.sin((1.0 + part) * site * site + 1) + 0.25;
  }

  private double closedForm(int part, int k, int j, int i) {
    double here = field(part, k, j, i);
    double other = field(1 - part, k, j, i);
    double laplacian = -6 * here;
    for (int step : new int[] {-1, 1}) {
      laplacian +=
          field(part, k + step, j, i) + field(part, k, j + step, i) + field(part, k, j, i + step);
    }
    return 2 * (laplacian - (mass * mass + 2 * coupling * (here * here + other * other)) * here);
  }
}
