package org.ampi4j.kernel;

import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.ampi4j.kernel.Node.Op;

/** Traces Java's operators, conversions and comparisons, and the functions of {@link Math}. */
final class Arithmetic {
  private static final Set<String> DIVISIONS = Set.of("floorDiv", "floorMod", "ceilDiv", "ceilMod");
  private static final Set<String> INTEGRAL = Set.of("abs", "min", "max", "round");

  private final Tracer tracer;
  private final Graph graph;
  private final Uniforms uniforms;

  Arithmetic(Tracer tracer) {
    this.tracer = tracer;
    this.graph = tracer.graph;
    this.uniforms = tracer.uniforms;
  }

  Node operate(Opcode opcode, State state) {
    String name = opcode.name().toLowerCase(Locale.ROOT);
    Node b = state.pop();
    return switch (opcode) {
      case DNEG, FNEG -> uniforms.apply("dneg", b);
      case INEG -> uniforms.apply("isub", graph.constant(0), b);
      case LNEG -> uniforms.apply("lsub", graph.constant(0L), b);
      case DCMPG, DCMPL, FCMPG, FCMPL, LCMP ->
          graph.value(Op.ORDER, TypeKind.INT, name.endsWith("g"), List.of(state.pop(), b));
      case IDIV, IREM, LDIV, LREM -> uniforms.apply(name, state.pop(), divisor(b, state));
      case FADD, FSUB, FMUL, FDIV, FREM ->
          uniforms.apply("d2f", uniforms.apply("d" + name.substring(1), state.pop(), b));
      default -> uniforms.apply(name, state.pop(), b);
    };
  }

  /** Throws where Java would, and keeps zero from the division where the arm is not taken. */
  private Node divisor(Node divisor, State state) {
    Node zero = equal(divisor, graph.initial(divisor.type));
    tracer.fail(
        graph.logic.and(state.taken, zero),
        ArithmeticException.class,
        "divides an integer by zero");
    return graph.select(zero, convert(graph.constant(1), divisor.type), divisor);
  }

  Node convert(Node value, TypeKind to) {
    return switch (to) {
      case BYTE, SHORT -> {
        Node shift = graph.constant(to == TypeKind.BYTE ? 24 : 16);
        yield uniforms.apply("ishr", uniforms.apply("ishl", value, shift), shift);
      }
      case CHAR -> uniforms.apply("iand", value, graph.constant(0xffff));
      case FLOAT -> uniforms.apply("d2f", convert(value, TypeKind.DOUBLE));
      default -> {
        if (value.type == to.asLoadable()) {
          yield value;
        } else if (value.type == TypeKind.REFERENCE || to == TypeKind.REFERENCE) {
          throw new Refusal("boxing", "Use functions of primitive types.");
        }
        yield uniforms.apply(letter(value.type) + "2" + letter(to), value);
      }
    };
  }

  private static String letter(TypeKind type) {
    return type == TypeKind.DOUBLE ? "d" : type == TypeKind.LONG ? "l" : "i";
  }

  /** Pops the operands of a conditional branch, and says when it jumps. */
  Node condition(Opcode opcode, State state) {
    Node top = state.pop();
    String relation = opcode.name().substring(opcode.name().length() - 2);
    return switch (opcode) {
      case IFNULL -> same(top, graph.initial(TypeKind.REFERENCE));
      case IFNONNULL -> graph.logic.not(same(top, graph.initial(TypeKind.REFERENCE)));
      case IF_ACMPEQ -> same(state.pop(), top);
      case IF_ACMPNE -> graph.logic.not(same(state.pop(), top));
      case IFEQ, IFNE, IFLT, IFLE, IFGT, IFGE ->
          top.op == Op.ORDER
              ? compare(relation, top.input(0), top.input(1), top.detail(Boolean.class))
              : compare(relation, top, graph.constant(0), false);
      default -> compare(relation, state.pop(), top, false);
    };
  }

