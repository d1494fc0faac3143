package org.ampi4j.kernel;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.ampi4j.kernel.Node.Op;
import org.jspecify.annotations.Nullable;

/**
 * An index that is a sum of uniform multiples of the three loop indices, a uniform term and a
 * constant. The constant stands apart because it is what tells a stencil's neighbours.
 *
 * @param terms the three factors, and then the uniform term
 */
record Affine(List<Node> terms, int constant) {
  static final int FREE = 3;

  static @Nullable Affine of(Node index, Graph graph, Uniforms uniforms) {
    Node zero = graph.constant(0);
    List<Node> terms = new ArrayList<>(List.of(zero, zero, zero, zero));
    if (index.op == Op.CONSTANT) {
      return new Affine(terms, index.number());
    } else if (index.op == Op.PARAMETER) {
      terms.set(FREE, index);
      return new Affine(terms, 0);
    } else if (index.op == Op.INDEX) {
      terms.set(index.number(), graph.constant(1));
      return new Affine(terms, 0);
    } else if (index.applies("imul")
        && (index.input(0).isUniform() || index.input(1).isUniform())) {
      int factor = index.input(0).isUniform() ? 0 : 1;
      Affine other = of(index.input(1 - factor), graph, uniforms);
      return other == null ? null : other.times(index.input(factor), graph, uniforms);
    } else if (!index.applies("iadd") && !index.applies("isub")) {
      return null;
    }
    Affine a = of(index.input(0), graph, uniforms);
    Affine b = a == null ? null : of(index.input(1), graph, uniforms);
    if (a == null || b == null) {
      return null;
    }
    b = index.applies("isub") ? b.times(graph.constant(-1), graph, uniforms) : b;
    for (int k = 0; k <= FREE; k++) {
      terms.set(k, uniforms.apply("iadd", a.terms.get(k), b.terms.get(k)));
    }
    return new Affine(terms, a.constant + b.constant);
  }

  private Affine times(Node factor, Graph graph, Uniforms uniforms) {
    boolean known = factor.op == Op.CONSTANT;
    List<Node> product = new ArrayList<>(terms);
    if (!known) {
      product.set(FREE, uniforms.apply("iadd", terms.get(FREE), graph.constant(constant)));
    }
    product.replaceAll(term -> term.isConstant(0) ? term : uniforms.apply("imul", term, factor));
    return new Affine(product, known ? constant * factor.number() : 0);
  }

  /** The three factors and the offset in one call, in Java's wrapping arithmetic. */
  long[] evaluate(@Nullable Object[] values) {
    long[] form = new long[FREE + 1];
    for (int k = 0; k <= FREE; k++) {
      int term = (Integer) Objects.requireNonNull(Uniforms.valueOf(terms.get(k), values));
      int whole = k == FREE ? term + constant : term;
      form[k] = whole;
    }
    return form;
  }

  /** The least value of a linear form over a box that is not empty. */
  static long least(long[] form, Box box) {
    return extreme(form, box, false);
  }

  static long greatest(long[] form, Box box) {
    return extreme(form, box, true);
  }

  private static long extreme(long[] form, Box box, boolean greatest) {
    long value = form[FREE];
    for (int axis = 0; axis < FREE; axis++) {
      int index = (form[axis] > 0) == greatest ? box.to()[axis] - 1 : box.from()[axis];
      value = Math.addExact(value, Math.multiplyExact(form[axis], index));
    }
    return value;
  }
}
