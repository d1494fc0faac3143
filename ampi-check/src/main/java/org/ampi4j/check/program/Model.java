package org.ampi4j.check.program;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The serial model of a program: what every cell of every rank holds, as an expression in the
 * inputs. It knows no messages and no reverse mode, so it shares no fault with the library.
 */
public final class Model {
  /** An expression, and its value at the program's inputs. */
  public record Term(int node, double value) {}

  private enum Kind {
    INPUT,
    CONSTANT,
    SUM,
    PRODUCT,
    SINE
  }

  private record Node(Kind kind, int left, int right, double value) {}

  /** Every cell's derivatives along a direction u, and along both u and another one. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  record Slopes(double[] first, double[] second) {}

  private final List<Node> nodes = new ArrayList<>();
  private final Term[] cells;
  private boolean nearKink;

  /** The inputs are the first contents of all cells, rank after rank. */
  Model(double[] inputs) {
    cells = new Term[inputs.length];
    Arrays.setAll(cells, i -> term(Kind.INPUT, i, i, inputs[i]));
  }

  private Term term(Kind kind, int left, int right, double value) {
    nodes.add(new Node(kind, left, right, value));
    return new Term(nodes.size() - 1, value);
  }

  public Term get(int rank, int cell) {
    return cells[rank * Program.CELLS + cell];
  }

  public void set(int rank, int cell, Term term) {
    cells[rank * Program.CELLS + cell] = term;
  }

  public List<Term> get(int rank, Cells from) {
    return from.indices().stream().map(cell -> get(rank, cell)).toList();
  }

  /** Overwrites the first of {@code to}, as many as there are terms. */
  public void set(int rank, Cells to, List<Term> terms) {
    for (int k = 0; k < terms.size(); k++) {
      set(rank, to.indices().get(k), terms.get(k));
    }
  }

  public Term constant(double value) {
    return term(Kind.CONSTANT, 0, 0, value);
  }

  public Term sum(Term a, Term b) {
    return term(Kind.SUM, a.node, b.node, a.value + b.value);
  }

  public Term product(Term a, Term b) {
    return term(Kind.PRODUCT, a.node, b.node, a.value * b.value);
  }

  public Term sine(Term a) {
    return term(Kind.SINE, a.node, a.node, Math.sin(a.value));
  }

  /** The greater term or, with the sign -1, the lesser; {@code a} at a tie. */
  public Term extreme(Term a, Term b, int sign) {
    double gap = Math.abs(a.value - b.value);
    nearKink |= gap > 1e-14 && gap < 1e-4;
    return sign * a.value >= sign * b.value ? a : b;
  }

  /** Whether a small step could change the winner of a minimum or maximum. */
  boolean isNearKink() {
    return nearKink;
  }

  double[] values() {
    return Arrays.stream(cells).mapToDouble(Term::value).toArray();
  }

  /** Evaluates all expressions on hyper-dual numbers. */
  Slopes slopes(double[] u, double[] v) {
    double[] du = new double[nodes.size()];
    double[] dv = new double[nodes.size()];
    double[] duv = new double[nodes.size()];
    for (int n = 0; n < du.length; n++) {
      Node node = nodes.get(n);
      int a = node.left;
      int b = node.right;
      double x = nodes.get(a).value;
      double y = nodes.get(b).value;
      switch (node.kind) {
        case CONSTANT -> {}
        case INPUT -> {
          du[n] = u[a];
          dv[n] = v[a];
        }
        case SUM -> {
          du[n] = du[a] + du[b];
          dv[n] = dv[a] + dv[b];
          duv[n] = duv[a] + duv[b];
        }
        case PRODUCT -> {
          du[n] = du[a] * y + x * du[b];
          dv[n] = dv[a] * y + x * dv[b];
          duv[n] = duv[a] * y + du[a] * dv[b] + dv[a] * du[b] + x * duv[b];
        }
        case SINE -> {
          double cos = Math.cos(x);
          du[n] = cos * du[a];
          dv[n] = cos * dv[a];
          duv[n] = cos * duv[a] - node.value * du[a] * dv[a];
        }
      }
    }
    Slopes slopes = new Slopes(new double[cells.length], new double[cells.length]);
    for (int i = 0; i < cells.length; i++) {
      slopes.first[i] = du[cells[i].node];
      slopes.second[i] = duv[cells[i].node];
    }
    return slopes;
  }
}
