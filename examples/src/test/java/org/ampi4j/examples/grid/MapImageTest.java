package org.ampi4j.examples.grid;

import static org.assertj.core.api.Assertions.assertThat;

import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MapImageTest {
  @TempDir Path folder;

  private BufferedImage draw(Grid field, Grid elevation) throws IOException {
    Path file = folder.resolve("map.png");
    var mark = new MapImage.Mark("gauge", new Position(0, 0), false);
    MapImage.write(field, elevation, "Title", "m", List.of(mark), file);
    return ImageIO.read(file.toFile());
  }

  @Test
  void northIsUpAndEastIsRight() throws IOException {
    var elevation = new Grid(2, 2, new Position(0, 0), 1, new double[] {-9, -9, 9, -9});
    BufferedImage map = draw(elevation.withValues(new double[] {0, -1, 0, 1}), elevation);
    var scale = new ColourScale(1);
    assertThat(new Color(map.getRGB(100, 100))).isEqualTo(MapImage.LAND);
    assertThat(new Color(map.getRGB(660, 100))).isEqualTo(scale.colour(1));
    assertThat(new Color(map.getRGB(660, 640))).isEqualTo(scale.colour(-1));
    assertThat(new Color(map.getRGB(100, 640))).isEqualTo(scale.colour(0));
  }

  @ParameterizedTest
  @CsvSource({"1,1", "1,5000", "5000,1"})
  void anyShapeFitsOnAScreen(int rows, int columns) throws IOException {
    var flat = new Grid(rows, columns, new Position(0, 0), 0.01, new double[rows * columns]);
    BufferedImage map = draw(flat, flat);
    assertThat(map.getWidth()).isBetween(600, 1500);
    assertThat(map.getHeight()).isBetween(150, 800);
  }
}
