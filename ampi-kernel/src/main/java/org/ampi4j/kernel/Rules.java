package org.ampi4j.kernel;

import java.util.List;
import java.util.Set;

/**
 * The derivative of each primitive on doubles. A rule multiplies a derivative by one partial, which
 * serves tangents and adjoints alike, and is made of primitives that have rules themselves.
 */
final class Rules {
  /** Step functions: their slope is 0 wherever it exists. */
  private static final Set<String> FLAT = Set.of("floor", "ceil", "rint", "signum");

  /** The other functions of {@link Math} that have a rule. */
  private static final Set<String> SLOPED =
      Set.of(
          "abs",
          "min",
          "max",
          "copySign",
          "fma",
          "sqrt",
          "cbrt",
          "hypot",
          "pow",
          "exp",
          "expm1",
          "log",
          "log10",
          "log1p",
          "sin",
          "cos",
          "tan",
          "asin",
          "acos",
          "atan",
          "atan2",
          "sinh",
          "cosh",
          "tanh",
          "toRadians",
          "toDegrees",
          "IEEEremainder");

  private final Graph graph;

  Rules(Graph graph) {
    this.graph = graph;
  }

  static boolean covers(String function) {
    return FLAT.contains(function) || SLOPED.contains(function);
  }

  /** Whether {@code result} has a slope along one of its arguments. */
  static boolean slopes(Node result, int argument) {
    String name = result.primitive().name();
    return !FLAT.contains(name)
        && !(name.equals("copySign") && argument == 1)
        && !(name.equals("powerBelow") && argument == 2);
  }

  /** {@code d} times the partial of {@code y = primitive(arguments)} by one argument. */
  Node chain(Node d, Primitive primitive, List<Node> arguments, Node y, int argument) {
    Node a = arguments.getFirst();
    Node b = arguments.get(Math.min(1, arguments.size() - 1));
    boolean first = argument == 0;
    Node one = graph.one;
    return switch (primitive.name()) {
      case "dadd", "d2f" -> d;
      case "dsub" -> first ? d : minus(d);
      case "dneg" -> minus(d);
      case "dmul", "scale" -> scale(d, first ? b : a);
      case "fma" -> argument == 2 ? d : scale(d, first ? b : a);
      case "ddiv" -> first ? scale(d, inverse(b)) : minus(scale(d, times(y, inverse(b))));
      case "drem", "IEEEremainder" ->
          first ? d : minus(scale(d, f("rint", f("ddiv", f("dsub", a, y), b))));
      case "abs" -> graph.select(f("dlt", a, graph.zero), minus(d), d);
      case "min" -> either(f("dlt", b, a), first, d);
      case "max" -> either(f("dlt", a, b), first, d);
      case "copySign" ->
          graph.select(
              f("deq", a, graph.zero),
              graph.select(f("dlt", b, graph.zero), minus(d), d),
              graph.select(f("deq", y, minus(a)), minus(d), d));
      case "toRadians", "toDegrees" -> times(d, f(primitive.name(), one));
      case "sqrt" -> scale(d, f("ddiv", number(0.5), y));
      case "cbrt" -> scale(d, f("ddiv", number(1.0 / 3), times(y, y)));
      case "hypot" ->
          scale(d, graph.select(f("deq", y, graph.zero), graph.zero, f("ddiv", first ? a : b, y)));
      case "pow" -> scale(d, first ? scale(b, f("powerBelow", a, b, y)) : scale(y, f("log", a)));
      case "powerBelow" ->
          chain(d, Primitive.named("pow"), List.of(a, f("dsub", b, one)), y, argument);
      case "exp" -> scale(d, y);
      case "expm1" -> scale(d, f("exp", a));
      case "log" -> scale(d, inverse(a));
      case "log10" -> scale(d, f("ddiv", number(1 / Math.log(10)), a));
      case "log1p" -> scale(d, inverse(f("dadd", one, a)));
      case "sin" -> scale(d, f("cos", a));
      case "cos" -> minus(scale(d, f("sin", a)));
      case "tan" -> scale(d, f("dadd", one, times(y, y)));
      case "asin" -> scale(d, arcsineSlope(a));
      case "acos" -> minus(scale(d, arcsineSlope(a)));
      case "atan" -> scale(d, inverse(f("dadd", one, times(a, a))));
      case "atan2" ->
          scale(d, f("ddiv", first ? b : minus(a), f("dadd", times(a, a), times(b, b))));
      case "sinh" -> scale(d, f("cosh", a));
      case "cosh" -> scale(d, f("sinh", a));
      case "tanh" -> scale(d, f("dsub", one, times(y, y)));
      default -> throw new AssertionError("no rule for " + primitive.name());
    };
  }

  private Node either(Node secondWins, boolean first, Node d) {
    return graph.select(secondWins, first ? graph.zero : d, first ? d : graph.zero);
  }

  private Node arcsineSlope(Node a) {
    return inverse(f("sqrt", times(f("dsub", graph.one, a), f("dadd", graph.one, a))));
  }

  /** The product, which is 0 where {@code d} is. */
  Node scale(Node d, Node partial) {
    if (d.applies("dneg")) {
      return minus(scale(d.input(0), partial));
    }
    boolean safe =
        (partial.op == Node.Op.CONSTANT && Double.isFinite(partial.detail(Double.class)))
            || (d.op == Node.Op.CONSTANT && d.detail(Double.class) != 0);
    return f(safe ? "dmul" : "scale", d, partial);
  }

  private Node inverse(Node a) {
    return f("ddiv", graph.one, a);
  }

  private Node times(Node a, Node b) {
    return f("dmul", a, b);
  }

  private Node minus(Node a) {
    return f("dneg", a);
  }

  private Node number(double value) {
    return graph.constant(value);
  }

  private Node f(String name, Node... arguments) {
    return graph.apply(name, arguments);
  }
}
