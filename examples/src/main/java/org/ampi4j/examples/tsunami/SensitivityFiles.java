package org.ampi4j.examples.tsunami;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.ampi4j.examples.cli.BadInput;
import org.ampi4j.examples.grid.AsciiGrid;
import org.ampi4j.examples.grid.Grid;
import org.ampi4j.examples.grid.MapImage;
import org.ampi4j.examples.grid.MapImage.Mark;

/** The grids and maps of the two sensitivity fields, in one folder. */
final class SensitivityFiles {
  private final Scenario scenario;
  private final Path folder;
  private final List<String> written = new ArrayList<>();

  SensitivityFiles(Scenario scenario, Path folder) {
    this.scenario = scenario;
    this.folder = folder;
  }

  /** Comes before the solve, so that a wrong folder costs no run. */
  void createFolder() {
    try {
      Files.createDirectories(folder);
    } catch (IOException e) {
      throw cannotWrite(e);
    }
    BadInput.require(
        Files.isWritable(folder), "cannot write in '" + folder + "'; choose another --out");
  }

  /** Where maps cannot be drawn, says so and keeps the grids. */
  void write(double[] bySurface, double[] byDepth) {
    Grid surface = scenario.elevation().withValues(bySurface);
    Grid depth = scenario.elevation().withValues(byDepth);
    try {
      save(surface, "surface-gradient.asc");
      save(depth, "depth-gradient.asc");
      draw(surface, "surface-gradient.png", "the initial sea surface");
      draw(depth, "depth-gradient.png", "the depth");
    } catch (BadInput noFonts) {
      System.err.println("ampi: wrote the grids only: " + noFonts.getMessage());
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  List<String> written() {
    return List.copyOf(written);
  }

  private void save(Grid field, String name) throws IOException {
    Path file = folder.resolve(name);
    AsciiGrid.write(field, file);
    written.add(file.toString());
  }

  private void draw(Grid field, String name, String input) throws IOException {
    Path file = folder.resolve(name);
    List<Mark> marks =
        List.of(
            new Mark("source", scenario.source(), true),
            new Mark("gauge", scenario.gauge(), false));
    String title = "Sensitivity of the gauge's wave energy to " + input;
    MapImage.write(field, scenario.elevation(), title, "m² s per m", marks, file);
    written.add(file.toString());
  }

  private BadInput cannotWrite(IOException e) {
    return new BadInput("cannot write in '" + folder + "' (" + e + "); choose another --out", e);
  }
}
