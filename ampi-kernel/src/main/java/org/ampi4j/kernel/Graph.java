package org.ampi4j.kernel;

import java.lang.classfile.TypeKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.ampi4j.kernel.Node.Op;
import org.jspecify.annotations.Nullable;

/**
 * Makes the nodes of one traced body and of all its variants. Equal values are one node, and every
 * simplification keeps the bits that Java would compute.
 */
final class Graph {
  private final Map<List<@Nullable Object>, Node> values = new HashMap<>();
  private int size;

  final Node always = constant(true);
  final Node never = constant(false);
  final Node zero = constant(0.0);
  final Node one = constant(1.0);
  final Logic logic = new Logic(this);

  int size() {
    return size;
  }

  Node constant(Object value) {
    TypeKind type =
        switch (value) {
          case Integer _ -> TypeKind.INT;
          case Long _ -> TypeKind.LONG;
          case Double _ -> TypeKind.DOUBLE;
          case Boolean _ -> TypeKind.BOOLEAN;
          default -> TypeKind.REFERENCE;
        };
    return value(Op.CONSTANT, type, value, List.of());
  }

  /** The value that a field or array element of this type starts with. */
  Node initial(TypeKind type) {
    return switch (type) {
      case DOUBLE, FLOAT -> zero;
      case LONG -> constant(0L);
      case REFERENCE -> value(Op.CONSTANT, type, null, List.of());
      default -> constant(0);
    };
  }

  Node index(int axis) {
    return value(Op.INDEX, TypeKind.INT, axis, List.of());
  }

  Node load(Slot slot, List<Node> indices) {
    return value(Op.LOAD, TypeKind.DOUBLE, slot, indices);
  }

  Node clip(Node adjoint, int shift) {
    return value(Op.CLIP, TypeKind.DOUBLE, shift, List.of(adjoint));
  }

  Node value(Op op, TypeKind type, @Nullable Object detail, List<Node> inputs) {
    List<Node> copy = List.copyOf(inputs);
    List<@Nullable Object> key = Arrays.asList(op, detail, copy);
    Node known = values.get(key);
    if (known != null) {
      return known;
    }
    Loop scope = null;
    boolean varying =
        op == Op.CLIP || (op == Op.INDEX && Integer.valueOf(Node.INNER).equals(detail));
    for (Node input : copy) {
      varying |= input.varying;
      if (scope == null || (input.scope != null && input.scope.depth > scope.depth)) {
        scope = input.scope;
      }
    }
    Node node = new Node(size++, op, type, detail, copy, scope, varying);
    values.put(key, node);
    return node;
  }

  /** A node that is equal to no other, and stays in its scope. */
  Node unique(
      @Nullable Loop scope, Op op, TypeKind type, @Nullable Object detail, List<Node> inputs) {
    return new Node(size++, op, type, detail, List.copyOf(inputs), scope, true);
  }

  Node statement(@Nullable Loop scope, Op op, @Nullable Object detail, List<Node> inputs) {
    return unique(scope, op, TypeKind.VOID, detail, inputs);
  }

  Node store(@Nullable Loop scope, Op op, Slot slot, Node taken, Node value, List<Node> indices) {
    List<Node> inputs = new ArrayList<>(List.of(taken, value));
    inputs.addAll(indices);
    return statement(scope, op, slot, inputs);
  }

  Node carried(Loop loop, Node initial) {
    Node carried = unique(loop, Op.CARRIED, initial.type, null, List.of());
    loop.initial.put(carried, initial);
    return carried;
  }

  Node last(Node loopStatement, Node carried) {
    return value(Op.FINAL, carried.type, carried, List.of(loopStatement));
  }

  Node select(Node condition, Node ifTrue, Node ifFalse) {
    if (condition.is(always) || ifTrue.is(ifFalse)) {
      return ifTrue;
    } else if (condition.is(never)) {
      return ifFalse;
    } else if (ifTrue.type == TypeKind.BOOLEAN) {
      return logic.choose(condition, ifTrue, ifFalse);
    } else if (condition.op == Op.DECIDE
        && condition.input(1).is(never)
        && condition.input(2).is(always)) {
      return select(condition.input(0), ifFalse, ifTrue);
    }
    return value(Op.SELECT, ifTrue.type, null, List.of(condition, ifTrue, ifFalse));
  }

  /** {@code sum + term} where a condition holds, and {@code sum} elsewhere. */
  Node addIf(Node sum, Node term, Node condition) {
    if (sum.isConstant(-0.0)) {
      return select(condition, term, sum);
    } else if (condition.op == Op.CONSTANT) {
      return condition.is(always) ? apply("dadd", sum, term) : sum;
    }
    return term.applies("dneg")
        ? apply("subtractIf", sum, term.input(0), condition)
        : apply("addIf", sum, term, condition);
  }

