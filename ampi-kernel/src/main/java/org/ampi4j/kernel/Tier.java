package org.ampi4j.kernel;

import java.util.Locale;

/** How vectorial stages run. All ways give the same bits. */
enum Tier {
  /** Interpreted until the JIT has compiled their vector code. */
  AUTO,
  INTERPRETED,
  /** As vector code from the first call on, however slow that is at first. */
  VECTOR;

  private static final String PROPERTY = "ampi.kernels";

  static Tier configured() {
    String name = System.getProperty(PROPERTY, "auto");
    try {
      return valueOf(name.toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "%s must be auto, interpreted or vector, not '%s'".formatted(PROPERTY, name), e);
    }
  }
}
