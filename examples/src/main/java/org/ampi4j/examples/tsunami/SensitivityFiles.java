package org.ampi4j.examples.tsunami;

import java.util.List;
import org.ampi4j.examples.cli.OutputFolder;
import org.ampi4j.examples.grid.AsciiGrid;
import org.ampi4j.examples.grid.Grid;
import org.ampi4j.examples.grid.MapImage;
import org.ampi4j.examples.grid.MapImage.Mark;

/** The grids and maps of the two sensitivity fields. */
record SensitivityFiles(Scenario scenario, OutputFolder folder) {
  void write(double[] bySurface, double[] byDepth) {
    Grid surface = scenario.elevation().withValues(bySurface);
    Grid depth = scenario.elevation().withValues(byDepth);
    folder.write("surface-gradient.asc", file -> AsciiGrid.write(surface, file));
    folder.write("depth-gradient.asc", file -> AsciiGrid.write(depth, file));
    draw(surface, "surface-gradient.png", "the initial sea surface");
    draw(depth, "depth-gradient.png", "the depth");
  }

  private void draw(Grid field, String name, String input) {
    List<Mark> marks =
        List.of(
            new Mark("source", scenario.source(), true),
            new Mark("gauge", scenario.gauge(), false));
    String title = "Sensitivity of the gauge's wave energy to " + input;
    folder.draw(
        name,
        file -> MapImage.write(field, scenario.elevation(), title, "m² s per m", marks, file));
  }
}
