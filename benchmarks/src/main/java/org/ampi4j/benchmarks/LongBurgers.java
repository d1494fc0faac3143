package org.ampi4j.benchmarks;

import java.util.List;
import java.util.function.IntConsumer;
import org.ampi4j.Comm;
import org.ampi4j.TimeLoop;
import org.ampi4j.examples.cli.BadInput;
import org.ampi4j.examples.cli.Report;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * {@link Burgers} for more steps than a tape can hold, and so with no baseline that stores them.
 */
@Command(name = "burgers-long", description = "Burgers for 2000 steps, with checkpoints.")
final class LongBurgers extends Burgers {
  @Option(names = "--snapshots", paramLabel = "N", description = "The loop's budget.")
  int snapshots = 40;

  LongBurgers() {
    steps = 2000;
    timing = new Timing(3).inTurns();
  }

  @Override
  public Report run(Comm world) {
    BadInput.require(snapshots >= 1, "--snapshots must be at least 1");
    return super.run(world);
  }

  @Override
  void loop(TimeLoop checkpointed, IntConsumer step) {
    checkpointed.snapshots(snapshots).forEach(steps, step);
  }

  @Override
  public List<Baseline> baselines() {
    return List.of();
  }

  @Override
  public List<Target> targets() {
    return List.of(new Target("gradientOverPrimal", 8), new Target("tapeBytes", 400e6));
  }

  @Override
  public List<Placement> placements(Placement usual) {
    return List.of(usual);
  }
}
