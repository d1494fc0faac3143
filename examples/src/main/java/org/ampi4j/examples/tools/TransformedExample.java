package org.ampi4j.examples.tools;

import java.util.function.Supplier;
import org.ampi4j.Comm;
import org.ampi4j.examples.cli.Program;
import org.ampi4j.examples.cli.Report;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Runs {@link TransformedBurgers}, which is bound by name. */
@Command(
    name = "transformed",
    description = "Burgers' equations as a source transformer would emit them.")
public final class TransformedExample implements Program {
  private static final int TAPE_BYTES_PER_UPDATE = 20;

  @Mixin final BurgersRun run = new BurgersRun();

  @Override
  public Report run(Comm world) {
    BurgersGrid grid = run.grid(world, TAPE_BYTES_PER_UPDATE);
    TransformedBurgers solver = new TransformedBurgers(grid, run.steps);
    Supplier<BurgersRun.Result> gradient = () -> solver.solveB(grid.initialU(), grid.initialV());
    Report report =
        run.report(world, grid, () -> solver.solve(grid.initialU(), grid.initialV()), gradient);

    BurgersRun.Result found = gradient.get();
    double[] uD = new double[grid.cells];
    double[] vD = new double[grid.cells];
    for (int c : grid.interior) {
      uD[c] = found.uBar()[c];
      vD[c] = found.vBar()[c];
    }
    double slope = solver.solveD(grid.initialU(), uD, grid.initialV(), vD);
    return report.add(
        "tangentNorm",
        Math.sqrt(slope),
        "the root of the TLS slope along the gradient, so its norm again");
  }
}
