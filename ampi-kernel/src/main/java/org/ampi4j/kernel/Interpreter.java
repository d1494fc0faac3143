package org.ampi4j.kernel;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.ampi4j.kernel.Node.Op;

/**
 * Runs a vectorial stage without generated code: one operation at a time, on a chunk of the piece
 * that it holds in Java arrays. A condition is 1 or 0. It computes the bits that vectors do.
 */
final class Interpreter extends Stage {
  /** The length of a register. */
  static final int CHUNK = 256;

  private enum Kind {
    CONSTANT,
    UNIFORM,
    LOAD,
    STORE,
    STORE_INSIDE,
    PREVIOUS,
    CLIP,
    /** Stops at the first vector of register y that holds a NaN; see {@link Speculation}. */
    CHECK,
    COMPUTE
  }

  /** Sets register y from a, b and c; each kind uses the components that it needs. */
  private record Instruction(
      Kind kind, int y, int a, int b, int c, Lanewise operation, Lane lane, double number) {}

  private static final Lane NOWHERE = Lane.scratch(0);

  private final Lanes lanes;
  private final List<Instruction> code = new ArrayList<>();
  private final List<Lane> additions = new ArrayList<>();
  private final Map<Node, Integer> registers = new HashMap<>();
  private final Deque<Integer> free = new ArrayDeque<>();
  private List<Node> unchecked;
  private int size;
  private int carries;

  Interpreter(Section section, Lanes lanes, boolean guarded) {
    this.lanes = lanes;
    Map<Node, Node> lastUser = new HashMap<>();
    for (Node node : section.nodes) {
      section.operands(node, lanes).forEach(input -> lastUser.put(input, node));
    }
    unchecked = guarded ? List.of() : Witnesses.of(section);
    unchecked.forEach(lastUser::remove);
    for (Node node : section.nodes) {
      Lane source = section.imports.getOrDefault(node, lanes.of(node));
      if (node.isStore()) {
        check();
        store(node, Objects.requireNonNull(source));
      } else {
        int y = allocate();
        registers.put(node, y);
        if (!guarded && section.guards(node)) {
          apply(Lanewise.MULTIPLY, y, node);
        } else if (source == null) {
          compute(node, y);
        } else {
          move(Kind.LOAD, y, source);
        }
        Lane exported = section.exports.get(node);
        if (exported != null) {
          move(Kind.STORE, y, exported);
        }
      }
      for (Node input : section.operands(node, lanes)) {
        if (lastUser.remove(input, node)) {
          free.push(register(input));
        }
      }
    }
    check();
  }

  /** By the sum that vector code takes, so that both stop at the same vector. */
  private void check() {
    if (!unchecked.isEmpty()) {
      int sum = allocate();
      special(Kind.CONSTANT, sum, 0, 0, 0);
      unchecked.forEach(witness -> apply(Lanewise.ADD, sum, sum, register(witness), 0));
      special(Kind.CHECK, sum, 0, 0, 0);
      unchecked = List.of();
    }
  }

  private int allocate() {
    return free.isEmpty() ? size++ : free.pop();
  }

  private int register(Node node) {
    return Objects.requireNonNull(registers.get(node));
  }

  private void move(Kind kind, int register, Lane lane) {
    code.add(new Instruction(kind, register, 0, 0, 0, Lanewise.ADD, lane, 0));
  }

  private void special(Kind kind, int y, int a, int b, double number) {
    code.add(new Instruction(kind, y, a, b, 0, Lanewise.ADD, NOWHERE, number));
  }

  private void apply(Lanewise operation, int y, int a, int b, int c) {
    code.add(new Instruction(Kind.COMPUTE, y, a, b, c, operation, NOWHERE, 0));
  }

  private void compute(Node node, int y) {
    if (node.op == Op.CONSTANT) {
      special(Kind.CONSTANT, y, 0, 0, Lanes.number(node.detail()));
    } else if (!node.varying) {
      special(Kind.UNIFORM, y, 0, lanes.uniforms.indexOf(node), 0);
    } else if (node.op == Op.INSIDE) {
      move(Kind.LOAD, y, Lane.ONES.shifted(node.number()));
    } else if (node.op == Op.CLIP) {
      special(Kind.CLIP, y, register(node.input(0)), node.number(), 0);
    } else if (node.op == Op.PREVIOUS) {
      special(Kind.PREVIOUS, y, register(node.input(0)), carries++, 0);
    } else {
      apply(Objects.requireNonNull(Lanewise.of(node)), y, node);
    }
  }

