package org.ampi4j.examples.tsunami;

import static org.ampi4j.examples.cli.BadInput.require;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ampi4j.Comm;
import org.ampi4j.Decomposition;
import org.ampi4j.Lbfgs;
import org.ampi4j.RealArray;
import org.ampi4j.examples.cli.BadInput;
import org.ampi4j.examples.cli.FitProgress;
import org.ampi4j.examples.cli.OutputFolder;
import org.ampi4j.examples.cli.Program;
import org.ampi4j.examples.cli.Report;
import org.ampi4j.examples.grid.AsciiGrid;
import org.ampi4j.examples.grid.Grid;
import org.ampi4j.examples.grid.MapImage;
import org.ampi4j.examples.grid.MapImage.Mark;
import org.ampi4j.examples.grid.Position;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Minimises an {@link Inversion}, and saves the surface that it finds. */
@Command(
    name = "tsunami-inverse",
    description = "Recovers the initial sea surface from the records of gauges.")
public final class InverseExample implements Program {
  /** Made-up gauges around the default source. */
  private static final List<Position> RING =
      Stream.of(
              "141.9,38.9",
              "141.5,37.2",
              "142.5,36",
              "144.6,36.3",
              "146,38",
              "145.2,40",
              "143,40.7",
              "142.3,40")
          .map(Position::parse)
          .toList();

  /** Synthetic gauges are read after every so many steps. */
  private static final int SAMPLING = 3;

  private static final int MOST_STEPS = 1_000_000;
  private static final int WIDEST_SMOOTHING_CELLS = 100;

  @Mixin SeaOptions sea = new SeaOptions();

  @Option(
      names = "--records",
      paramLabel = "FILE",
      description = {
        "CSV file with the columns longitude, latitude, time and height.",
        "  Default: records of the hump at --source"
      })
  @Nullable Path records;

  @Option(
      names = "--gauge",
      paramLabel = "LON,LAT",
      converter = SeaOptions.ToPosition.class,
      description = {
        "A gauge for those records; give it once for each.",
        "  Default: eight around the default source"
      })
  @Nullable List<Position> gauges;

  @Option(names = "--radius", paramLabel = "KM", description = "How far from --source to search.")
  double radius = 250;

  @Option(names = "--smoothing", paramLabel = "KM", description = "Width of the finest feature.")
  double smoothing = 25;

  @Option(names = "--iterations", paramLabel = "N", description = "Most iterations of L-BFGS.")
  int iterations = 30;

  @Option(names = "--snapshots", paramLabel = "N", description = "Checkpoints of the time loop.")
  int snapshots = 20;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Folder for the grid, maps and records.")
  Path out = Path.of("out");

