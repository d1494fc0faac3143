package org.ampi4j.kernel;

import java.lang.classfile.TypeKind;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The operations that have a vector form, all of them exactly rounded. Each has a loop of its own
 * for the {@link Interpreter}, which is small enough for the JIT to compile at once.
 */
enum Lanewise {
  ADD("dadd", "ADD") {
    @Override
    void apply(double[] y, double[] a, double[] b, double[] c, int n) {
      for (int i = 0; i < n; i++) {
        y[i] = a[i] + b[i];
      }
    }
  },
  SUBTRACT("dsub", "SUB") {
    @Override
    void apply(double[] y, double[] a, double[] b, double[] c, int n) {
      for (int i = 0; i < n; i++) {
        y[i] = a[i] - b[i];
      }
    }
  },
  MULTIPLY("dmul", "MUL") {
    @Override
    void apply(double[] y, double[] a, double[] b, double[] c, int n) {
      for (int i = 0; i < n; i++) {
        y[i] = a[i] * b[i];
      }
    }
  },
  DIVIDE("ddiv", "DIV") {
    @Override
    void apply(double[] y, double[] a, double[] b, double[] c, int n) {
      for (int i = 0; i < n; i++) {
        y[i] = a[i] / b[i];
      }
    }
  },
  NEGATE("dneg", "NEG") {
    @Override
    void apply(double[] y, double[] a, double[] b, double[] c, int n) {
      for (int i = 0; i < n; i++) {
        y[i] = -a[i];
      }
    }
  },
  ABS("abs", "ABS") {
    @Override
    void apply(double[] y, double[] a, double[] b, double[] c, int n) {
      for (int i = 0; i < n; i++) {
        y[i] = Math.abs(a[i]);
      }
    }
  },
  MIN("min", "MIN") {
    @Override
    void apply(double[] y, double[] a, double[] b, double[] c, int n) {
      for (int i = 0; i < n; i++) {
        y[i] = Math.min(a[i], b[i]);
      }
    }
  },
  MAX("max", "MAX") {
    @Override
    void apply(double[] y, double[] a, double[] b, double[] c, int n) {
      for (int i = 0; i < n; i++) {
        y[i] = Math.max(a[i], b[i]);
      }
    }
  },
  SQRT("sqrt", "SQRT") {
    @Override
    void apply(double[] y, double[] a, double[] b, double[] c, int n) {
      for (int i = 0; i < n; i++) {
        y[i] = Math.sqrt(a[i]);
      }
    }
  },
  FMA("fma", "FMA") {
    @Override
    void apply(double[] y, double[] a, double[] b, double[] c, int n) {
      for (int i = 0; i < n; i++) {
        y[i] = Math.fma(a[i], b[i], c[i]);
      }
    }
  },
  LESS("dlt", "LT") {
    @Override
    void apply(double[] y, double[] a, double[] b, double[] c, int n) {
      for (int i = 0; i < n; i++) {
        y[i] = a[i] < b[i] ? 1 : 0;
      }
    }
  },
  AT_MOST("dle", "LE") {
    @Override
    void apply(double[] y, double[] a, double[] b, double[] c, int n) {
      for (int i = 0; i < n; i++) {
        y[i] = a[i] <= b[i] ? 1 : 0;
      }
    }
  },
  EQUAL("deq", "EQ") {
    @Override
    void apply(double[] y, double[] a, double[] b, double[] c, int n) {
      for (int i = 0; i < n; i++) {
        y[i] = a[i] == b[i] ? 1 : 0;
      }
    }
  },
  SCALE("scale", "MUL") {
    @Override
    void apply(double[] y, double[] a, double[] b, double[] c, int n) {
      for (int i = 0; i < n; i++) {
        y[i] = a[i] != 0 ? a[i] * b[i] : a[i];
      }
    }
  },
  ADD_IF("addIf", "ADD") {
    @Override
    void apply(double[] y, double[] a, double[] b, double[] c, int n) {
      for (int i = 0; i < n; i++) {
        y[i] = c[i] > 0 ? a[i] + b[i] : a[i];
      }
    }
  },
  SUBTRACT_IF("subtractIf", "SUB") {
    @Override
    void apply(double[] y, double[] a, double[] b, double[] c, int n) {
      for (int i = 0; i < n; i++) {
        y[i] = c[i] > 0 ? a[i] - b[i] : a[i];
      }
    }
  },
  SIGNIFICAND("significand", "") {
    @Override
    void apply(double[] y, double[] a, double[] b, double[] c, int n) {
      for (int i = 0; i < n; i++) {
        y[i] = Primitives.significand(a[i]);
      }
    }
  },
  EXPONENT("exponent", "") {
    @Override
    void apply(double[] y, double[] a, double[] b, double[] c, int n) {
      for (int i = 0; i < n; i++) {
        y[i] = Primitives.exponent(a[i]);
      }
    }
  },
  TWO_TO("twoTo", "") {
    @Override
    void apply(double[] y, double[] a, double[] b, double[] c, int n) {
      for (int i = 0; i < n; i++) {
        y[i] = Primitives.twoTo(a[i]);
      }
    }
  },
  SELECT("select", "") {
    @Override
    void apply(double[] y, double[] a, double[] b, double[] c, int n) {
      for (int i = 0; i < n; i++) {
        y[i] = a[i] > 0 ? b[i] : c[i];
      }
    }
  };

  private static final Map<String, Lanewise> BY_PRIMITIVE = new HashMap<>();

  static {
    for (Lanewise operation : values()) {
      BY_PRIMITIVE.put(operation.primitive, operation);
    }
  }

  private final String primitive;

  /** The name of its constant in {@code VectorOperators}, if it has one. */
  final String operator;

  Lanewise(String primitive, String operator) {
    this.primitive = primitive;
    this.operator = operator;
  }

  /** The operation that computes a node, if there is one. */
  static @Nullable Lanewise of(Node node) {
    return switch (node.op) {
      case DECIDE -> SELECT;
      case SELECT -> node.type == TypeKind.DOUBLE ? SELECT : null;
      case APPLY -> BY_PRIMITIVE.get(node.primitive().name());
      default -> null;
    };
  }

  /** Sets the first {@code n} elements of y. A condition is 1 or 0. */
  abstract void apply(double[] y, double[] a, double[] b, double[] c, int n);
}
