package org.ampi4j.examples.grid;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ampi4j.examples.cli.BadInput;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class AsciiGridTest {
  private static final String CLEAN =
      """
      ncols 3
      nrows 2
      xllcenter 200
      yllcenter 30
      cellsize 0.5
      NODATA_value -99999
      1 -2.5 3
      -4 5 -6000
      """;

  private static Grid read(String text) throws IOException {
    return AsciiGrid.read(new ByteArrayInputStream(text.getBytes(UTF_8)), "sea.asc");
  }

  private static double[] cells(Grid grid) {
    return IntStream.range(0, grid.rows() * grid.columns())
        .mapToDouble(c -> grid.get(c / grid.columns(), c % grid.columns()))
        .toArray();
  }

  static Stream<Named<String>> spellings() {
    return Stream.of(
        named("clean", CLEAN),
        named("CRLF", CLEAN.replace("\n", "\r\n")),
        named("CR", CLEAN.replace('\n', '\r')),
        named("byte-order mark", "\ufeff" + CLEAN),
        named("upper case", CLEAN.toUpperCase(Locale.ROOT)),
        named("tabs", CLEAN.replace(' ', '\t')),
        named("padding", CLEAN.replace(" ", "    ").replace("\n", " \n ")),
        named("commas", CLEAN.replace(' ', ',')),
        named("a spreadsheet's empty cells", CLEAN.replace(' ', ',').replace("\n", ",\n,,\n")),
        named("semicolons and decimal commas", CLEAN.replace(' ', ';').replace('.', ',')),
        named("an empty first column", CLEAN.replace(' ', ',').replaceAll("(?m)^", ",")),
        named("decimal commas", CLEAN.replace('.', ',')),
        named("empty lines", CLEAN.replace("\n", "\n\n")),
        named("no last line end", CLEAN.strip()),
        named("a title", "Survey 2011, metres\n\n" + CLEAN),
        named("wrapped rows", CLEAN.replace("3\n-4 5", "3 -4\n5")),
        named("no no-data line", CLEAN.replace("NODATA_value -99999\n", "")),
        named("dx and dy", CLEAN.replace("cellsize 0.5", "dx 0.5\ndy 0.5")),
        named("another order", CLEAN.replace("ncols 3\nnrows 2", "nrows 2\nncols 3")),
        named(
            "corner origin",
            CLEAN.replace("center 200", "corner 199.75").replace("center 30", "corner 29.75")));
  }

  @ParameterizedTest
  @MethodSource("spellings")
  void everySpellingGivesTheSameGrid(String text) throws IOException {
    Grid grid = read(text);
    assertThat(cells(grid)).containsExactly(-4, 5, -6000, 1, -2.5, 3);
    assertThat(grid.columns()).isEqualTo(3);
    assertThat(grid.longitude(2)).isEqualTo(201);
    assertThat(grid.latitude(1)).isEqualTo(30.5);
  }

  static Stream<Arguments> faults() {
    return Stream.of(
        arguments("", "not an ESRI ASCII grid"),
        arguments("lon,lat,z\n1,2,3\n", "not an ESRI ASCII grid"),
        arguments(CLEAN.replace("cellsize 0.5\n", ""), "no number for cellsize"),
        arguments(CLEAN.replace("yllcenter 30\n", ""), "one of yllcorner and yllcenter"),
        arguments("ncols 4\n" + CLEAN, "line 2 gives ncols a second time"),
        arguments(CLEAN.replace("ncols 3", "ncols 2.5"), "ncols must be a whole number"),
        arguments(CLEAN.replace("ncols 3", "ncols 9000000"), "over the limit of 16000000"),
        arguments(CLEAN.replace("size 0.5", "size -1"), "must be positive"),
        arguments(CLEAN.replace("cellsize 0.5", "dx 0.5\ndy 1"), "square cells"),
        arguments(CLEAN.replace("center 30", "center 4200000"), "not degrees"),
        arguments(CLEAN.replace(" -6000", ""), "3 x 2 values, but the file ends after 5"),
        arguments(CLEAN.replace('.', ',').replace("-6000", "-6.000"), "both commas and points"),
        arguments(CLEAN.replace("-99999", "-99,999"), "line 6 separates thousands"),
        arguments(CLEAN + "7\n", "line 9 goes past"),
        arguments(CLEAN.replace("-6000", "-6,000"), "commas are not separators"),
        arguments(CLEAN.replace("ncols 3\nnrows 2", "ncols 2\nnrows 3"), "swapped"),
        arguments(CLEAN.replace("-2.5", "deep"), "'deep' on line 7 is not a number"),
        arguments(
            CLEAN.replace("NODATA_value -99999\n", "").replace("-6000", "-9999"),
            "add a NODATA_value line"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("faults")
  void aFaultIsNamed(String text, String cause) {
    assertThatThrownBy(() -> read(text))
        .isInstanceOf(BadInput.class)
        .hasMessageStartingWith("sea.asc: ")
        .hasMessageContaining(cause);
  }

  @Test
  void noDataBecomesNaN() throws IOException {
    assertThat(read(CLEAN.replace("-6000", "-99999.0")).get(0, 2)).isNaN();
    assertThat(read(CLEAN.replace("-99999", "nan").replace("-6000", "nan")).get(0, 2)).isNaN();
    String floats =
        CLEAN.replace("-99999", "-3.4028234663852886e+38").replace("-6000", "-3.4028235e+38");
    assertThat(read(floats).get(0, 2)).isNaN();
  }

  @Test
  void longitudesCountEitherWay() throws IOException {
    Grid east = read(CLEAN);
    Grid west = read(CLEAN.replace("center 200", "center -160"));
    assertThat(east.column(new Position(-159.5, 30))).isEqualTo(1);
    assertThat(west.column(new Position(200.5, 30))).isEqualTo(1);
    assertThat(east.contains(new Position(-160.2, 29.8))).isTrue();
    assertThat(east.contains(new Position(-160.3, 30))).isFalse();
    assertThat(east.contains(new Position(201.3, 30))).isFalse();
    assertThat(east.contains(new Position(200, 30.8))).isFalse();
  }

  @Test
  void whatIsWrittenIsReadBackExactly(@TempDir Path folder) throws IOException {
    double[] values = new Random(1).doubles(12).map(u -> Math.scalb(u - 0.5, -40)).toArray();
    values[5] = Double.NaN;
    Path file = folder.resolve("field.asc");
    AsciiGrid.write(new Grid(3, 4, new Position(-0.1, 7.3), 1 / 12.0, values), file);
    Grid back = AsciiGrid.read(file);
    assertThat(cells(back)).containsExactly(values);
    assertThat(new double[] {back.longitude(0), back.latitude(0), back.cellSize()})
        .containsExactly(-0.1, 7.3, 1 / 12.0);
  }

  @Test
  void anOversizedFileIsRefusedUnread(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("world.asc");
    try (var sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.setLength(512_000_001);
    }
    assertThatThrownBy(() -> AsciiGrid.read(file)).hasMessageContaining("limit of 512 MB");
  }
}
