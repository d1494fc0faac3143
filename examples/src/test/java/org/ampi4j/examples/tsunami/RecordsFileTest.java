package org.ampi4j.examples.tsunami;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.ampi4j.examples.cli.BadInput;
import org.ampi4j.examples.grid.Position;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecordsFileTest {
  private static final String HEADER = "lon,lat,time,height\n";
  private static final List<Sample> READINGS =
      List.of(
          new Sample(new Position(146, 38.5), 60, -0.25),
          new Sample(new Position(142.25, 36), 1200, 1.5));

  @TempDir Path folder;

  private List<Sample> read(String text) throws IOException {
    return RecordsFile.read(Files.writeString(folder.resolve("records.csv"), text));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        HEADER + "146,38.5,60,-0.25\n142.25,36,1200,1.5",
        HEADER + "deg,-,min,\n146,38.5,1,-0.25\n142.25,36,20,1.5\nTotal,74.5,21,1.25\n",
        "\uFEFFLONGITUDE;Latitude;Time [s];Height (m)\r\n146;38,5;60;-0,25\r\n142,25;36;1.200;1,5\r\n",
        "sep=;\nTsunami; \"March\" 2011\n;;;\nlon;lat;t;eta;;\n146;38.5;60;−0.25;;\n;;;\n142.25;36;1 200;1.5;;\n",
        "\"Gauges\" of 11 March\n" + HEADER + "146,38.5,60,-0.25\n142.25,36,1200,1.5",
        "Station\tTime (min)\tLat (°N)\tLon (°E)\tWater level (cm)\rA\t1\t38.5\t146\t-25\rB\t20\t36\t142.25\t150\r",
        "lon (\uFFFDE),lat º,time（ｓ）,height（ｃｍ）\n146,38.5,60,-25\n142.25,36,1200,150",
        "name, lon, lat, time_s, height_m\n\"A, north\", 146, 38.5, 6E1, -.25\nB, 142.25, 36, \"1,200\", +1.50\n",
        HEADER
            + "146,\"38,5\",60,\"-0,25\"\n146,\"38,5\",70,\n146,\"38,5\",80,#N/A\n\n"
            + HEADER
            + "\"142,25\",36,1200,\"1,5\"\n"
      })
  void filesAsSpreadsheetsSaveThem(String text) throws IOException {
    assertThat(read(text)).isEqualTo(READINGS);
  }

  @Test
  void whatIsWrittenIsReadBack() throws IOException {
    List<Sample> samples = List.of(new Sample(new Position(-73.125, 1.125), 1e-7, 1 / 3.0));
    RecordsFile.write(samples, folder.resolve("written.csv"));
    assertThat(RecordsFile.read(folder.resolve("written.csv"))).isEqualTo(samples);
  }

  static Stream<Arguments> faults() {
    return Stream.of(
        Arguments.of("", "found no header"),
        Arguments.of("time,A,B\n0,1,2\n", "found no header"),
        Arguments.of(HEADER, "no reading"),
        Arguments.of("lon,lat,time (s),height\n,,min,m\n146,38,0,1\n", "also has the unit 'min'"),
        Arguments.of(
            HEADER + "146,38,\"1,200\",1\n", "row 2: the time '1,200' may have a decimal mark"),
        Arguments.of(HEADER + "146,38,5,60,0,25\n", "row 2 has more cells"),
        Arguments.of(HEADER + "146,38,0:10,1\n", "the time '0:10' is not a plain number"),
        Arguments.of(HEADER + "146,38,0,1\n\n,,10,1\n", "row 4: the longitude ''"),
        Arguments.of(HEADER + "146,38,0,9999\n", "no wave's height"),
        Arguments.of(HEADER + "38,146,0,1\n", "no longitude and latitude"),
        Arguments.of(HEADER + "146,38,0,\"1\n", "cannot read"),
        Arguments.of("lon,lat,time,height (ft)\n146,38,0,1\n", "'height (ft)' has an unknown unit"),
        Arguments.of("lon,lat,time (分),height\n146,38,0,1\n", "'time (分)' has an unknown unit"),
        Arguments.of("lon,lat,time,height (µm)\n146,38,0,1\n", "unknown unit"),
        Arguments.of("lon,lat,time (\uFFFDs),height\n146,38,0,1\n", "unknown unit"),
        Arguments.of("lon W,lat,time,height\n146,38,0,1\n", "'lon W' has an unknown unit"),
        Arguments.of(
            "lon,lat,time,height,elevation\n146,38,0,1,2\n", "both 'height' and 'elevation'"));
  }

  @ParameterizedTest
  @MethodSource("faults")
  void whatIsAmbiguousOrWrongIsNamed(String text, String words) {
    assertThatThrownBy(() -> read(text)).isInstanceOf(BadInput.class).hasMessageContaining(words);
  }

  @Test
  void aHugeFileIsRefusedUnread() throws IOException {
    Path file = folder.resolve("huge.csv");
    try (var huge = new RandomAccessFile(file.toFile(), "rw")) {
      huge.setLength(RecordsFile.MAX_BYTES + 1L);
    }
    assertThatThrownBy(() -> RecordsFile.read(file)).hasMessageContaining("over the limit");
  }
}
