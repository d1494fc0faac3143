package org.ampi4j.kernel;

import java.util.Locale;

/** How vectorial stages run. All ways give the same bits. */
enum Tier {
  /** As {@link TieredStage} sees fit. */
  AUTO,
  /** Interpreted until the JIT has compiled their vector code, and never as our machine code. */
  JIT,
  INTERPRETED,
  /** As vector code from the first call on, however slow that is at first. */
  VECTOR,
  /** Each piece of each stage in any way, as while some stages are compiled and others not. */
  MIXED;

  private static final String PROPERTY = "ampi.kernels";

  static Tier configured() {
    String name = System.getProperty(PROPERTY, "auto");
    try {
      return valueOf(name.toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "%s must be auto, jit, interpreted, vector or mixed, not '%s'".formatted(PROPERTY, name),
          e);
    }
  }
}
