package org.ampi4j.examples.conductivity;

import static org.ampi4j.examples.cli.BadInput.require;

import java.nio.file.Path;
import java.util.Arrays;
import org.ampi4j.Comm;
import org.ampi4j.Derivatives;
import org.ampi4j.Lbfgs;
import org.ampi4j.Op;
import org.ampi4j.examples.cli.BadInput;
import org.ampi4j.examples.cli.FitProgress;
import org.ampi4j.examples.cli.OutputFolder;
import org.ampi4j.examples.cli.Program;
import org.ampi4j.examples.cli.Report;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Minimises {@link Conductivity} from a uniform plate, and draws what it finds beside the truth.
 */
@Command(
    name = "conductivity",
    description = "Fits the conductivity of a plate on a triangle mesh, through linear solves.")
public final class ConductivityExample implements Program {
  private static final int MOST_RINGS = 500;

  @Option(
      names = "--rings",
      paramLabel = "N",
      description = "Rings of nodes; the mesh has 6 N^2 triangles.")
  int rings = 20;

  @Option(names = "--spacing", paramLabel = "N", description = "Every N-th node has a sensor.")
  int spacing = 5;

  @Option(names = "--iterations", paramLabel = "N", description = "Most iterations of L-BFGS.")
  int iterations = 40;

  @Option(names = "--out", paramLabel = "DIR", description = "Folder for the picture.")
  Path out = Path.of("out");

  /** A good conductor and a poor one, in a plate of conductivity 1. */
  static double trueLogK(double x, double y) {
    return 1.2 * Math.exp(-Math.pow(Math.hypot(x + 0.35, y - 0.3) / 0.3, 2))
        - Math.exp(-Math.pow((x - 0.35) / 0.35, 2) - Math.pow((y + 0.3) / 0.2, 2));
  }

  @Override
  public Report run(Comm world) {
    require(rings >= 1 && rings <= MOST_RINGS, "--rings must be from 1 to " + MOST_RINGS);
    require(spacing >= 1, "--spacing must be at least 1");
    require(iterations >= 0, "--iterations must be 0 or more");
    var folder = new OutputFolder(out);
    BadInput.onRankZero(world, folder::create);

    var mesh = new Mesh(rings, world.size());
    var plate = new Plate(world, mesh);
    double[] truth = plate.atNodes(ConductivityExample::trueLogK);
    var objective = new Conductivity(world, plate, truth, spacing);
    double[] uniform = new double[truth.length];
    Lbfgs.Result fit =
        Lbfgs.of(world)
            .maxIterations(iterations)
            .progress(new FitProgress(world, iterations))
            .minimize(objective, uniform);

    double[] found = fit.point();
    double[] wholeTruth = whole(world, mesh, plate, truth);
    double[] wholeFound = whole(world, mesh, plate, found);
    BadInput.onRankZero(
        world,
        () ->
            folder.draw(
                "conductivity.png",
                file -> PlateImage.write(mesh, wholeTruth, wholeFound, spacing, file)));

    double[] error = new double[truth.length];
    Arrays.setAll(error, node -> found[node] - truth[node]);
    return new Report()
        .add("nodes", mesh.x.length)
        .add("triangles", mesh.triangles())
        .add("iterations", fit.iterations())
        .add(
            "misfitBefore",
            Math.sqrt(Derivatives.value(world, objective::misfit, uniform)),
            "root mean square")
        .add("misfit", Math.sqrt(Derivatives.value(world, objective::misfit, found)))
        .add(
            "conductivityError",
            world.norm(error) / world.norm(truth),
            "of its logarithm, relative, in 2-norms")
        .add("files", folder.written());
  }

  private static double[] whole(Comm world, Mesh mesh, Plate plate, double[] mine) {
    double[] all = new double[mesh.x.length];
    for (int k = 0; k < mine.length; k++) {
      all[plate.owned[k]] = mine[k];
    }
    world.allReduce(all, Op.SUM);
    return all;
  }
}