  /** The same value as {@code node}, of other inputs. */
  Node rebuild(Node node, List<Node> inputs) {
    return switch (node.op) {
      case APPLY -> apply(node.primitive(), inputs);
      case DECIDE, SELECT -> select(inputs.get(0), inputs.get(1), inputs.get(2));
      default -> value(node.op, node.type, node.detail(), inputs);
    };
  }

  Node apply(String name, Node... inputs) {
    return apply(Primitive.named(name), List.of(inputs));
  }

  Node apply(Primitive primitive, List<Node> inputs) {
    @Nullable Object[] arguments = new Object[inputs.size()];
    boolean constant = primitive.type() != TypeKind.REFERENCE;
    for (int k = 0; k < arguments.length; k++) {
      constant &= inputs.get(k).op == Op.CONSTANT;
      arguments[k] = inputs.get(k).detail();
    }
    if (constant) {
      return value(Op.CONSTANT, primitive.type(), primitive.evaluate(arguments), List.of());
    }
    Node simpler = simplify(primitive.name(), inputs.getFirst(), inputs.getLast());
    return simpler != null ? simpler : value(Op.APPLY, primitive.type(), primitive, inputs);
  }

  private @Nullable Node simplify(String name, Node a, Node b) {
    return switch (name) {
      case "dneg" -> a.applies("dneg") ? a.input(0) : null;
      case "dadd" ->
          b.applies("dneg")
              ? apply("dsub", a, b.input(0))
              : a.applies("dneg") ? apply("dsub", b, a.input(0)) : ordered(name, a, b);
      case "dsub" -> b.applies("dneg") ? apply("dadd", a, b.input(0)) : null;
      case "dmul" -> simplifyProduct(a, b);
      case "pow" -> b.isConstant(2.0) ? apply("dmul", a, a) : b.is(one) ? a : null;
      case "isub" -> b.op == Op.CONSTANT ? apply("iadd", a, constant(-b.number())) : null;
      case "iadd" -> simplifySum(a, b);
      case "imul" -> a.isConstant(1) ? b : b.isConstant(1) ? a : ordered(name, a, b);
      case "ilt", "ieq" -> simplifyComparison(name, a, b);
      default -> null;
    };
  }

  private @Nullable Node ordered(String name, Node a, Node b) {
    return a.id > b.id ? apply(name, b, a) : null;
  }

  /** Signs move outwards, where a sum absorbs them. */
  private @Nullable Node simplifyProduct(Node a, Node b) {
    if (a.is(one) || b.is(one)) {
      return a.is(one) ? b : a;
    } else if (a.applies("dneg")) {
      return apply("dneg", apply("dmul", a.input(0), b));
    } else if (b.applies("dneg")) {
      return apply("dneg", apply("dmul", a, b.input(0)));
    }
    return ordered("dmul", a, b);
  }

  /** Constants move outwards and merge, so that equal indices are one node. */
  private @Nullable Node simplifySum(Node a, Node b) {
    if (a.op == Op.CONSTANT) {
      return apply("iadd", b, a);
    } else if (b.op == Op.CONSTANT) {
      return b.number() == 0
          ? a
          : hasOffset(a) ? apply("iadd", a.input(0), apply("iadd", a.input(1), b)) : null;
    } else if (hasOffset(a)) {
      return apply("iadd", apply("iadd", a.input(0), b), a.input(1));
    }
    return hasOffset(b) ? apply("iadd", b, a) : ordered("iadd", a, b);
  }

  private static boolean hasOffset(Node sum) {
    return sum.applies("iadd") && sum.input(1).op == Op.CONSTANT;
  }

  private @Nullable Node simplifyComparison(String name, Node a, Node b) {
    if (a.op == Op.SELECT
        && a.input(1).op == Op.CONSTANT
        && a.input(2).op == Op.CONSTANT
        && b.op == Op.CONSTANT) {
      // Bytecode holds a boolean as 1 or 0.
      return select(a.input(0), apply(name, a.input(1), b), apply(name, a.input(2), b));
    } else if (a.isShiftedIndex() && b.isShiftedIndex() && unshifted(a).is(unshifted(b))) {
      // This lets a loop from i - 1 to i + 1 unroll.
      return apply(name, shift(a), shift(b));
    }
    return null;
  }

  private static Node unshifted(Node index) {
    return index.op == Op.INDEX ? index : index.input(0);
  }

  private Node shift(Node index) {
    return index.op == Op.INDEX ? constant(0) : index.input(1);
  }
}
