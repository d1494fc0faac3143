package org.ampi4j.kernel;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import org.ampi4j.kernel.Node.Op;

/**
 * Spells out exp, log, pow, sin and cos in operations that have a vector form. Like {@link Math}'s,
 * they err by less than one unit in the last place. The Vector API has these functions too, but
 * their last bit changes when the JIT compiles them, and a solver must be able to repeat a step.
 */
final class Elementary {
  /** A number with twice the digits of a double: {@code low} is a small correction. */
  private record Wide(Node high, Node low) {}

  /** Adding it rounds to an integer, which then stands in the last bits of the sum. */
  private static final double ROUNDER = 0x1.8p52;

  /** The first part ends in zeros, so that its product with an exponent is exact. */
  private static final double[] LN2 = {0x1.62e42fefa38p-1, 0x1.ef35793c7673p-45};

  private static final double[] TWO_THIRDS = {0x1.5555555555555p-1, 0x1.5555555555555p-55};
  private static final double[] HALF_PI = {
    0x1.921fb54442d18p0, 0x1.1a62633145c07p-54, -0x1.f1976b7ed8fbcp-110
  };

  /** Beyond it, exp is 0 or infinite. */
  private static final double LARGEST_EXPONENT = 750;

  private final Graph graph;

  private Elementary(Graph graph) {
    this.graph = graph;
  }

  /** The statements, which have no loop, with the functions spelt out where they vary in a row. */
  static List<Node> expand(Graph graph, List<Node> statements) {
    Elementary elementary = new Elementary(graph);
    Map<Node, Node> copies = new HashMap<>();
    List<Node> expanded = new ArrayList<>();
    for (Node node : new Schedule(statements).all()) {
      List<Node> inputs = new ArrayList<>(node.inputs);
      inputs.replaceAll(input -> copies.getOrDefault(input, input));
      boolean statement = node.op == Op.RELOAD || statements.contains(node);
      Node copy =
          inputs.equals(node.inputs)
              ? node
              : statement
                  ? graph.unique(null, node.op, node.type, node.detail(), inputs)
                  : graph.rebuild(node, inputs);
      copies.put(node, copy.op == Op.APPLY && copy.varying ? elementary.spell(copy) : copy);
      if (statement) {
        expanded.add(copy);
      }
    }
    return expanded;
  }

  private Node spell(Node call) {
    Node x = call.input(0);
    return switch (call.primitive().name()) {
      case "exp" -> exp(new Wide(x, graph.zero));
      case "log" -> log(x);
      case "pow" -> pow(x, call.input(1));
      case "powerBelow" -> pow(x, sub(call.input(1), graph.one));
      case "sin" -> graph.select(f("deq", x, graph.zero), x, circular(x, true));
      case "cos" -> circular(x, false);
      default -> call;
    };
  }

  /** As 2^k exp(r), with r within half of ln 2. */
  private Node exp(Wide x) {
    Node limit = number(LARGEST_EXPONENT);
    Node floor = number(-LARGEST_EXPONENT);
    Node tame =
        graph.select(less(limit, x.high), limit, graph.select(less(x.high, floor), floor, x.high));
    Node k = round(tame, 1 / Math.log(2));
    Node r = fma(k, number(-LN2[0]), tame);
    Node rLow = fma(k, number(-LN2[1]), graph.select(f("deq", tame, x.high), x.low, graph.zero));
    Node whole = add(r, rLow);
    Node rest = fma(mul(whole, whole), series(whole, 12, n -> 1 / factorial(n + 2)), rLow);
    Wide linear = sum(graph.one, r);
    // In two factors, since 2^k itself may be out of range.
    Node half = round(k, 0.5);
    return mul(mul(add(linear.high, add(linear.low, rest)), twoTo(half)), twoTo(sub(k, half)));
  }

  private Node twoTo(Node exponent) {
    return f("twoTo", add(exponent, number(ROUNDER + Double.MAX_EXPONENT)));
  }

  private Node log(Node x) {
    return graph.select(less(x, graph.zero), number(Double.NaN), logOfSize(x).high);
  }

  /** With |x| = 2^e m and s = (m - 1) / (m + 1), it is e ln 2 + 2 (s + s^3 / 3 + s^5 / 5 ...). */
  private Wide logOfSize(Node x) {
    Node size = f("abs", x);
    Node tiny = less(size, number(Double.MIN_NORMAL));
    Node normal = graph.select(tiny, mul(size, number(0x1p64)), size);
    Node m = f("significand", normal);
    Node large = less(number(Math.sqrt(2)), m);
    m = graph.select(large, mul(m, number(0.5)), m);
    Node e = sub(f("exponent", normal), number(0x1p52 + Double.MAX_EXPONENT));
    e = graph.addIf(graph.addIf(e, graph.one, large), number(-64), tiny);

    Node above = sub(m, graph.one);
    Wide below = sum(graph.one, m);
    Node inverse = f("ddiv", graph.one, below.high);
    Node quotient = mul(above, inverse);
    Node remainder = fma(minus(quotient), below.low, fma(minus(quotient), below.high, above));
    Wide s = new Wide(quotient, mul(remainder, inverse));
    Wide square = product(s, s);
    Node tail = mul(square.high, series(square.high, 11, n -> 2.0 / (2 * n + 5)));
    Wide factor = sum(number(TWO_THIRDS[0]), tail);
    factor = new Wide(factor.high, add(factor.low, number(TWO_THIRDS[1])));
    Wide cubic = product(product(square, s), factor);

    Wide first = sum(mul(e, number(LN2[0])), add(quotient, quotient));
    Wide second = sum(first.high, cubic.high);
    Node low = fma(e, number(LN2[1]), fma(s.low, number(2), cubic.low));
    Wide log = sum(second.high, add(add(first.low, second.low), low));
    Node finite = graph.select(less(size, number(Double.POSITIVE_INFINITY)), log.high, size);
    return new Wide(
        graph.select(f("deq", x, graph.zero), number(Double.NEGATIVE_INFINITY), finite), log.low);
  }

