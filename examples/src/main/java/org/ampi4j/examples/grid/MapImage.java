package org.ampi4j.examples.grid;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.Shape;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Line2D;
import java.awt.geom.Path2D;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.LongStream;
import javax.imageio.ImageIO;
import org.ampi4j.examples.cli.BadInput;

/** Draws a field over the sea as a PNG map, with land, coastline, marks, axes and colour scale. */
public final class MapImage {
  /** A named point: a star if it is a source, and otherwise a dot. */
  public record Mark(String name, Position position, boolean source) {}

  private static final int SIDE = 640;
  private static final int TITLE_WIDTH = 610;
  private static final int LEFT = 64;
  private static final int TOP = 48;
  private static final int RIGHT = 116;
  private static final int BOTTOM = 36;
  private static final Color INK = new Color(0x222222);
  static final Color LAND = new Color(0xd8d2c4);

  private final Grid elevation;
  private final int width;
  private final int height;
  private final BufferedImage image;
  private final Graphics2D pen;

  private MapImage(Grid elevation) {
    this.elevation = elevation;
    double shape = elevation.columns() * elevation.aspect() / elevation.rows();
    width = Math.clamp(Math.round(SIDE * shape), SIDE / 8, 2 * SIDE);
    height = Math.clamp(Math.round(width / shape), SIDE / 8, SIDE);
    image =
        new BufferedImage(
            LEFT + Math.max(width, TITLE_WIDTH) + RIGHT,
            TOP + height + BOTTOM,
            BufferedImage.TYPE_INT_RGB);
    pen = image.createGraphics();
    pen.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
    pen.setBackground(Color.WHITE);
    pen.clearRect(0, 0, image.getWidth(), image.getHeight());
  }

  /**
   * Writes the map of {@code field}, which has the cells of {@code elevation}.
   *
   * @throws BadInput if this machine cannot draw text
   */
  public static void write(
      Grid field, Grid elevation, String title, String unit, List<Mark> marks, Path file)
      throws IOException {
    requireFonts();
    MapImage map = new MapImage(elevation);
    map.drawTitle(title);
    var scale = ColourScale.of(field);
    map.drawField(field, scale);
    map.drawCoast();
    map.drawAxes();
    map.drawScale(scale, unit);
    marks.forEach(map::drawMark);
    try (var out = Files.newOutputStream(file)) {
      ImageIO.write(map.image, "png", out);
    }
  }

  /** Throws {@link BadInput} if this machine cannot draw text. It comes before any drawing. */
  public static void requireFonts() {
    System.setProperty("java.awt.headless", "true"); // A stale DISPLAY must not matter.
    try {
      new BufferedImage(1, 1, BufferedImage.TYPE_INT_RGB).createGraphics().drawString("0", 0, 0);
    } catch (RuntimeException | InternalError | LinkageError e) {
      // The JDK has no one exception for a missing font, fontconfig or FreeType.
      throw new BadInput(
          "cannot draw maps without fonts (apt install fontconfig fonts-dejavu-core)", e);
    }
  }

  private double x(double column) {
    return LEFT + (column + 0.5) * width / elevation.columns();
  }

  private double y(double row) {
    return TOP + height - (row + 0.5) * height / elevation.rows();
  }

  private void drawTitle(String title) {
    pen.setColor(INK);
    pen.setFont(new Font(Font.SANS_SERIF, Font.BOLD, 17));
    text(title, LEFT, TOP / 2.0, 0);
    pen.setFont(new Font(Font.SANS_SERIF, Font.PLAIN, 15));
  }

  /** The elevation, with no data as low land. */
  private double relief(double row, double column) {
    double value = elevation.get((int) row, (int) column);
    return Double.isNaN(value) ? 1 : value;
  }

  /** Interpolates between the four cell centres around a pixel of the map. */
  private double sample(DoubleBinaryOperator cells, int px, int py) {
    int lastRow = elevation.rows() - 1;
    int lastColumn = elevation.columns() - 1;
    double row = Math.clamp((height - py - 0.5) * (lastRow + 1) / height - 0.5, 0, lastRow);
    double column = Math.clamp((px + 0.5) * (lastColumn + 1) / width - 0.5, 0, lastColumn);
    double north = Math.ceil(row);
    double east = Math.ceil(column);
    double s = column % 1;
    double t = row % 1;
    return (1 - t)
            * ((1 - s) * cells.applyAsDouble(row, column) + s * cells.applyAsDouble(row, east))
        + t * ((1 - s) * cells.applyAsDouble(north, column) + s * cells.applyAsDouble(north, east));
  }

  private void drawField(Grid field, ColourScale scale) {
    for (int py = 0; py < height; py++) {
      for (int px = 0; px < width; px++) {
        double value = sample((j, i) -> field.get((int) j, (int) i), px, py);
        Color colour = sample(this::relief, px, py) >= 0 ? LAND : scale.colour(value);
        image.setRGB(LEFT + px, TOP + py, colour.getRGB());
      }
    }
  }

