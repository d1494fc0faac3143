package org.ampi4j.kernel;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.ampi4j.kernel.Node.Op;
import org.jspecify.annotations.Nullable;

/**
 * One iteration of a body, and the loops that have been derived from it. Threads share a trace; the
 * graph grows only under its lock.
 */
final class Trace {
  private record Choice(Sweep sweep, BitSet active, Aliases aliases) {}

  final Graph graph;
  final Uniforms uniforms;

  /** How many indices the body takes. */
  final int dimensions;

  /** The parameter that holds each array. */
  final List<Node> arrays;

  final List<Access> accesses;
  final BitSet written = new BitSet();
  private final BitSet read = new BitSet();

  /** Whether an index other than an array's last has a constant offset. */
  final boolean crossesRows;

  /** The parameters on which the affine indices depend. */
  final List<Node> indexTerms;

  private final List<Node> statements;
  private final Map<List<Object>, Access> places = new HashMap<>();
  private final Map<Choice, Variant> variants = new ConcurrentHashMap<>();

  Trace(Graph graph, Uniforms uniforms, Operands operands, List<Node> statements, int dimensions) {
    this.dimensions = dimensions;
    this.graph = graph;
    this.uniforms = uniforms;
    this.arrays = List.copyOf(operands.arrays);
    this.accesses = operands.accesses();
    this.statements = statements;
    Set<Node> terms = new LinkedHashSet<>();
    for (Access access : accesses) {
      places.put(List.of(access.array, access.indices), access);
      (access.writes() ? written : read).set(access.array);
      for (Affine form : access.affine == null ? List.<Affine>of() : access.affine) {
        terms.addAll(form.terms());
      }
    }
    terms.removeIf(term -> term.op == Op.CONSTANT);
    indexTerms = List.copyOf(terms);
    crossesRows = accesses.stream().anyMatch(Access::crossesRows);
  }

  /** An access of the body to the same cell as a load or store of any variant, if there is one. */
  @Nullable Access accessOf(Node node) {
    return places.get(List.of(node.slot().array(), node.indices()));
  }

  /** The loop for a sweep, given the arrays that have derivatives before the kernel. */
  Variant variant(Sweep sweep, BitSet active, Aliases aliases) {
    Variant known = variants.get(new Choice(sweep, active, aliases));
    if (known != null) {
      return known;
    }
    synchronized (this) {
      // An array that is not read, and has derivatives afterwards, may as well have them before.
      BitSet alike = new Activity(new Schedule(statements), active, aliases).after;
      alike.andNot(read);
      alike.or(active);
      Variant variant = variants.computeIfAbsent(new Choice(sweep, alike, aliases), this::derive);
      variants.put(new Choice(sweep, (BitSet) active.clone(), aliases), variant);
      return variant;
    }
  }

  private Variant derive(Choice choice) {
    Schedule primal = new Schedule(statements);
    Activity activity = new Activity(primal, choice.active, choice.aliases);
    List<Node> loop =
        switch (choice.sweep) {
          case INSPECTION, VALUES -> statements;
          case VALUES_AND_TANGENTS, TANGENTS -> TangentLoop.of(graph, primal, activity);
          case ADJOINTS -> adjoint(primal, choice);
          case ADJOINTS_AND_TANGENTS ->
              adjoint(new Schedule(TangentLoop.of(graph, primal, activity)), choice);
        };
    // In all sweeps of a body or in none, so that they take the same branches.
    if (Vectors.FUSES && statements.stream().noneMatch(node -> node.op == Op.LOOP)) {
      loop = Elementary.expand(graph, loop);
    }
    return new Variant(this, choice.sweep, choice.aliases, new ArrayList<>(loop), activity.after);
  }

  private List<Node> adjoint(Schedule forward, Choice choice) {
    BitSet entangled = new BitSet();
    for (Access access : accesses) {
      if (access.kind != Op.ADD) {
        entangled.or(choice.aliases.of(access.array));
      }
    }
    Activity activity = new Activity(forward, choice.active, choice.aliases);
    boolean secondOrder = choice.sweep == Sweep.ADJOINTS_AND_TANGENTS;
    return new AdjointLoop(graph, forward, activity, entangled, secondOrder).statements();
  }
}