  /** As exp(y log |x|), with the special cases of {@link Math#pow}. */
  private Node pow(Node x, Node y) {
    Logic logic = graph.logic;
    Wide log = logOfSize(x);
    Node exponent = mul(y, log.high);
    Node size = exp(new Wide(exponent, fma(y, log.low, fma(y, log.high, minus(exponent)))));
    Node whole = isInteger(f("abs", y));
    Node odd = logic.and(whole, logic.not(isInteger(mul(f("abs", y), number(0.5)))));
    Node signed = less(f("significand", x), graph.zero);
    Node negative = logic.and(less(x, graph.zero), less(number(Double.NEGATIVE_INFINITY), x));
    Node power = graph.select(logic.and(signed, odd), minus(size), size);
    power = graph.select(logic.and(negative, logic.not(whole)), number(Double.NaN), power);
    return graph.select(f("deq", y, graph.zero), graph.one, power);
  }

  private Node isInteger(Node size) {
    Node integers = number(0x1p52);
    return graph.logic.or(
        f("dle", integers, size), f("deq", sub(add(size, integers), integers), size));
  }

  /** From the sine and cosine of r = x - k pi / 2. Angles too large for that go to {@link Math}. */
  private Node circular(Node x, boolean sine) {
    Node k = round(x, 2 / Math.PI);
    Node second = mul(k, number(-HALF_PI[1]));
    Wide r = sum(fma(k, number(-HALF_PI[0]), x), second);
    Node low = add(r.low, fma(k, number(-HALF_PI[1]), minus(second)));
    low = fma(k, number(-HALF_PI[2]), low);
    Node z = mul(r.high, r.high);
    Wide parabola = sum(graph.one, mul(z, number(-0.5)));
    Node odd = series(z, 8, n -> (n % 2 == 0 ? -1 : 1) / factorial(2 * n + 3));
    Node even = series(z, 8, n -> (n % 2 == 0 ? 1 : -1) / factorial(2 * n + 4));
    Node sin = add(r.high, fma(mul(r.high, z), odd, mul(low, parabola.high)));
    Node cos = add(parabola.high, fma(mul(z, z), even, fma(minus(r.high), low, parabola.low)));

    // The quadrant, from -2 to 2.
    Node q = fma(round(k, 0.25), number(-4), k);
    Node sign = sub(graph.one, f("abs", q));
    Node near =
        graph.select(
            f("deq", sign, graph.zero),
            mul(q, sine ? cos : minus(sin)),
            mul(sign, sine ? sin : cos));
    Node far = f(sine ? "farSin" : "farCos", x);
    return graph.select(less(f("abs", x), number(Primitives.FAR)), near, far);
  }

  /** A polynomial, as two chains for its even and odd powers that a processor runs side by side. */
  private Node series(Node x, int terms, IntToDoubleFunction coefficient) {
    Node[] chains = new Node[2];
    for (int n = terms - 1; n >= 0; n--) {
      Node term = number(coefficient.applyAsDouble(n));
      chains[n % 2] = n >= terms - 2 ? term : fma(chains[n % 2], mul(x, x), term);
    }
    return fma(chains[1], x, chains[0]);
  }

  private static double factorial(int n) {
    return n <= 1 ? 1 : n * factorial(n - 1);
  }

  /** The exact sum, given that a is a multiple of the last place of b. */
  private Wide sum(Node a, Node b) {
    Node high = add(a, b);
    return new Wide(high, add(sub(a, high), b));
  }

  private Wide product(Wide a, Wide b) {
    Node high = mul(a.high, b.high);
    return new Wide(high, fma(a.high, b.low, fma(a.low, b.high, fma(a.high, b.high, minus(high)))));
  }

  /** The integer nearest to a product. */
  private Node round(Node x, double factor) {
    return sub(fma(x, number(factor), number(ROUNDER)), number(ROUNDER));
  }

  private Node add(Node a, Node b) {
    return f("dadd", a, b);
  }

  private Node sub(Node a, Node b) {
    return f("dsub", a, b);
  }

  private Node mul(Node a, Node b) {
    return f("dmul", a, b);
  }

  private Node fma(Node a, Node b, Node c) {
    return f("fma", a, b, c);
  }

  private Node minus(Node a) {
    return f("dneg", a);
  }

  private Node less(Node a, Node b) {
    return f("dlt", a, b);
  }

  private Node number(double value) {
    return graph.constant(value);
  }

  private Node f(String name, Node... arguments) {
    return graph.apply(name, arguments);
  }
}