  /** Marching squares: in each square of cell centres, joins the points where sides cross zero. */
  private void drawCoast() {
    int[] up = {0, 0, 1, 1, 0};
    int[] right = {0, 1, 1, 0, 0};
    var coast = new Path2D.Double();
    for (int j = 0; j + 1 < elevation.rows(); j++) {
      for (int i = 0; i + 1 < elevation.columns(); i++) {
        int crossings = 0;
        for (int k = 0; k < 4; k++) {
          double from = relief(j + up[k], i + right[k]);
          double to = relief(j + up[k + 1], i + right[k + 1]);
          if ((from < 0) != (to < 0)) {
            double t = from / (from - to);
            double px = x(i + right[k] + t * (right[k + 1] - right[k]));
            double py = y(j + up[k] + t * (up[k + 1] - up[k]));
            if (crossings++ % 2 == 0) {
              coast.moveTo(px, py);
            } else {
              coast.lineTo(px, py);
            }
          }
        }
      }
    }
    pen.setRenderingHint(RenderingHints.KEY_STROKE_CONTROL, RenderingHints.VALUE_STROKE_PURE);
    pen.setColor(new Color(0x555047));
    pen.setStroke(new BasicStroke(1.1f, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND));
    pen.draw(coast);
    pen.setRenderingHint(RenderingHints.KEY_STROKE_CONTROL, RenderingHints.VALUE_STROKE_DEFAULT);
  }

  private void drawAxes() {
    pen.setColor(INK);
    pen.setStroke(new BasicStroke(1));
    pen.drawRect(LEFT, TOP, width, height);
    double size = elevation.cellSize();
    double step = ColourScale.roundUp(size * elevation.columns() * 90 / width);
    for (double lon : ticks(elevation.longitude(-0.5), size * elevation.columns(), step)) {
      double px = x((lon - elevation.longitude(0)) / size);
      pen.draw(new Line2D.Double(px, TOP + height, px, TOP + height + 5));
      text(bearing(Math.IEEEremainder(lon, 360), "E", "W"), px, TOP + height + 18, 0.5);
    }
    step = ColourScale.roundUp(size * elevation.rows() * 70 / height);
    for (double lat : ticks(elevation.latitude(-0.5), size * elevation.rows(), step)) {
      double py = y((lat - elevation.latitude(0)) / size);
      pen.draw(new Line2D.Double(LEFT - 5, py, LEFT, py));
      text(bearing(lat, "N", "S"), LEFT - 8, py, 1);
    }
  }

  private static double[] ticks(double from, double span, double step) {
    return LongStream.rangeClosed(
            (long) Math.ceil(from / step), (long) Math.floor((from + span) / step))
        .mapToDouble(k -> k * step)
        .toArray();
  }

  private static String bearing(double degrees, String positive, String negative) {
    String side = degrees % 180 == 0 ? "" : degrees > 0 ? positive : negative;
    return Position.degrees(Math.abs(degrees)) + "°" + side;
  }

  private void drawScale(ColourScale scale, String unit) {
    int left = LEFT + width + 18;
    int bar = 16;
    for (int py = 0; py < height; py++) {
      pen.setColor(scale.colour(scale.limit() * (1 - 2.0 * py / height)));
      pen.fillRect(left, TOP + py, bar, 1);
    }
    pen.setColor(INK);
    pen.drawRect(left, TOP, bar, height);
    text(unit, image.getWidth() - 8, TOP / 2.0, 1);
    for (int k = -2; k <= 2; k++) {
      double py = TOP + height * (2 - k) / 4.0;
      double value = scale.limit() * k / 2;
      String label =
          k == 0 || (scale.limit() > 0.005 && scale.limit() < 1e4)
              ? Position.degrees(value)
              : String.format(Locale.ROOT, "%.1e", value)
                  .replaceAll("\\.0(?=e)|\\+0?|(?<=e-)0", "");
      pen.draw(new Line2D.Double(left + bar, py, left + bar + 4, py));
      text((k == 2 ? "≥" : k == -2 ? "≤" : "") + label.replace('-', '−'), left + bar + 7, py, 0);
    }
  }

  private void drawMark(Mark mark) {
    double px = x(elevation.column(mark.position()));
    double py = y(elevation.row(mark.position()));
    Shape symbol = mark.source() ? star(px, py) : new Ellipse2D.Double(px - 5, py - 5, 10, 10);
    pen.setColor(mark.source() ? new Color(0xffd21f) : new Color(0x19b45b));
    pen.fill(symbol);
    pen.setColor(INK);
    pen.setStroke(new BasicStroke(1.2f));
    pen.draw(symbol);

    if (mark.name().isEmpty()) {
      return;
    }

    // Sources are labelled below and gauges above, so that neighbours do not collide.
    int half = pen.getFontMetrics().stringWidth(mark.name()) / 2 + 5;
    int middle = (int) py + (mark.source() ? 25 : -21);
    pen.setColor(new Color(255, 255, 255, 200));
    pen.fillRoundRect((int) px - half, middle - 9, 2 * half, 20, 8, 8);
    pen.setColor(INK);
    text(mark.name(), px, middle, 0.5);
  }

  private static Shape star(double px, double py) {
    var star = new Path2D.Double();
    star.moveTo(px, py - 12);
    for (int k = 1; k < 10; k++) {
      double radius = k % 2 == 0 ? 12 : 5;
      star.lineTo(px + radius * Math.sin(k * Math.PI / 5), py - radius * Math.cos(k * Math.PI / 5));
    }
    star.closePath();
    return star;
  }

  /** Centres the text on {@code py}; {@code anchor} is the share of it that lies left of px. */
  private void text(String text, double px, double py, double anchor) {
    double left = px - anchor * pen.getFontMetrics().stringWidth(text);
    pen.drawString(text, (float) left, (float) (py + 0.36 * pen.getFont().getSize()));
  }
}
