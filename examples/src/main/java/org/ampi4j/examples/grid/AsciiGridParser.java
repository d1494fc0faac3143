package org.ampi4j.examples.grid;

import java.io.IOException;
import java.io.LineNumberReader;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.StringTokenizer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.ampi4j.examples.cli.BadInput;
import org.jspecify.annotations.Nullable;

/** One pass over the text of an ESRI ASCII grid: an optional title, the header, and the cells. */
final class AsciiGridParser {
  private static final int MAX_TITLE_LINES = 100;
  private static final String BLANKS = " \t;\"\u00a0\ufeff";
  private static final Pattern HEADER_LINE =
      Pattern.compile(
          "[%1$s,]*(ncols|nrows|[xy]llcorner|[xy]llcent(?:er|re)|cellsize|d[xy]|nodata_value)"
                  .formatted(BLANKS)
              + "[%1$s,=:]++([^%1$s]*[^%1$s,])[%1$s,]*".formatted(BLANKS),
          Pattern.CASE_INSENSITIVE);

  private final LineNumberReader in;
  private final String name;
  private final Map<String, Double> header = new HashMap<>();

  /** A header with a decimal comma settles that commas in the cells are not separators. */
  private boolean decimalComma;

  private boolean decimalPoint;

  AsciiGridParser(LineNumberReader in, String name) {
    this.in = in;
    this.name = name;
  }

  Grid parse() throws IOException {
    String firstCells = readHeader();
    int columns = count("ncols");
    int rows = count("nrows");
    if ((long) rows * columns > AsciiGrid.MAX_CELLS) {
      throw bad(
          "%s x %s cells are over the limit of %s; cut out a smaller area or coarsen the grid",
          columns, rows, AsciiGrid.MAX_CELLS);
    }
    double size = cellSize();
    var origin = new Position(firstCentre("x", size), firstCentre("y", size));
    if (origin.latitude() < -90 - size / 2
        || origin.latitude() + (rows - 1) * size > 90 + size / 2
        || Math.abs(origin.longitude()) > 360
        || size > 90
        || (columns - 1) * size > 360 + size / 2) {
      throw bad(
          "the origin and cell size are not degrees; export the grid on longitude and latitude");
    }
    return new Grid(rows, columns, origin, size, readCells(firstCells, rows, columns));
  }

  /** Returns the first line after the header. */
  private @Nullable String readHeader() throws IOException {
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      Matcher entry = HEADER_LINE.matcher(line);
      if (entry.matches()) {
        String key = entry.group(1).toLowerCase(Locale.ROOT).replace("centre", "center");
        if (key.equals("nodata_value") && entry.group(2).matches("-?9{1,3},999")) {
          throw bad("line %s separates thousands; write plain numbers", in.getLineNumber());
        }
        decimalComma |= entry.group(2).contains(",");
        if (header.put(key, number(entry.group(2))) != null) {
          throw bad("line %s gives %s a second time", in.getLineNumber(), key);
        }
      } else if (header.isEmpty()) {
        if (in.getLineNumber() > MAX_TITLE_LINES) {
          break;
        }
      } else if (new StringTokenizer(line, BLANKS + ",").hasMoreTokens()) {
        return line;
      }
    }
    if (header.isEmpty()) {
      throw bad("not an ESRI ASCII grid in plain text or UTF-8: no header such as 'ncols 300'");
    }
    return null;
  }

  private double required(String key) {
    Double value = header.get(key);
    if (value == null || !Double.isFinite(value)) {
      throw bad("the header gives no number for %s", key);
    }
    return value;
  }

  private int count(String key) {
    double value = required(key);
    if (value < 1 || value != Math.rint(value)) {
      throw bad("%s must be a whole number from 1 up, not %s", key, value);
    }
    return (int) value;
  }

  private double cellSize() {
    boolean twoSides = header.containsKey("dx") || header.containsKey("dy");
    double size = required(twoSides ? "dx" : "cellsize");
    if (size <= 0) {
      throw bad("the cell size must be positive, not %s", size);
    }
    if (twoSides && Math.abs(required("dy") / size - 1) > 1e-9) {
      throw bad("dx and dy differ; resample the grid to square cells");
    }
    return size;
  }

  private double firstCentre(String axis, double size) {
    boolean corner = header.containsKey(axis + "llcorner");
    if (corner == header.containsKey(axis + "llcenter")) {
      throw bad("the header needs exactly one of %1$sllcorner and %1$sllcenter", axis);
    }
    return corner ? required(axis + "llcorner") + size / 2 : required(axis + "llcenter");
  }

  /** The format lets lines break anywhere, so only the total is binding. */
  private double[] readCells(@Nullable String first, int rows, int columns) throws IOException {
    double[] values = new double[rows * columns];
    int filled = 0;
    int lines = 0;
    boolean transposed = rows != columns && Math.min(rows, columns) > 1;
    for (String line = first; line != null; line = in.readLine()) {
      var tokens = new StringTokenizer(line, decimalComma ? BLANKS : BLANKS + ",");
      int before = filled;
      for (; tokens.hasMoreTokens(); filled++) {
        double value = cell(tokens.nextToken());
        if (filled == values.length) {
          throw bad(
              "line %s goes past the header's %s x %s values%s",
              in.getLineNumber(),
              columns,
              rows,
              line.contains(",") ? "; if its commas are not separators, write plain numbers" : "");
        }
        values[(rows - 1 - filled / columns) * columns + filled % columns] = value;
      }
      if (filled > before) {
        lines++;
        transposed &= filled - before == rows;
      }
    }
    if (filled < values.length) {
      throw bad(
          "the header promises %s x %s values, but the file ends after %s", columns, rows, filled);
    }
    if (transposed) {
      throw bad("%s lines of %s values suggest that ncols and nrows are swapped", lines, rows);
    }
    return values;
  }

  private double cell(String token) {
    double value = number(token);
    Double noData = header.get("nodata_value");
    if (noData == null && value == -9999) {
      throw bad(
          "-9999 on line %s may be a depth or a gap; add a NODATA_value line to the header",
          in.getLineNumber());
    }
    // Single-precision grids print their marker with more digits in one place than in the other.
    return noData != null && (float) value == noData.floatValue() ? Double.NaN : value;
  }

  private double number(String token) {
    if (token.equalsIgnoreCase("nan") || token.equalsIgnoreCase("-nan")) {
      return Double.NaN;
    }
    decimalPoint |= token.contains(".");
    if (decimalPoint && decimalComma) {
      throw bad(
          "numbers up to line %s have both commas and points; write them with no thousands separator",
          in.getLineNumber());
    }
    try {
      return Double.parseDouble(token.replace(',', '.').replace('\u2212', '-'));
    } catch (NumberFormatException e) {
      String shown = token.substring(0, Math.min(20, token.length())).replaceAll("\\p{C}", "?");
      throw bad("'%s' on line %s is not a number", shown, in.getLineNumber());
    }
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency of its own.
  private BadInput bad(String format, Object... arguments) {
    return new BadInput(name + ": " + format.formatted(arguments));
  }
}
