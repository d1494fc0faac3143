package org.ampi4j.examples.tsunami;

import org.ampi4j.Comm;
import org.ampi4j.examples.grid.Position;
import picocli.CommandLine.Option;

/** The options that describe a {@link Scenario}, as a picocli mixin. */
public final class ScenarioOptions extends SeaOptions {
  @Option(
      names = "--gauge",
      paramLabel = "LON,LAT",
      converter = ToPosition.class,
      description = "Where the wave energy is measured.")
  Position gauge = new Position(148.75, 38.75);

  /** Reads the grid on every rank, and checks the scenario. Collective. */
  public Scenario load(Comm world) {
    return load(world, gauge);
  }
}