  private Node compare(String relation, Node a, Node b, boolean nanIsGreater) {
    return switch (relation) {
      case "EQ" -> equal(a, b);
      case "NE" -> graph.logic.not(equal(a, b));
      case "LT" -> less(a, b, !nanIsGreater);
      case "GT" -> less(b, a, nanIsGreater);
      case "GE" -> graph.logic.not(less(a, b, !nanIsGreater));
      default -> graph.logic.not(less(b, a, nanIsGreater));
    };
  }

  Node less(Node a, Node b, boolean orUnordered) {
    return a.type == TypeKind.DOUBLE && orUnordered
        ? graph.logic.not(uniforms.apply("dle", b, a))
        : test("lt", a, b);
  }

  Node equal(Node a, Node b) {
    return test("eq", a, b);
  }

  /**
   * A trace is specialised on uniform integers, which are flags and sizes, but not on uniform
   * doubles, which change from call to call.
   */
  private Node test(String relation, Node a, Node b) {
    Node test = uniforms.apply(letter(a.type) + relation, a, b);
    return a.type != TypeKind.DOUBLE && Uniforms.allUniform(List.of(a, b))
        ? graph.constant(Objects.requireNonNull(uniforms.assume(test)))
        : test;
  }

  @SuppressWarnings("ReferenceEquality") // This is the == of the body.
  Node same(Node a, Node b) {
    if (a.op == Op.SELECT) {
      return graph.select(a.input(0), same(a.input(1), b), same(a.input(2), b));
    } else if (b.op == Op.SELECT) {
      return same(b, a);
    } else if (a.op == Op.APPLY || b.op == Op.APPLY) {
      throw Heap.chosenByIndex();
    } else if (a.isUniform() && b.isUniform()) {
      return graph.constant(uniforms.holds("same", List.of(a, b), both -> both[0] == both[1]));
    }
    return graph.constant(a.is(b));
  }

  Node math(Method method, List<Node> arguments, State state) {
    String name = method.getName();
    Class<?> result = method.getReturnType();
    Class<?>[] types = method.getParameterTypes();
    boolean floating = result == double.class || result == float.class;
    if (name.equals("clamp") && types[1] == result) {
      return clamp(arguments, floating, state);
    } else if (floating && Rules.covers(name) && !(result == float.class && name.equals("fma"))) {
      // The functions that floats have too give exact results.
      return uniforms.apply(Primitive.named(name), arguments);
    } else if (!floating && DIVISIONS.contains(name)) {
      List<Node> safe = new ArrayList<>(arguments);
      safe.set(1, divisor(arguments.get(1), state));
      return uniforms.apply(Primitive.of(method), safe);
    } else if (!floating && INTEGRAL.contains(name) && types[0] != float.class) {
      return uniforms.apply(Primitive.of(method), arguments);
    }
    throw new Refusal("a call of Math." + name, "Call it before the kernel.");
  }

  private Node clamp(List<Node> arguments, boolean floating, State state) {
    Node low = arguments.get(1);
    Node high = arguments.get(2);
    tracer.fail(
        graph.logic.and(state.taken, less(high, low, true)),
        IllegalArgumentException.class,
        "calls Math.clamp with bounds that are not in order");
    Node value = arguments.get(0);
    if (floating) {
      return uniforms.apply("min", uniforms.apply("max", value, low), high);
    }
    Node below = less(value, convert(low, value.type), false);
    Node above = less(convert(high, value.type), value, false);
    return graph.select(below, low, graph.select(above, high, convert(value, low.type)));
  }

  /** Double.isNaN, isFinite or isInfinite, as 1 or 0. */
  Node classify(String name, Node value) {
    Node size = uniforms.apply("abs", value);
    Node infinity = graph.constant(Double.POSITIVE_INFINITY);
    Node test =
        switch (name) {
          case "isNaN" -> graph.logic.not(equal(value, value));
          case "isFinite" -> less(size, infinity, false);
          default -> equal(size, infinity);
        };
    return graph.select(test, graph.constant(1), graph.constant(0));
  }
}
