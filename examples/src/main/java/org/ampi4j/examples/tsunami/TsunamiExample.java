package org.ampi4j.examples.tsunami;

import static org.ampi4j.examples.cli.Report.rounded;

import java.nio.file.Path;
import java.util.Arrays;
import org.ampi4j.Comm;
import org.ampi4j.Decomposition;
import org.ampi4j.Derivatives;
import org.ampi4j.Gradient;
import org.ampi4j.Op;
import org.ampi4j.examples.cli.BadInput;
import org.ampi4j.examples.cli.OutputFolder;
import org.ampi4j.examples.cli.Program;
import org.ampi4j.examples.cli.Progress;
import org.ampi4j.examples.cli.Report;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Takes the gradient of {@link Tsunami}, and saves its two parts as grids and maps. */
@Command(
    name = "tsunami",
    description =
        "How the wave energy at a gauge depends on the initial sea surface and the depth.")
public final class TsunamiExample implements Program {
  @Mixin ScenarioOptions options = new ScenarioOptions();

  @Option(names = "--out", paramLabel = "DIR", description = "Folder for the grids and maps.")
  Path out = Path.of("out");

  @Override
  public Report run(Comm world) {
    Scenario scenario = options.load(world);
    Decomposition grid = scenario.decompose(world);
    var folder = new OutputFolder(out);
    BadInput.onRankZero(world, folder::create);

    double[] x = scenario.input(grid);
    var solve = new Tsunami(scenario, grid, new Progress(world, "solving", scenario.steps()));
    var recorded =
        new Tsunami(
            scenario, grid, new Progress(world, "recording for the gradient", scenario.steps()));
    long start = System.nanoTime();
    double objective = Derivatives.value(world, solve, x);
    long solved = System.nanoTime();
    Gradient gradient = Derivatives.gradient(world, recorded, x);
    long end = System.nanoTime();

    double[] both = gradient.toArray();
    double[] bySurface = grid.gather(Arrays.copyOfRange(both, 0, x.length / 2), 0);
    double[] byDepth = grid.gather(Arrays.copyOfRange(both, x.length / 2, x.length), 0);
    BadInput.onRankZero(
        world, () -> new SensitivityFiles(scenario, folder).write(bySurface, byDepth));

    return new Report()
        .add("objective", objective, "m^2 s at the gauge")
        .add("surfaceGradientNorm", norm(bySurface))
        .add("depthGradientNorm", norm(byDepth))
        .add("ranks", world.size())
        .add("primalMs", rounded((solved - start) / 1e6), "one solve, compiling included")
        .add("gradientMs", rounded((end - solved) / 1e6), "one gradient, compiling included")
        .add("tapeBytes", world.allReduce(gradient.statistics().bytes(), Op.SUM))
        .add("files", folder.written());
  }

  private static double norm(double[] values) {
    return Math.sqrt(Arrays.stream(values).map(value -> value * value).sum());
  }
}
