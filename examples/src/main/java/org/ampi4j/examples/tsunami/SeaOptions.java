package org.ampi4j.examples.tsunami;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Objects;
import org.ampi4j.Comm;
import org.ampi4j.examples.cli.BadInput;
import org.ampi4j.examples.grid.AsciiGrid;
import org.ampi4j.examples.grid.Grid;
import org.ampi4j.examples.grid.Position;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options that describe a {@link Scenario} but for its gauge, as a picocli mixin. */
class SeaOptions {
  private static final String DEFAULT_GRID = "etopo5-japan.asc";

  @Option(
      names = "--grid",
      paramLabel = "FILE",
      description = {
        "ESRI ASCII grid of elevations in metres, on longitude and latitude.",
        "  Default: the seas around Japan, from NOAA's ETOPO5"
      })
  @Nullable Path grid;

  @Option(
      names = "--source",
      paramLabel = "LON,LAT",
      converter = ToPosition.class,
      description = "Centre of the initial hump of water.")
  Position source = new Position(143, 38.25);

  @Option(names = "--steps", paramLabel = "N", description = "Number of time steps.")
  int steps = 360;

  @Option(names = "--dt", paramLabel = "SECONDS", description = "Length of a time step.")
  double dt = 10;

  /** Reads the grid on every rank, and checks the scenario. Collective. */
  Scenario load(Comm world, Position gauge) {
    return BadInput.onAnyRank(
        world, () -> new Scenario(elevation(), source, gauge, steps, dt).checked());
  }

  private Grid elevation() {
    if (grid != null) {
      return AsciiGrid.read(grid);
    }
    try (InputStream in = SeaOptions.class.getResourceAsStream(DEFAULT_GRID)) {
      return AsciiGrid.read(Objects.requireNonNull(in), DEFAULT_GRID);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static final class ToPosition implements ITypeConverter<Position> {
    @Override
    public Position convert(String text) {
      try {
        return Position.parse(text);
      } catch (IllegalArgumentException e) {
        throw new TypeConversionException(e.getMessage());
      }
    }
  }
}