  @Override
  public Report run(Comm world) {
    checkOptions();
    Path file = records;
    List<Sample> all =
        file == null ? plannedSamples() : BadInput.onAnyRank(world, () -> RecordsFile.read(file));
    Scenario scenario = sea.load(world, all.getFirst().gauge());
    require(
        1e3 * smoothing <= WIDEST_SMOOTHING_CELLS * scenario.dx(),
        "--smoothing is in km, and may span at most " + WIDEST_SMOOTHING_CELLS + " cells");
    double end = scenario.steps() * scenario.dt();
    List<Sample> samples =
        all.stream().filter(sample -> sample.time() >= 0 && sample.time() <= end).toList();
    require(
        !samples.isEmpty(),
        "no record has a time from 0 to %s s; count times from the quake, or raise --steps"
            .formatted(end));
    Decomposition grid = scenario.decompose(world);
    Inversion inversion = inversion(scenario, grid, samples);
    var folder = new OutputFolder(out);
    BadInput.onRankZero(world, folder::create);

    double[] truth = Arrays.copyOf(scenario.input(grid), grid.count(0) * grid.count(1));
    List<Sample> measured =
        file == null
            ? withHeights(samples, inversion.heights(world, RealArray.of(truth)))
            : samples;
    inversion = inversion(scenario, grid, measured);
    Lbfgs.Result fit =
        Lbfgs.of(world)
            .maxIterations(iterations)
            .progress(new FitProgress(world, iterations))
            .minimize(inversion, new double[truth.length]);

    RealArray found = inversion.surface(RealArray.of(fit.point()));
    List<Sample> fitted = withHeights(samples, inversion.heights(world, found));
    double[] wholeFound = grid.gather(found.toArray(), 0);
    double[] wholeTruth = grid.gather(truth, 0);
    BadInput.onRankZero(
        world,
        () -> {
          Grid surface = scenario.elevation().withValues(wholeFound);
          folder.write("recovered-surface.asc", to -> AsciiGrid.write(surface, to));
          folder.write("fitted-records.csv", to -> RecordsFile.write(fitted, to));
          draw(folder, "recovered", surface, scenario, samples);
          if (file == null) {
            folder.write("synthetic-records.csv", to -> RecordsFile.write(measured, to));
            draw(folder, "true", scenario.elevation().withValues(wholeTruth), scenario, samples);
          }
        });

    Report report =
        new Report()
            .add("gauges", samples.stream().map(Sample::gauge).distinct().count())
            .add("samples", samples.size())
            .add(
                "samplesLeftOut",
                all.size() - samples.size(),
                "before 0 or after %s s".formatted(end))
            .add("iterations", fit.iterations())
            .add(
                "misfitBefore",
                misfit(measured, withHeights(samples, new double[samples.size()])),
                "m, root mean square")
            .add("misfit", misfit(measured, fitted), "m")
            .add("peakHeight", world.max(found.toArray()), "m");
    if (file == null) {
      double[] error = found.toArray();
      Arrays.setAll(error, cell -> error[cell] - truth[cell]);
      double size = world.norm(truth);
      report.add(
          "surfaceError",
          size == 0 ? 0 : world.norm(error) / size,
          "relative to the true hump, in 2-norms");
    }
    return report.add("files", folder.written());
  }

  private void checkOptions() {
    require(records == null || gauges == null, "--records names its own gauges; leave out --gauge");
    require(sea.steps >= 1 && sea.steps <= MOST_STEPS, "--steps must be from 1 to " + MOST_STEPS);
    require(radius > 0, "--radius must be a positive number of km");
    require(smoothing >= 0, "--smoothing must be 0 km or more");
    require(iterations >= 0, "--iterations must be 0 or more");
    require(snapshots >= 1, "--snapshots must be at least 1");
  }

  private Inversion inversion(Scenario scenario, Decomposition grid, List<Sample> samples) {
    return new Inversion(scenario, grid, samples, 1e3 * radius, 1e3 * smoothing, snapshots);
  }

  private List<Sample> plannedSamples() {
    List<Sample> samples = new ArrayList<>();
    for (Position gauge : gauges == null ? RING : gauges) {
      for (int step = 0; step <= sea.steps; step += SAMPLING) {
        samples.add(new Sample(gauge, step * sea.dt, 0));
      }
    }
    return samples;
  }

  private static List<Sample> withHeights(List<Sample> samples, double[] heights) {
    return IntStream.range(0, heights.length)
        .mapToObj(k -> new Sample(samples.get(k).gauge(), samples.get(k).time(), heights[k]))
        .toList();
  }

  private static double misfit(List<Sample> a, List<Sample> b) {
    return Math.sqrt(
        IntStream.range(0, a.size())
                .mapToDouble(k -> Math.pow(a.get(k).height() - b.get(k).height(), 2))
                .sum()
            / a.size());
  }

  private static void draw(
      OutputFolder folder, String kind, Grid surface, Scenario scenario, List<Sample> samples) {
    List<Mark> marks =
        samples.stream()
            .map(Sample::gauge)
            .distinct()
            .map(gauge -> new Mark("", gauge, false))
            .toList();
    String title = "The %s initial sea surface, and the gauges".formatted(kind);
    folder.draw(
        kind + "-surface.png",
        file -> MapImage.write(surface, scenario.elevation(), title, "m", marks, file));
  }
}
