package org.ampi4j.examples.grid;

import java.math.BigDecimal;
import java.math.MathContext;

/** A point on the globe, in degrees east and north. */
public record Position(double longitude, double latitude) {
  /**
   * Reads {@code LON,LAT}.
   *
   * @throws IllegalArgumentException if the text is not two such numbers
   */
  public static Position parse(String text) {
    String[] parts = text.split(",", -1);
    String expected = "'" + text + "' is not LON,LAT in degrees east and north, as in 143,38.25";
    if (parts.length != 2) {
      throw new IllegalArgumentException(expected);
    }
    try {
      var position = new Position(Double.parseDouble(parts[0]), Double.parseDouble(parts[1]));
      if (Math.abs(position.longitude) <= 360 && Math.abs(position.latitude) <= 90) {
        return position;
      }
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(expected, e);
    }
    throw new IllegalArgumentException(expected);
  }

  /** A coordinate as people write it: at most six digits, and no trailing zeros. */
  static String degrees(double value) {
    return new BigDecimal(value, new MathContext(6)).stripTrailingZeros().toPlainString();
  }

  @Override
  public String toString() {
    return degrees(longitude) + "," + degrees(latitude);
  }
}
