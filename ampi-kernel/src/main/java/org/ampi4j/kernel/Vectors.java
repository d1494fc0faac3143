package org.ampi4j.kernel;

import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.ampi4j.kernel.Node.Op;

/**
 * What this JVM's Vector API offers. The API is known by name alone, so that the library compiles
 * and runs without its module.
 */
final class Vectors {
  private static final String PACKAGE = "jdk.incubator.vector";

  /** How many doubles a vector holds, or 0 if there are no vectors. */
  static final int WIDTH = width();

  private static final Map<String, String> EXACT =
      Map.ofEntries(
          Map.entry("dadd", "ADD"),
          Map.entry("dsub", "SUB"),
          Map.entry("dmul", "MUL"),
          Map.entry("scale", "MUL"),
          Map.entry("ddiv", "DIV"),
          Map.entry("dneg", "NEG"),
          Map.entry("abs", "ABS"),
          Map.entry("min", "MIN"),
          Map.entry("max", "MAX"),
          Map.entry("sqrt", "SQRT"),
          Map.entry("fma", "FMA"),
          Map.entry("dlt", "LT"),
          Map.entry("dle", "LE"),
          Map.entry("deq", "EQ"));

  /**
   * The functions that the JDK's native vector library has. The API would compute any other, such
   * as pow, lane by lane in objects on the heap.
   */
  private static final Set<String> TRANSCENDENTAL =
      hasMathLibrary()
          ? Set.of(
              "exp", "expm1", "log", "log10", "log1p", "sin", "cos", "tan", "asin", "acos", "atan",
              "atan2", "sinh", "cosh", "tanh", "cbrt", "hypot")
          : Set.of();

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
    try {
      Object species =
          Class.forName(PACKAGE + ".DoubleVector").getField("SPECIES_PREFERRED").get(null);
      return (Integer)
          Class.forName(PACKAGE + ".VectorSpecies").getMethod("length").invoke(species);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("the Vector API is not that of JDK 25", e);
    }
  }

  private static boolean hasMathLibrary() {
    Path home = Path.of(System.getProperty("java.home"));
    return Stream.of("lib", "bin")
        .anyMatch(folder -> Files.exists(home.resolve(folder, System.mapLibraryName("jsvml"))));
  }

  static ClassDesc type(String name) {
    return ClassDesc.of(PACKAGE, name);
  }

  /** Whether a value other than a load has a vector form. */
  static boolean computes(Node node) {
    return node.op == Op.DECIDE
        || (node.op == Op.SELECT && node.type == TypeKind.DOUBLE)
        || (node.op == Op.APPLY && EXACT.containsKey(node.primitive().name()))
        || isTranscendental(node);
  }

  static boolean isTranscendental(Node node) {
    return node.op == Op.APPLY && TRANSCENDENTAL.contains(node.primitive().name());
  }

  /** The name of the constant of {@code VectorOperators} for a primitive. */
  static String operator(String primitive) {
    return EXACT.getOrDefault(primitive, primitive.toUpperCase(Locale.ROOT));
  }

  static ClassDesc operatorType(String operator) {
    try {
      return Class.forName(PACKAGE + ".VectorOperators")
          .getField(operator)
          .getType()
          .describeConstable()
          .orElseThrow();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("the Vector API is not that of JDK 25", e);
    }
  }
}
