package org.ampi4j.benchmarks;

import java.util.Arrays;
import java.util.List;
import org.ampi4j.Comm;
import org.ampi4j.Decomposition;
import org.ampi4j.examples.cli.Report;
import org.ampi4j.examples.tsunami.Scenario;
import org.ampi4j.examples.tsunami.ScenarioOptions;
import org.ampi4j.examples.tsunami.Tsunami;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The solver of the tsunami example, warmed up. */
@Command(name = "tsunami", description = "The tsunami example's gradient, beside its own primal.")
final class TsunamiWorkload implements Workload {
  @Mixin ScenarioOptions options = new ScenarioOptions();
  @Mixin Timing timing = new Timing(15).inTurns();

  @Override
  public Report run(Comm world) {
    Scenario scenario = options.load(world);
    Decomposition grid = scenario.decompose(world);
    double[] x = scenario.input(grid);
    double[] gradient = new double[x.length];
    return timing
        .gradient(world, new Tsunami(scenario, grid, _ -> {}), x, gradient)
        .add("surfaceGradientNorm", world.norm(Arrays.copyOf(gradient, x.length / 2)))
        .add("depthGradientNorm", world.norm(Arrays.copyOfRange(gradient, x.length / 2, x.length)));
  }

  @Override
  public List<Target> targets() {
    return List.of(new Target("gradientOverPrimal", 4));
  }
}
