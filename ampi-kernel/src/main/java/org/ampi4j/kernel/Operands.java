package org.ampi4j.kernel;

import java.lang.classfile.TypeKind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.ampi4j.kernel.Node.Op;
import org.jspecify.annotations.Nullable;

/** Traces the reads and writes of the kernel's arrays. */
final class Operands {
  private record Place(int array, List<Node> indices) {}

  /** What an iteration has put in a place so far, if {@code taken}. */
  private record Stored(Node taken, Node value) {}

  /** The parameter that holds each array; two names for one object are one array. */
  final List<Node> arrays = new ArrayList<>();

  private final Map<List<Object>, Access> accesses = new LinkedHashMap<>();
  private final Map<Place, Stored> stored = new LinkedHashMap<>();
  private final Tracer tracer;
  private final Graph graph;
  private final Vocabulary vocabulary;

  Operands(Tracer tracer, Vocabulary vocabulary) {
    this.tracer = tracer;
    this.graph = tracer.graph;
    this.vocabulary = vocabulary;
  }

  List<Access> accesses() {
    return List.copyOf(accesses.values());
  }

  /** Reads (array, indices). */
  Node read(List<Node> arguments, State state) {
    Place place = place(arguments, state);
    Stored earlier = stored.get(place);
    Node own = earlier == null ? graph.never : graph.logic.given(earlier.taken, state.taken);
    if (earlier != null && own.is(graph.always)) {
      return earlier.value;
    }
    Access access = touch(Op.LOAD, place, graph.logic.and(state.taken, graph.logic.not(own)));
    access.horizon = accesses.size();
    Node load = graph.load(new Slot(place.array, Plane.VALUE, false), place.indices);
    tracer.emit(Op.PIN, null, List.of(load));
    return earlier == null ? load : graph.select(own, earlier.value, load);
  }

  /** Puts or adds (array, indices, value). */
  void write(Op kind, List<Node> arguments, State state) {
    Place place = place(arguments.subList(0, arguments.size() - 1), state);
    Node value = arguments.getLast();
    touch(kind, place, state.taken);
    List<Node> inputs = new ArrayList<>(List.of(state.taken, value));
    inputs.addAll(place.indices);
    tracer.emit(kind, new Slot(place.array, Plane.VALUE, true), inputs);

    // Any other write may hit a remembered cell. A read of that cell is then a read after a write,
    // which the check of independence finds.
    Stored earlier = stored.remove(place);
    stored.keySet().removeIf(other -> mayCoincide(place, other));
    if (kind == Op.PUT && tracer.scope == null) {
      Node taken = state.taken;
      stored.put(
          place,
          earlier == null
              ? new Stored(taken, value)
              : new Stored(
                  graph.logic.or(taken, earlier.taken), graph.select(taken, value, earlier.value)));
    }
  }

  /** Whether two different places can be one cell; the trace relies on the answer. */
  private boolean mayCoincide(Place a, Place b) {
    if (a.array != b.array) {
      Vocabulary words = vocabulary;
      return tracer.uniforms.holds(
          "shared",
          List.of(arrays.get(a.array), arrays.get(b.array)),
          both ->
              Aliases.share(
                  words, Objects.requireNonNull(both[0]), Objects.requireNonNull(both[1])));
    }
    for (int axis = 0; axis < a.indices.size(); axis++) {
      if (graph.apply("ieq", a.indices.get(axis), b.indices.get(axis)).is(graph.never)) {
        return false;
      }
    }
    return true;
  }

  /** A loop's later trips come after its writes, so its reads cannot take remembered values. */
  void forgetStores() {
    stored.clear();
  }

  private Place place(List<Node> arguments, State state) {
    Node object = arguments.getFirst();
    if (!object.isUniform()) {
      throw Heap.chosenByIndex();
    }
    int array = 0;
    while (array < arrays.size()
        && !arrays.get(array).is(object)
        && tracer.arithmetic.same(arrays.get(array), object).is(graph.never)) {
      array++;
    }
    if (array == arrays.size()) {
      arrays.add(object);
    }
    List<Node> indices = List.copyOf(arguments.subList(1, arguments.size()));
    if (indices.size() == 1) {
      // A local, so that the cached recipe does not keep the tracer alive.
      Vocabulary words = vocabulary;
      Node list =
          tracer.uniforms.derive(
              "list",
              TypeKind.REFERENCE,
              List.of(arrays.get(array)),
              a -> words.indexList(Objects.requireNonNull(a[0])));
      if (tracer.uniforms.classOf(list) != null) {
        Node cell = tracer.heap.readElement(TypeKind.INT, list, indices.getFirst(), state);
        indices = List.of(Objects.requireNonNull(cell));
      }
    }
    return new Place(array, indices);
  }

  private Access touch(Op kind, Place place, Node taken) {
    List<Object> key = List.of(kind, place.array, place.indices);
    Access access = accesses.get(key);
    if (access == null) {
      access =
          new Access(
              accesses.size(), place.array, kind, place.indices, affine(place), tracer.site());
      accesses.put(key, access);
    }
    boolean repeated = access.certain;
    access.certain |= taken.is(graph.always) && tracer.scope == null;
    access.inLoop |= tracer.scope != null;
    // The check of independence must see each read that follows a write.
    if (!repeated || accesses.values().stream().anyMatch(Access::writes)) {
      List<Node> inputs = new ArrayList<>(List.of(taken));
      inputs.addAll(place.indices);
      tracer.emit(Op.TOUCH, access, inputs);
    }
    return access;
  }

  private @Nullable List<Affine> affine(Place place) {
    List<Affine> forms = new ArrayList<>();
    for (Node index : place.indices) {
      Affine form = Affine.of(index, graph, tracer.uniforms);
      if (form == null) {
        return null;
      }
      forms.add(form);
    }
    return forms;
  }
}
