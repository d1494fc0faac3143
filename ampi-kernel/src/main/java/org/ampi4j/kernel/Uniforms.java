package org.ampi4j.kernel;

import java.lang.classfile.TypeKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.ampi4j.kernel.Node.Op;
import org.jspecify.annotations.Nullable;

/**
 * The values that are the same for all iterations: captures, fields, statics, and arithmetic on
 * them. They are computed anew for each call, starting from the body. Some are guards: the trace
 * holds only for calls in which they come out as they did while tracing.
 */
final class Uniforms {
  /** Computes one value from earlier ones. */
  interface Recipe {
    @Nullable Object of(@Nullable Object[] arguments);
  }

  private static final class Step {
    final Recipe recipe;
    final Node[] inputs;
    boolean guard;
    @Nullable Object expected;

    Step(Recipe recipe, Node[] inputs) {
      this.recipe = recipe;
      this.inputs = inputs;
    }
  }

  private static final int ROOTS = 2;

  private final Graph graph;
  private final List<Step> steps = new ArrayList<>();
  private final Map<List<Object>, Node> known = new HashMap<>();

  /** The values of the call that is being traced. */
  private final List<@Nullable Object> samples = new ArrayList<>();

  final Node body;

  /** The cell that the terms of a sum are added to. */
  final Node total;

  Uniforms(Graph graph, Object body, @Nullable Object total) {
    this.graph = graph;
    this.body = parameter(TypeKind.REFERENCE, body);
    this.total = parameter(TypeKind.REFERENCE, total);
  }

  private Node parameter(TypeKind type, @Nullable Object sample) {
    samples.add(sample);
    return graph.value(Op.PARAMETER, type, samples.size() - 1, List.of());
  }

  /** A value of uniform inputs. Equal keys stand for equal recipes. */
  Node derive(Object key, TypeKind type, List<Node> inputs, Recipe recipe) {
    List<Object> identity = List.of(key, List.copyOf(inputs));
    Node node = known.get(identity);
    if (node == null) {
      @Nullable Object[] arguments = new Object[inputs.size()];
      for (int k = 0; k < arguments.length; k++) {
        arguments[k] = sample(inputs.get(k));
      }
      node = parameter(type, recipe.of(arguments));
      steps.add(new Step(recipe, inputs.toArray(new Node[0])));
      known.put(identity, node);
    }
    return node;
  }

  /** A primitive, computed once for each call if its inputs are uniform. */
  Node apply(Primitive primitive, List<Node> inputs) {
    Node node = graph.apply(primitive, inputs);
    return node.op == Op.APPLY && allUniform(node.inputs)
        ? derive(node.primitive(), node.type, node.inputs, node.primitive()::evaluate)
        : node;
  }

  Node apply(String name, Node... inputs) {
    return apply(Primitive.named(name), List.of(inputs));
  }

  static boolean allUniform(List<Node> nodes) {
    for (Node node : nodes) {
      if (!node.isUniform()) {
        return false;
      }
    }
    return true;
  }

  @Nullable Object sample(Node uniform) {
    return uniform.op == Op.CONSTANT ? uniform.detail() : samples.get(uniform.number());
  }

  /** The present value of a uniform node, which the trace may rely on from now on. */
  @Nullable Object assume(Node uniform) {
    if (uniform.op == Op.PARAMETER) {
      Step step = steps.get(uniform.number() - ROOTS);
      step.guard = true;
      step.expected = sample(uniform);
    }
    return sample(uniform);
  }

  boolean holds(String key, List<Node> inputs, Recipe test) {
    return Objects.equals(assume(derive(key, TypeKind.BOOLEAN, inputs, test)), true);
  }

  /** The class of a uniform object, which the trace may rely on; null for null. */
  @Nullable Class<?> classOf(Node object) {
    Recipe recipe = a -> Optional.ofNullable(a[0]).map(Object::getClass).orElse(null);
    return (Class<?>) assume(derive("class", TypeKind.REFERENCE, List.of(object), recipe));
  }

  /** Ends tracing, so that the cached trace keeps no array of the first call alive. */
  void forgetSamples() {
    samples.clear();
    known.clear();
  }

  /** The values for one call, by parameter, or null if a guard fails. */
  @Nullable Object @Nullable [] evaluate(Object body, @Nullable Object total) {
    @Nullable Object[] values = new Object[ROOTS + steps.size()];
    values[0] = body;
    values[1] = total;
    for (int s = 0; s < steps.size(); s++) {
      Step step = steps.get(s);
      @Nullable Object[] arguments = new Object[step.inputs.length];
      for (int k = 0; k < arguments.length; k++) {
        arguments[k] = valueOf(step.inputs[k], values);
      }
      Object value = step.recipe.of(arguments);
      if (step.guard && !Objects.equals(value, step.expected)) {
        return null;
      }
      values[ROOTS + s] = value;
    }
    return values;
  }

  static @Nullable Object valueOf(Node uniform, @Nullable Object[] values) {
    return uniform.op == Op.CONSTANT ? uniform.detail() : values[uniform.number()];
  }

  /** The type in which the graph holds a Java type. */
  static TypeKind held(Class<?> type) {
    return type == float.class ? TypeKind.DOUBLE : TypeKind.from(type).asLoadable();
  }

  /** A value of a Java type as the graph holds it. */
  static @Nullable Object hold(Class<?> type, @Nullable Object value) {
    if (!type.isPrimitive()) {
      return value;
    }
    return switch (value) {
      case Boolean truth -> truth ? 1 : 0;
      case Character letter -> (int) letter;
      case Byte small -> small.intValue();
      case Short small -> small.intValue();
      case Float single -> single.doubleValue();
      case null, default -> value;
    };
  }
}
