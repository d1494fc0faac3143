package org.ampi4j.examples.conductivity;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Line2D;
import java.awt.geom.Path2D;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import javax.imageio.ImageIO;
import org.ampi4j.examples.grid.ColourScale;

/**
 * Draws the true and the fitted conductivity side by side, with the sensors and the ranks' borders.
 */
final class PlateImage {
  private static final int RADIUS = 220;
  private static final int MARGIN = 24;
  private static final int TOP = 52;
  private static final int PANEL = 2 * RADIUS + MARGIN;
  private static final Color INK = new Color(0x222222);
  private static final ColourScale SCALE = new ColourScale(Math.log(4));

  private final Mesh mesh;
  private final BufferedImage image =
      new BufferedImage(MARGIN + 2 * PANEL + 80, TOP + PANEL, BufferedImage.TYPE_INT_RGB);
  private final Graphics2D pen = image.createGraphics();

  private PlateImage(Mesh mesh) {
    this.mesh = mesh;
    pen.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
    pen.setRenderingHint(RenderingHints.KEY_STROKE_CONTROL, RenderingHints.VALUE_STROKE_PURE);
    pen.setBackground(Color.WHITE);
    pen.clearRect(0, 0, image.getWidth(), image.getHeight());
    pen.setFont(new Font(Font.SANS_SERIF, Font.BOLD, 16));
  }

  /** The fields are logarithms, at all nodes; every {@code spacing}-th node is a sensor. */
  static void write(Mesh mesh, double[] truth, double[] fit, int spacing, Path file)
      throws IOException {
    PlateImage picture = new PlateImage(mesh);
    picture.drawPlate(0, truth, "True conductivity, and the sensors");
    picture.drawSensors(spacing);
    picture.drawPlate(1, fit, "Fitted conductivity, and the ranks' parts");
    picture.drawBorders();
    picture.drawScale();
    try (var out = Files.newOutputStream(file)) {
      ImageIO.write(picture.image, "png", out);
    }
  }

  private double px(int panel, double x) {
    return MARGIN + panel * PANEL + RADIUS * (1 + x);
  }

  private static double py(double y) {
    return TOP + RADIUS * (1 - y);
  }

  private int[] nodes(int triangle) {
    return Arrays.copyOfRange(mesh.corners, 3 * triangle, 3 * triangle + 3);
  }

  private void drawPlate(int panel, double[] field, String title) {
    pen.setStroke(new BasicStroke(0.7f, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND));
    for (int t = 0; t < mesh.triangles(); t++) {
      int[] nodes = nodes(t);
      var outline = new Path2D.Double();
      outline.moveTo(px(panel, mesh.x[nodes[2]]), py(mesh.y[nodes[2]]));
      Arrays.stream(nodes)
          .forEach(node -> outline.lineTo(px(panel, mesh.x[node]), py(mesh.y[node])));
      pen.setColor(SCALE.colour(Arrays.stream(nodes).mapToDouble(node -> field[node]).sum() / 3));
      pen.fill(outline);
      pen.setColor(new Color(0, 0, 0, 24));
      pen.draw(outline);
    }
    pen.setColor(INK);
    pen.draw(new Ellipse2D.Double(px(panel, -1), py(1), 2 * RADIUS, 2 * RADIUS));
    pen.drawString(
        title, (float) px(panel, 0) - pen.getFontMetrics().stringWidth(title) / 2f, TOP - 20f);
  }

  private void drawSensors(int spacing) {
    for (int node = 0; node < mesh.x.length; node += spacing) {
      pen.fill(new Ellipse2D.Double(px(0, mesh.x[node]) - 1.5, py(mesh.y[node]) - 1.5, 3, 3));
    }
  }

  /** From a triangle's centre to the middle of each side whose ends have different owners. */
  private void drawBorders() {
    pen.setStroke(new BasicStroke(1.2f));
    for (int t = 0; t < mesh.triangles(); t++) {
      int[] nodes = nodes(t);
      double x = Arrays.stream(nodes).mapToDouble(node -> mesh.x[node]).sum() / 3;
      double y = Arrays.stream(nodes).mapToDouble(node -> mesh.y[node]).sum() / 3;
      for (int side = 0; side < 3; side++) {
        int a = nodes[side];
        int b = nodes[(side + 1) % 3];
        if (mesh.owners[a] != mesh.owners[b]) {
          pen.draw(
              new Line2D.Double(
                  px(1, x),
                  py(y),
                  px(1, (mesh.x[a] + mesh.x[b]) / 2),
                  py((mesh.y[a] + mesh.y[b]) / 2)));
        }
      }
    }
  }

  private void drawScale() {
    int left = MARGIN + 2 * PANEL;
    for (int row = 0; row < 2 * RADIUS; row++) {
      pen.setColor(SCALE.colour(SCALE.limit() * (1 - (double) row / RADIUS)));
      pen.fillRect(left, TOP + row, 16, 1);
    }
    pen.setColor(INK);
    pen.drawRect(left, TOP, 16, 2 * RADIUS);
    pen.setFont(new Font(Font.SANS_SERIF, Font.PLAIN, 15));
    List<String> labels = List.of("4", "2", "1", "0.5", "0.25");
    for (int k = 0; k < labels.size(); k++) {
      pen.drawString(labels.get(k), left + 24, TOP + k * RADIUS / 2 + 5);
    }
  }
}
