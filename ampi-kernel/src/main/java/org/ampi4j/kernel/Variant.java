package org.ampi4j.kernel;

import java.lang.classfile.TypeKind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.ampi4j.kernel.Aliases.Region;
import org.ampi4j.kernel.Node.Op;

/** The statements of one sweep through a body, and the programs that they have been compiled to. */
final class Variant {
  private static final int MOST_SPECIALISED = 6;

  final Trace trace;
  final Sweep sweep;
  final Aliases aliases;
  final List<Node> statements;

  /** The arrays that have derivatives after the kernel. */
  final BitSet activeAfter;

  /** The slots that it loads. */
  final Set<Slot> loaded = new HashSet<>();

  /** The parameters that are Java arrays, whose elements it reads. */
  final BitSet javaArrays = new BitSet();

  /** For each region that it changes, all its loads and stores there, in order. */
  final Map<Region, List<Node>> changed = new LinkedHashMap<>();

  private final Map<Addressing, Program> programs = new ConcurrentHashMap<>();

  Variant(Trace trace, Sweep sweep, Aliases aliases, List<Node> statements, BitSet activeAfter) {
    this.trace = trace;
    this.sweep = sweep;
    this.aliases = aliases;
    this.statements = statements;
    this.activeAfter = activeAfter;
    survey();
    changed.values().forEach(this::fuse);
    changed.clear();
    survey();
  }

  private void survey() {
    for (Node node : new Schedule(statements, this::performs).all()) {
      if (node.isLoad()) {
        loaded.add(node.slot());
      } else if (node.op == Op.PARAMETER && node.type == TypeKind.REFERENCE) {
        javaArrays.set(node.number());
      }
      if (node.isLoad() || node.isStore()) {
        changed.computeIfAbsent(aliases.region(node), _ -> new ArrayList<>()).add(node);
      }
    }
    changed.values().removeIf(nodes -> nodes.stream().noneMatch(Node::isStore));
  }

  /** Whether a statement belongs to this sweep. */
  boolean performs(Node statement) {
    return !statement.isStore()
        || (sweep != Sweep.INSPECTION
            && (sweep != Sweep.TANGENTS || statement.slot().plane() != Plane.VALUE));
  }

  /** The adjoint of an update in place takes a cell, clears it and adds to it: one store does. */
  private void fuse(List<Node> accesses) {
    if (!accesses.stream()
        .map(node -> node.op)
        .toList()
        .equals(List.of(Op.RELOAD, Op.PUT, Op.ADD))) {
      return;
    }
    Node clear = accesses.get(1);
    Node add = accesses.get(2);
    Graph graph = trace.graph;
    if (clear.scope == null
        && add.scope == null
        && clear.input(0).is(graph.always)
        && clear.slot().equals(add.slot())
        && clear.indices().equals(add.indices())) {
      statements.remove(clear);
      if (add.input(1).op == Op.CLIP && add.input(1).input(0).is(accesses.getFirst())) {
        statements.remove(add);
      } else {
        Node put = graph.store(null, Op.PUT, add.slot(), graph.always, add.input(1), add.indices());
        statements.set(statements.indexOf(add), put);
      }
    }
  }

  boolean changes(Node access) {
    return changed.containsKey(aliases.region(access));
  }

  /** The program for some memory; for the first few shapes, one that has their strides built in. */
  Program program(Addressing addressing, Binding memory) {
    if (!addressing.strides().isEmpty()
        && (programs.containsKey(addressing) || programs.size() < MOST_SPECIALISED)) {
      Program specialised = program(addressing);
      if (specialised.fits(addressing, memory)) {
        return specialised;
      }
    }
    return program(addressing.withAnyStrides());
  }

  private Program program(Addressing addressing) {
    Program known = programs.get(addressing);
    if (known != null) {
      return known;
    }
    synchronized (trace) {
      return programs.computeIfAbsent(addressing, _ -> new Lowering(this, addressing).program());
    }
  }
}
