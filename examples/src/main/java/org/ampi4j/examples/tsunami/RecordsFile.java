package org.ampi4j.examples.tsunami;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.ampi4j.examples.cli.BadInput;
import org.ampi4j.examples.grid.Position;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVPrinter;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** The readings of gauges as a table, one to a row, in CSV as spreadsheets save it. */
final class RecordsFile {
  static final int MAX_BYTES = 20_000_000;

  /** The header must be among so many first rows. */
  private static final int TITLE_ROWS = 100;

  /** No sea stands this high; such a value marks a gap, is a depth, or is not in metres. */
  private static final double TOO_HIGH = 90;

  private static final Pattern GAP = Pattern.compile("(?i)|-|nan|na|#?n/a|null");
  private static final Pattern TOTAL = Pattern.compile("(?i)(grand )?totals?:?");
  private static final Pattern DIGIT = Pattern.compile("\\d");

  /** The sign is often typed as º, or saved in another encoding. */
  private static final String DEGREES = "deg|degrees?|o|\uFFFD";

  private enum Column {
    LONGITUDE("longitude|long|lon|lng", DEGREES + "|east|e"),
    LATITUDE("latitude|lat", DEGREES + "|north|n"),
    TIME("time|t", "s|secs?|seconds?|mins?|minutes?|h|hours?"),
    HEIGHT(
        "(?:(?:wave|water|sea|surface) )*(?:height|level|elevation)|eta",
        "m|metres?|meters?|cm|mm");

    final Pattern heading;
    final Pattern unit;

