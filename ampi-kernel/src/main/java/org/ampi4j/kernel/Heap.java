package org.ampi4j.kernel;

import java.lang.classfile.TypeKind;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.ampi4j.kernel.Node.Op;
import org.jspecify.annotations.Nullable;

/**
 * Traces fields and Java arrays. What existed before the kernel is only read. What the body makes
 * lives in its {@link State}, like a group of locals.
 */
final class Heap {
  private static final int LONGEST_FRESH_ARRAY = 256;

  private final Tracer tracer;
  private final Graph graph;
  private final Uniforms uniforms;

  Heap(Tracer tracer) {
    this.tracer = tracer;
    this.graph = tracer.graph;
    this.uniforms = tracer.uniforms;
  }

  static Refusal chosenByIndex() {
    return new Refusal(
        "an object that depends on a loop index",
        "Keep such data in one array with an extra dimension, or in arrays of primitives.");
  }

  /** The class of an object; null, with the path ended, if the object is null. */
  @Nullable Class<?> dereference(Node object, State state) {
    if (object.op == Op.FRESH) {
      return object.detail(Class.class);
    } else if (!object.isUniform()) {
      throw chosenByIndex();
    }
    Class<?> type = uniforms.classOf(object);
    if (type == null) {
      tracer.end(state, NullPointerException.class, "uses a reference that is null");
    }
    return type;
  }

  Node allocate(Class<?> type, State state) {
    Node object = graph.unique(tracer.scope, Op.FRESH, TypeKind.REFERENCE, type, List.of());
    for (Class<?> part = type; part != null; part = part.getSuperclass()) {
      for (Field field : part.getDeclaredFields()) {
        state.heap.put(
            new State.Member(object, field), graph.initial(Uniforms.held(field.getType())));
      }
    }
    return object;
  }

  Node allocateArray(TypeKind element, Node length, State state) {
    int size = length.isUniform() ? constant(length) : -1;
    if (size < 0 || size > LONGEST_FRESH_ARRAY) {
      throw new Refusal(
          "a new array whose length varies or exceeds " + LONGEST_FRESH_ARRAY,
          "Use locals, or an array made before the kernel.");
    }
    Node array =
        graph.unique(
            tracer.scope,
            Op.FRESH,
            TypeKind.REFERENCE,
            Object.class,
            List.of(graph.constant(size)));
    for (int k = 0; k < size; k++) {
      state.heap.put(new State.Member(array, k), graph.initial(element));
    }
    return array;
  }

  private int constant(Node uniform) {
    return (Integer) Objects.requireNonNull(uniforms.assume(uniform));
  }

  Node readStatic(Field field) {
    Members.opened(field);
    if (Modifier.isFinal(field.getModifiers()) && field.getType().isPrimitive()) {
      return graph.constant(
          Objects.requireNonNull(Uniforms.hold(field.getType(), Members.read(field, null))));
    }
    return derive(field, List.of());
  }

  @Nullable Node read(Field field, Node object, State state) {
    if (object.op == Op.SELECT) {
      return tracer.split(object, state, (chosen, path) -> read(field, chosen, path));
    } else if (dereference(object, state) == null) {
      return null;
    }
    return object.op == Op.FRESH
        ? state.heap.get(new State.Member(object, field))
        : derive(Members.opened(field), List.of(object));
  }

  private Node derive(Field field, List<Node> owner) {
    Class<?> type = field.getType();
    return uniforms.derive(
        field,
        Uniforms.held(type),
        owner,
        a -> Uniforms.hold(type, Members.read(field, a.length == 0 ? null : a[0])));
  }

  void write(Field field, Node object, Node value, State state) {
    requireWritable(object, "the field " + field.getName());
    state.heap.put(new State.Member(object, field), value);
  }

  private void requireWritable(Node object, String what) {
    if (object.op != Op.FRESH) {
      throw new Refusal(
          "a store into " + what,
          "A body writes with put and add alone; for a total, use Kernel.sum.");
    } else if (!Objects.equals(object.scope, tracer.scope)) {
      throw new Refusal(
          "a store into " + what + " from inside a long loop", "Use local variables instead.");
    }
  }

  Node length(Node array, State state) {
    if (array.op == Op.FRESH) {
      return array.input(0);
    } else if (array.op == Op.SELECT) {
      Node length = tracer.split(array, state, this::length);
      return length == null ? graph.constant(0) : length;
    } else if (array.isUniform()) {
      dereference(array, state);
    }
    return uniforms.apply("length", array);
  }

  @Nullable Node readElement(TypeKind element, Node array, Node index, State state) {
    if (array.op == Op.SELECT) {
      return tracer.split(
          array, state, (chosen, path) -> readElement(element, chosen, index, path));
    }
    Node length = length(array, state);
    if (array.op == Op.PARAMETER
        && uniforms.sample(array) != null
        && !index.isUniform()
        && (element == TypeKind.INT || element == TypeKind.DOUBLE)) {
      // Taken from the array in the loop, so that the JIT merges this check with its own.
      length = graph.apply(element == TypeKind.INT ? "ilength" : "dlength", array);
    }
    check(index, length, state);
    if (array.op != Op.FRESH) {
      String letter =
          element == TypeKind.REFERENCE
              ? "a"
              : element.name().substring(0, 1).toLowerCase(Locale.ROOT);
      return uniforms.apply(letter + "aload", array, index);
    }
    Node value = graph.initial(element);
    for (int k = 0; k < array.input(0).number(); k++) {
      Node held = Objects.requireNonNull(state.heap.get(new State.Member(array, k)));
      value = k == 0 ? held : graph.select(isAt(index, k), held, value);
    }
    return value;
  }

  void writeElement(Node array, Node index, Node value, State state) {
    requireWritable(array, "an element of a Java array");
    check(index, array.input(0), state);
    for (int k = 0; k < array.input(0).number(); k++) {
      Node here = isAt(index, k);
      state.heap.merge(
          new State.Member(array, k), value, (old, _) -> graph.select(here, value, old));
    }
  }

  private Node isAt(Node index, int position) {
    return tracer.arithmetic.equal(index, graph.constant(position));
  }

  void check(Node index, Node length, State state) {
    boolean inside =
        Uniforms.allUniform(List.of(index, length))
            && tracer.arithmetic.less(index, graph.constant(0), false).is(graph.never)
            && tracer.arithmetic.less(index, length, false).is(graph.always);
    if (!inside) {
      tracer.emit(Op.CHECK, tracer.site(), List.of(state.taken, index, length));
    }
  }
}
