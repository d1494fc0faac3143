package org.ampi4j.examples.grid;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.ampi4j.examples.cli.BadInput;

/** ESRI ASCII grids ({@code .asc}) on longitude and latitude. */
public final class AsciiGrid {
  /** The most cells that a grid may have. */
  public static final int MAX_CELLS = 16_000_000;

  private static final long MAX_BYTES = 32L * MAX_CELLS;

  private AsciiGrid() {}

  /**
   * Reads a file.
   *
   * @throws BadInput if it cannot be read, is too large, or is not such a grid
   */
  public static Grid read(Path file) {
    if (!Files.isRegularFile(file)) {
      throw new BadInput("there is no grid file '" + file + "'");
    }
    try (InputStream in = Files.newInputStream(file)) {
      if (Files.size(file) > MAX_BYTES) {
        throw new BadInput(
            file + ": over the limit of " + MAX_BYTES / 1_000_000 + " MB; cut out a smaller area");
      }
      return read(in, file.toString());
    } catch (IOException e) {
      throw new BadInput("cannot read the grid: " + e, e);
    }
  }

  /** Reads a stream; {@code name} stands for it in errors. */
  public static Grid read(InputStream in, String name) throws IOException {
    return new AsciiGridParser(new LineNumberReader(new InputStreamReader(in, UTF_8)), name)
        .parse();
  }

  /** Writes a grid with every digit, so that reading it gives the same numbers. */
  public static void write(Grid grid, Path file) throws IOException {
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write("ncols " + grid.columns() + "\nnrows " + grid.rows());
      out.write("\nxllcenter " + grid.longitude(0) + "\nyllcenter " + grid.latitude(0));
      out.write("\ncellsize " + grid.cellSize() + "\nNODATA_value -99999\n");
      for (int j = grid.rows() - 1; j >= 0; j--) {
        for (int i = 0; i < grid.columns(); i++) {
          double value = grid.get(j, i);
          out.write(Double.isNaN(value) ? "-99999" : Double.toString(value));
          out.write(i + 1 < grid.columns() ? ' ' : '\n');
        }
      }
    }
  }
}