  private void apply(Lanewise operation, int y, Node node) {
    int b = register(node.input(Math.min(1, node.inputs.size() - 1)));
    apply(operation, y, register(node.input(0)), b, register(node.inputs.getLast()));
  }

  private void store(Node store, Lane lane) {
    int taken = register(store.input(0));
    int value = register(store.input(1));
    if (store.op == Op.PUT && store.input(0).op == Op.INSIDE) {
      code.add(
          new Instruction(
              Kind.STORE_INSIDE, value, 0, store.input(0).number(), 0, Lanewise.ADD, lane, 0));
      return;
    }
    int cells = allocate();
    move(Kind.LOAD, cells, lane);
    if (store.op == Op.PUT) {
      apply(Lanewise.SELECT, cells, taken, value, cells);
    } else {
      apply(
          store.input(0).isConstant(true) ? Lanewise.ADD : Lanewise.ADD_IF,
          cells,
          cells,
          value,
          taken);
      additions.add(lane);
    }
    move(Kind.STORE, cells, lane);
    free.push(cells);
  }

  @Override
  void run(Piece piece, int length) {
    double[][] r = piece.workspace.registers(size);
    double[] carried = new double[carries];
    Arrays.fill(carried, -0.0);
    // As far as vectors go, since the next stage may be compiled, and reads what this one exports.
    int end = Math.min(lanes.end(length), piece.limit);
    for (int from = piece.start, chunk = chunk(piece); from < end; from += chunk) {
      int n = Math.min(chunk, end - from);
      for (int k = 0; k < code.size(); k++) {
        Instruction it = code.get(k);
        // Most instructions compute, and should not wait for the JIT to compile all other kinds.
        if (it.kind == Kind.COMPUTE) {
          it.operation.apply(r[it.y], r[it.a], r[it.b], r[it.c], n);
        } else if (it.kind != Kind.CHECK) {
          execute(it, r, carried, piece, from - lanes.lead, n, length);
        } else {
          int sound = beforeNaN(r[it.y], n);
          if (sound < n) {
            n = sound;
            end = from + n;
            piece.limit = end;
          }
        }
      }
    }
  }

  /** So short that additions to one cell are made in the order in which vectors make them. */
  private int chunk(Piece piece) {
    long chunk = CHUNK;
    for (int k = 0; k < additions.size(); k++) {
      for (int other = 0; other < k; other++) {
        long bytes = Math.abs(additions.get(k).in(piece) - additions.get(other).in(piece));
        if (bytes > 0) {
          chunk = Math.min(chunk, Math.max(Vectors.STEP, (bytes / Double.BYTES) & -Vectors.STEP));
        }
      }
    }
    return (int) chunk;
  }

  private static void execute(
      Instruction it, double[][] r, double[] carried, Piece piece, int from, int n, int length) {
    double[] y = r[it.y];
    // What is inside the piece, for the kinds that have a shift in b.
    int first = Math.min(n, Math.max(0, -from - it.b));
    int last = Math.max(first, Math.min(n, length - from - it.b));
    long address = it.lane.in(piece) + (long) from * Double.BYTES;
    switch (it.kind) {
      case CONSTANT -> Arrays.fill(y, 0, n, it.number);
      case UNIFORM -> Arrays.fill(y, 0, n, piece.uniforms[it.b]);
      case LOAD -> MemorySegment.copy(MEMORY, JAVA_DOUBLE_UNALIGNED, address, y, 0, n);
      case STORE -> MemorySegment.copy(y, 0, MEMORY, JAVA_DOUBLE_UNALIGNED, address, n);
      case STORE_INSIDE ->
          MemorySegment.copy(
              y,
              first,
              MEMORY,
              JAVA_DOUBLE_UNALIGNED,
              address + (long) first * Double.BYTES,
              last - first);
      case CLIP -> {
        System.arraycopy(r[it.a], 0, y, 0, n);
        Arrays.fill(y, 0, first, 0);
        Arrays.fill(y, last, n, 0);
      }
      case PREVIOUS -> {
        System.arraycopy(r[it.a], 0, y, 1, n - 1);
        y[0] = carried[it.b];
        carried[it.b] = r[it.a][n - 1];
      }
      case COMPUTE, CHECK -> throw new AssertionError();
    }
  }

  /** How many of the first {@code n} numbers are in vectors that come before any NaN. */
  private static int beforeNaN(double[] numbers, int n) {
    int count = 0;
    while (count < n && !Double.isNaN(numbers[count])) {
      count++;
    }
    return count & -Vectors.STEP;
  }
}