    Column(String names, String units) {
      heading = Pattern.compile("(?:%s)(?: (?:in )?(.*))?".formatted(names));
      unit = Pattern.compile("(?:(?:%s) ?)*".formatted(units));
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Where a column is, and its unit in seconds, metres or degrees. */
  private record Place(int index, double unit) {}

  private record Row(long line, List<String> cells) {}

  private final Path file;

  private RecordsFile(Path file) {
    this.file = file;
  }

  /**
   * The readings in the file's order, without those whose height is a gap.
   *
   * @throws BadInput if it cannot be read, is too large, is ambiguous, or has no readings
   */
  static List<Sample> read(Path file) {
    BadInput.require(Files.isRegularFile(file), "there is no records file '" + file + "'");
    RecordsFile reader = new RecordsFile(file);
    try {
      if (Files.size(file) > MAX_BYTES) {
        throw reader.bad(
            "over the limit of %d MB; keep fewer rows".formatted(MAX_BYTES / 1_000_000));
      }
      return reader.parse(new String(Files.readAllBytes(file), UTF_8).replace("\uFEFF", ""));
    } catch (IOException | UncheckedIOException e) {
      throw new BadInput("cannot read the records in '%s': %s".formatted(file, e.getMessage()), e);
    }
  }

  /** Writes readings with every digit. */
  static void write(List<Sample> samples, Path file) throws IOException {
    try (CSVPrinter out = CSVFormat.DEFAULT.print(file, UTF_8)) {
      out.printRecord("longitude", "latitude", "time (s)", "height (m)");
      for (Sample sample : samples) {
        out.printRecord(
            sample.gauge().longitude(), sample.gauge().latitude(), sample.time(), sample.height());
      }
    }
  }

  /** The separator is the one under which some row is the header. */
  private List<Sample> parse(String text) throws IOException {
    for (char separator : ",;\t|".toCharArray()) {
      CSVFormat format =
          CSVFormat.EXCEL
              .builder()
              .setDelimiter(separator)
              .setIgnoreSurroundingSpaces(true)
              .setLenientEof(false)
              .get();
      try (CSVParser parser = CSVParser.parse(text, format)) {
        Iterator<CSVRecord> rows = parser.iterator();
        for (int row = 0; row < TITLE_ROWS && rows.hasNext(); row++) {
          CSVRecord header = rows.next();
          Map<Column, Place> places = places(header);
          if (places != null) {
            return samples(rows, header, places);
          }
        }
      }
    }
    throw bad(
        "found no header with the columns longitude, latitude, time and height; save it as CSV in UTF-8, with one reading in each row");
  }

  private @Nullable Map<Column, Place> places(CSVRecord row) {
    Map<Column, List<Integer>> found = new EnumMap<>(Column.class);
    for (Column column : Column.values()) {
      for (int index = 0; index < row.size(); index++) {
        if (column.heading.matcher(words(row.get(index))).matches()) {
          found.computeIfAbsent(column, _ -> new ArrayList<>()).add(index);
        }
      }
    }
    if (found.size() < Column.values().length
        || found.values().stream().map(List::getFirst).distinct().count() < found.size()) {
      return null;
    }
    Map<Column, Place> places = new EnumMap<>(Column.class);
    found.forEach(
        (column, indices) -> {
          if (indices.size() > 1) {
            throw bad(
                "both '%s' and '%s' could be the %s; rename one"
                    .formatted(row.get(indices.get(0)), row.get(indices.get(1)), column));
          }
          places.put(
              column, new Place(indices.getFirst(), unit(column, row.get(indices.getFirst()))));
        });
    return places;
  }

  /** Keeps all that could be a unit, in any script; U+FFFD stands for text that is not UTF-8. */
  private static String words(String heading) {
    return Normalizer.normalize(heading, Normalizer.Form.NFKC)
        .toLowerCase(Locale.ROOT)
        .replace("\uFFFD", " \uFFFD ")
        .replaceAll("[^\\p{L}\\p{N}%′\uFFFD]+", " ")
        .strip();
  }

  private static String unitWords(Column column, String heading) {
    Matcher parts = column.heading.matcher(words(heading));
    return parts.matches() ? Objects.requireNonNullElse(parts.group(1), "") : "";
  }

  private double unit(Column column, String heading) {
    String unit = unitWords(column, heading);
    if (!column.unit.matcher(unit).matches()) {
      throw bad(
          "the column '%s' has an unknown unit; give times in s, min or h, heights in m, cm or mm, and positions in degrees east and north"
              .formatted(heading));
    }
    return switch (column) {
      case TIME -> unit.startsWith("m") ? 60 : unit.startsWith("h") ? 3600 : 1;
      case HEIGHT -> unit.equals("cm") ? 0.01 : unit.equals("mm") ? 0.001 : 1;
      case LONGITUDE, LATITUDE -> 1;
    };
  }

  private List<Sample> samples(
      Iterator<CSVRecord> records, CSVRecord header, Map<Column, Place> places) {
    List<Row> rows = new ArrayList<>();
    records.forEachRemaining(
        record -> {
          List<String> cells =
              places.values().stream()
                  .map(
                      place ->
                          place.index < record.size()
                              ? DecimalMark.tidy(record.get(place.index))
                              : "")
                  .toList();
          if (record.stream().skip(header.size()).anyMatch(cell -> !cell.isBlank())) {
            throw bad(
                "row %d has more cells than the header; are decimal commas left unquoted?"
                    .formatted(record.getRecordNumber()));
          }
          // Files that were pasted together repeat their header.
          if (record.toList().equals(header.toList())
              || record.stream().anyMatch(TOTAL.asMatchPredicate())) {
            return;
          }
          if (rows.isEmpty() && cells.stream().noneMatch(DIGIT.asPredicate())) {
            takeUnits(header, cells, places);
          } else if (!GAP.matcher(cells.getLast()).matches()) {
            rows.add(new Row(record.getRecordNumber(), cells));
          }
        });
    if (rows.isEmpty()) {
      throw bad("there is no reading under the header");
    }
    DecimalMark mark = DecimalMark.of(rows.stream().flatMap(row -> row.cells.stream()).toList());
    return rows.stream().map(row -> sample(row, places, mark)).toList();
  }

  /** A row without numbers, above the first reading, gives the units that the header lacks. */
  private void takeUnits(CSVRecord header, List<String> cells, Map<Column, Place> places) {
    Iterator<String> inOrder = cells.iterator();
    for (Column column : Column.values()) {
      String cell = inOrder.next();
      int index = Objects.requireNonNull(places.get(column)).index;
      if (!GAP.matcher(cell).matches()) {
        double unit = unit(column, column + " " + cell);
        if (unit != unit(column, header.get(index))
            && !unitWords(column, header.get(index)).isEmpty()) {
          throw bad("the column '%s' also has the unit '%s'".formatted(header.get(index), cell));
        }
        places.put(column, new Place(index, unit));
      }
    }
  }

  private Sample sample(Row row, Map<Column, Place> places, DecimalMark mark) {
    List<Double> numbers = new ArrayList<>();
    places.forEach(
        (column, place) -> {
          String cell = row.cells.get(numbers.size());
          try {
            numbers.add(place.unit * mark.parse(cell));
          } catch (NumberFormatException e) {
            throw bad("row %d: the %s '%s' %s".formatted(row.line, column, cell, e.getMessage()));
          }
        });
    var sample =
        new Sample(new Position(numbers.get(0), numbers.get(1)), numbers.get(2), numbers.get(3));
    if (Math.abs(sample.gauge().longitude()) > 360 || Math.abs(sample.gauge().latitude()) > 90) {
      throw bad("row %d: %s is no longitude and latitude".formatted(row.line, sample.gauge()));
    }
    if (Math.abs(sample.height()) > TOO_HIGH) {
      throw bad(
          "row %d: %s m is no wave's height; subtract the sea at rest, name the unit in the header, and leave gaps empty"
              .formatted(row.line, sample.height()));
    }
    return sample;
  }

  private BadInput bad(String problem) {
    return new BadInput(file + ": " + problem);
  }
}
