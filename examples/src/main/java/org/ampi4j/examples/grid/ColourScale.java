package org.ampi4j.examples.grid;

import java.awt.Color;
import java.util.stream.IntStream;

/** Blue through white to red, for values from {@code -limit} to {@code limit}. */
public record ColourScale(double limit) {
  private static final Color[] STOPS =
      IntStream.of(0x0b2f66, 0x2a6fbb, 0x8fc1e3, 0xfbfbfb, 0xf5ab85, 0xcf3f32, 0x6b0618)
          .mapToObj(Color::new)
          .toArray(Color[]::new);

  /**
   * Sensitivities peak in a few cells. So that those do not bleach the rest, the scale ends at a
   * round number above all but the largest 0.2% of the values that are not zero.
   */
  static ColourScale of(Grid field) {
    double[] sizes =
        IntStream.range(0, field.rows() * field.columns())
            .mapToDouble(c -> Math.abs(field.get(c / field.columns(), c % field.columns())))
            .filter(size -> size > 0)
            .sorted()
            .toArray();
    return new ColourScale(sizes.length == 0 ? 1 : roundUp(sizes[(int) (0.998 * sizes.length)]));
  }

  /** The least of 1, 2 and 5 times a power of ten that is at least {@code value}. */
  static double roundUp(double value) {
    double power = Math.pow(10, Math.floor(Math.log10(value)));
    double leading = value / power;
    return power * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
  }

  public Color colour(double value) {
    double place = (Math.clamp(value / limit, -1, 1) + 1) / 2 * (STOPS.length - 1);
    int stop = Math.min((int) place, STOPS.length - 2);
    Color low = STOPS[stop];
    Color high = STOPS[stop + 1];
    double t = place - stop;
    return new Color(
        mix(low.getRed(), high.getRed(), t),
        mix(low.getGreen(), high.getGreen(), t),
        mix(low.getBlue(), high.getBlue(), t));
  }

  private static int mix(int low, int high, double t) {
    return (int) Math.round(low + t * (high - low));
  }
}
