package org.ampi4j.kernel;

import java.lang.constant.ClassDesc;
import java.util.Optional;

/**
 * What this JVM's Vector API offers. The API is known by name alone, so that the library compiles
 * and runs without its module.
 */
final class Vectors {
  private static final String PACKAGE = "jdk.incubator.vector";

  /** How many doubles a vector holds, or 0 if there are no vectors. */
  static final int WIDTH = width();

  /** How many iterations a vectorial stage takes at once, even in the interpreter alone. */
  static final int STEP = Math.max(1, WIDTH);

  /** Whether {@link Math#fma} is known to be one instruction: on ARM, and on x86 with AVX2. */
  static final boolean FUSES =
      WIDTH > 0
          && (System.getProperty("os.arch").equals("aarch64")
              || lanes("LongVector") * Long.SIZE >= 256);

  /** Whether one instruction picks lanes from two vectors, as with AVX-512. */
  static final boolean PERMUTES_PAIRS =
      WIDTH == 8 && !System.getProperty("os.arch").equals("aarch64");

  /** Whether an addition under a mask is one instruction, as with AVX-512, and needs no blend. */
  static final boolean MASKS_SUMS = WIDTH == 8;

  private Vectors() {}

  private static int width() {
    Optional<Module> module = ModuleLayer.boot().findModule(PACKAGE);
    if (module.isEmpty()) {
      System.getLogger("org.ampi4j")
          .log(
              System.Logger.Level.WARNING,
              "Kernels run without vectors. Start the JVM with --add-modules " + PACKAGE);
      return 0;
    }
    Vectors.class.getModule().addReads(module.get());
    int width = lanes("DoubleVector");
    return width > 1 && width <= Lane.MARGIN ? width : 0;
  }

  private static int lanes(String vector) {
    try {
      Object species = load(vector).getField("SPECIES_PREFERRED").get(null);
      return (Integer) load("VectorSpecies").getMethod("length").invoke(species);
    } catch (ReflectiveOperationException e) {
      throw unknown(e);
    }
  }

  /** A count of iterations, rounded up to whole vectors. */
  static int whole(int iterations) {
    return (iterations + STEP - 1) & -STEP;
  }

  static ClassDesc type(String name) {
    return ClassDesc.of(PACKAGE, name);
  }

  static ClassDesc operatorType(String operator) {
    try {
      return Emitter.describe(load("VectorOperators").getField(operator).getType());
    } catch (ReflectiveOperationException e) {
      throw unknown(e);
    }
  }

  /** The shuffle that moves each lane one up, and the last one to the front. */
  static Object rotation() {
    try {
      Object species = load("DoubleVector").getField("SPECIES_PREFERRED").get(null);
      return load("VectorSpecies")
          .getMethod("iotaShuffle", int.class, int.class, boolean.class)
          .invoke(species, WIDTH - 1, 1, true);
    } catch (ReflectiveOperationException e) {
      throw unknown(e);
    }
  }

  private static Class<?> load(String name) throws ClassNotFoundException {
    return Class.forName(PACKAGE + "." + name);
  }

  private static LinkageError unknown(ReflectiveOperationException cause) {
    return new LinkageError("the Vector API is not that of JDK 25", cause);
  }
}
