package org.ampi4j.examples.tools;

import java.util.Arrays;
import java.util.function.Supplier;
import org.ampi4j.Comm;
import org.ampi4j.Op;
import org.ampi4j.examples.cli.BadInput;
import org.ampi4j.examples.cli.Report;
import org.ampi4j.tool.Job;
import picocli.CommandLine.Option;

/** The options, the timing and the report of the Burgers workload, as a picocli mixin. */
final class BurgersRun {
  private static final int MAX_SIZE = 30_000;

  /** The objective, and one rank's share of its gradient. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  record Result(double objective, double[] uBar, double[] vBar, long tapeBytes) {}

  @Option(names = "--size", paramLabel = "N", description = "Cells along each side.")
  int size = 601;

  @Option(names = "--steps", paramLabel = "N", description = "Number of time steps.")
  int steps = 32;

  @Option(
      names = "--repeats",
      paramLabel = "N",
      description = "Timed runs after the first; the median counts.")
  int repeats = 1;

  /** Checks the options for a tool whose tape takes so many bytes for each cell and step. */
  BurgersGrid grid(Comm world, int bytesPerUpdate) {
    BadInput.require(
        size >= world.size() + 2 && size <= MAX_SIZE,
        "--size must be from " + (world.size() + 2) + " (the ranks and 2) to " + MAX_SIZE);
    BadInput.require(steps >= 2, "--steps must be at least 2");
    BadInput.require(repeats >= 1 && repeats <= 1_000_000, "--repeats must be from 1 to 1000000");
    long[] process = new long[world.size()];
    world.allGather(new long[] {ProcessHandle.current().pid()}, process);
    long sharing =
        Arrays.stream(process).filter(pid -> pid == ProcessHandle.current().pid()).count();
    double needed =
        (double) size * size * (steps + 4.0) * bytesPerUpdate * (double) sharing / world.size();
    BadInput.require(
        world.allReduce(needed < 0.85 * (double) Runtime.getRuntime().maxMemory(), Op.LAND),
        "the tape needs a heap of about %.0f MB; lower --size or --steps, or set JDK_JAVA_OPTIONS=-Xmx..."
            .formatted(needed / 0.85e6));
    return new BurgersGrid(Job.world(), size);
  }

  Report report(Comm world, BurgersGrid grid, Runnable primal, Supplier<Result> gradient) {
    Result[] last = new Result[1];
    Runnable differentiate = () -> last[0] = gradient.get();
    double first = medianMs(world, differentiate, 1);
    double adjoint = medianMs(world, differentiate, repeats);
    Result result = last[0];
    double squares = grid.dot(result.uBar, result.vBar, result.uBar, result.vBar);
    return new Report()
        .add("objective", result.objective)
        .add("gradientNorm", Math.sqrt(world.allReduce(squares, Op.SUM)))
        .add("primalMs", medianMs(world, primal, repeats))
        .add("gradientMs", adjoint)
        .add("firstGradientMs", first)
        .add("tapeBytes", world.allReduce(result.tapeBytes, Op.SUM));
  }

  private static double medianMs(Comm world, Runnable work, int runs) {
    double[] times = new double[runs];
    for (int k = 0; k < runs; k++) {
      world.barrier();
      long start = System.nanoTime();
      work.run();
      times[k] = world.allReduce((System.nanoTime() - start) / 1e6, Op.MAX);
    }
    Arrays.sort(times);
    return Report.rounded(times[runs / 2]);
  }
}
