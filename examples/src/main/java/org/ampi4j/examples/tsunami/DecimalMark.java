package org.ampi4j.examples.tsunami;

import java.util.List;
import java.util.regex.Pattern;

/** How a table writes its numbers. The other of point and comma may group thousands. */
enum DecimalMark {
  POINT('.', ','),
  COMMA(',', '.'),
  /** No number shows it, or numbers show both; then only those that cannot be misread are read. */
  UNKNOWN('.', ',');

  private final char mark;
  private final Pattern number;

  DecimalMark(char mark, char grouping) {
    this.mark = mark;
    number =
        Pattern.compile(
            "[-+]?(?=[%1$s]?\\d)(?:[1-9]\\d{0,2}(?:[%2$s '’]\\d{3})++|\\d*+)(?:[%1$s]\\d*+)?(?:[eE][-+]?\\d++)?"
                .formatted(mark, grouping));
  }

  /** A cell with its blanks and its minus sign in ASCII. */
  static String tidy(String cell) {
    return cell.replaceAll("\\h", " ").replace('−', '-').strip();
  }

  /** The mark that some of these cells show, and none contradicts. */
  static DecimalMark of(List<String> cells) {
    boolean points = cells.stream().anyMatch(cell -> POINT.fits(cell) && !COMMA.fits(cell));
    boolean commas = cells.stream().anyMatch(cell -> COMMA.fits(cell) && !POINT.fits(cell));
    return points == commas ? UNKNOWN : points ? POINT : COMMA;
  }

  private boolean fits(String cell) {
    return number.matcher(cell).matches();
  }

  /**
   * The number in a cell; the exception's message completes a sentence that starts with the cell.
   */
  double parse(String cell) {
    if (this == UNKNOWN) {
      if (POINT.fits(cell) && COMMA.fits(cell) && POINT.parse(cell) != COMMA.parse(cell)) {
        throw new NumberFormatException(
            "may have a decimal mark or a thousands separator; save it without separators, and with one kind of mark");
      }
      return (COMMA.fits(cell) ? COMMA : POINT).parse(cell);
    }
    double value =
        fits(cell)
            ? Double.parseDouble(cell.replaceAll("[^-+\\deE" + mark + "]", "").replace(mark, '.'))
            : Double.NaN;
    if (!Double.isFinite(value)) {
      throw new NumberFormatException("is not a plain number");
    }
    return value;
  }
}
