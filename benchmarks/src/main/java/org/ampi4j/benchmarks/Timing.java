package org.ampi4j.benchmarks;

import static org.ampi4j.examples.cli.Report.rounded;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import org.ampi4j.Comm;
import org.ampi4j.Derivatives;
import org.ampi4j.Gradient;
import org.ampi4j.Objective;
import org.ampi4j.Op;
import org.ampi4j.examples.cli.BadInput;
import org.ampi4j.examples.cli.Report;
import picocli.CommandLine.Option;

/** How collective work is timed, with the options for that as a picocli mixin. */
final class Timing {
  /** The share of the time that a JIT which has settled spends compiling. */
  private static final double QUIET = 0.01;

  /** How many times longer a warm-up may get. */
  private static final int PATIENCE = 6;

  /** Short works take more turns than {@link #repeats}, to fill half the time of the warm-up. */
  private static final int MOST_TURNS = 101;

  @Option(names = "--repeats", paramLabel = "N", description = "Timed runs; the median counts.")
  int repeats;

  @Option(names = "--warm-up", paramLabel = "SECONDS", description = "Untimed runs before them.")
  double warmUp = 5;

  private boolean inTurns;

  Timing(int repeats) {
    this.repeats = repeats;
  }

  /** For a gradient whose baseline is its own primal: the two take turns. */
  Timing inTurns() {
    inTurns = true;
    return this;
  }

  /** The wall time of one run on the slowest rank, which every rank gets. */
  private static double onceMs(Comm world, Runnable work) {
    world.barrier();
    long start = System.nanoTime();
    work.run();
    return world.allReduce((System.nanoTime() - start) / 1e6, Op.MAX);
  }

  /**
   * Goes on past {@link #warmUp} while a JIT is busy. With no core to spare, it takes one from a
   * rank, and the others wait.
   */
  private void warm(Comm world, Runnable work) {
    CompilationMXBean jit = ManagementFactory.getCompilationMXBean();
    boolean busy = false;
    for (double spent = 0; spent < 1e3 * warmUp * (busy ? PATIENCE : 1); ) {
      long compiling = jit.getTotalCompilationTime();
      double round = 0;
      while (round < 1e3 * Math.min(1, warmUp)) {
        round += onceMs(world, work);
      }
      double share = (jit.getTotalCompilationTime() - compiling) / round;
      busy = world.allReduce(share, Op.MAX) > QUIET;
      spent += round;
    }
  }

  /** The median time after warm-up. */
  double medianMs(Comm world, Runnable work) {
    double[] times = new double[checkedRepeats()];
    warm(world, work);
    Arrays.setAll(times, _ -> onceMs(world, work));
    return median(times);
  }

  /**
   * The median time of each. All are warmed up first, so that they are timed just before the job
   * ends and its baselines start.
   */
  double[] mediansMs(Comm world, List<Runnable> works) {
    double[] times = new double[checkedRepeats()];
    works.forEach(work -> warm(world, work));
    warm(world, () -> works.forEach(Runnable::run));
    double[] medians = new double[works.size()];
    for (int k = 0; k < medians.length; k++) {
      Runnable work = works.get(k);
      Arrays.setAll(times, _ -> onceMs(world, work));
      medians[k] = median(times);
    }
    return medians;
  }

  /** Medians over the turns; the ratio is that of the two times of one turn. */
  record Turns(double smallMs, double largeMs, double ratio) {}

  /**
   * Times a small and a large work. They take turns, so that a change in the machine's speed meets
   * both, and an untimed run keeps the small one from paying for the large one's traces.
   */
  Turns turns(Comm world, Runnable small, Runnable large) {
    int least = checkedRepeats();
    warm(world, large);
    warm(world, small);
    warm(world, () -> List.of(large, small).forEach(Runnable::run));
    double fit = 1e3 * warmUp / 2 / onceMs(world, large);
    int turns = Math.max(least, (int) Math.min(fit, MOST_TURNS));
    double[] smallTimes = new double[turns];
    double[] largeTimes = new double[turns];
    double[] ratios = new double[turns];
    for (int k = 0; k < turns; k++) {
      largeTimes[k] = onceMs(world, large);
      small.run();
      smallTimes[k] = onceMs(world, small);
      ratios[k] = largeTimes[k] / smallTimes[k];
    }
    return new Turns(median(smallTimes), median(largeTimes), median(ratios));
  }

  /** The large work comes first, while the JIT has seen nothing of the small one. */
  private Turns apart(Comm world, Runnable small, Runnable large) {
    double largeMs = medianMs(world, large);
    double smallMs = medianMs(world, small);
    return new Turns(smallMs, largeMs, largeMs / smallMs);
  }

  private int checkedRepeats() {
    BadInput.require(repeats >= 1 && repeats <= 1_000_000, "--repeats must be from 1 to 1000000");
    return repeats;
  }

  private static double median(double[] times) {
    Arrays.sort(times);
    return times[times.length / 2];
  }

  /** Times the value and the whole gradient of {@code f}, and leaves the latter in the array. */
  Report gradient(Comm world, Objective f, double[] x, double[] gradient) {
    Gradient[] last = new Gradient[1];
    Runnable differentiate = () -> last[0] = Derivatives.gradient(world, f, x, gradient);
    double first = onceMs(world, differentiate);
    Runnable evaluate = () -> Derivatives.value(world, f, x);
    Turns times =
        inTurns ? turns(world, evaluate, differentiate) : apart(world, evaluate, differentiate);
    return new Report()
        .add("objective", last[0].value())
        .add("gradientNorm", world.norm(gradient))
        .add("primalMs", rounded(times.smallMs))
        .add("gradientMs", rounded(times.largeMs))
        .add("firstGradientMs", rounded(first))
        .add("gradientOverPrimal", rounded(times.ratio))
        .add("tapeBytes", world.allReduce(last[0].statistics().bytes(), Op.SUM));
  }
}
