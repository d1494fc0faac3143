package org.ampi4j.kernel;

import java.lang.classfile.TypeKind;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A value or a statement of one iteration. Values are pure and total: they can be computed early,
 * twice, or in an arm that is not taken. Whatever can fail or has an effect is a statement, whose
 * first input says whether it is taken.
 *
 * <p>A {@code LOAD} is pure because of the rule that {@link Independence} enforces: no cell is read
 * after it was written, so every load sees what the cell held before the kernel.
 */
final class Node {
  enum Op {
    /** A number or a truth value. */
    CONSTANT,
    /** A value that is the same for all iterations, by its position in {@link Uniforms}. */
    PARAMETER,
    /** The index along one of the three axes; axis 2 is the innermost. */
    INDEX,
    /** A {@link Primitive} of the inputs. */
    APPLY,
    /** A node of a binary decision diagram: (test, if true, if false). */
    DECIDE,
    /** (condition, if true, if false). */
    SELECT,
    /** The cell of a {@link Slot} at the input indices, or 0 outside the array. */
    LOAD,
    /** A {@code LOAD} that is a statement too: it sees the stores before it. */
    RELOAD,
    /** A variable of a {@link Loop} at the start of a trip. */
    CARRIED,
    /** What a carried variable holds after its loop: (loop). */
    FINAL,
    /** What a {@code KEEP} stored on some trip: (loop, trip). */
    KEPT,
    /** In a vectorial stage: whether the iteration, or one so many further on, is in the piece. */
    INSIDE,
    /** In a vectorial stage: the input's value one iteration earlier, and -0.0 in the first. */
    PREVIOUS,
    /**
     * The input where {@code INSIDE} holds, and 0 elsewhere, as then is all that an adjoint adds.
     */
    CLIP,

    /** Stores into a {@link Slot}: (taken, value, indices). */
    PUT,
    /** Adds into a {@link Slot}: (taken, value, indices). */
    ADD,
    /** An {@link Access} happens here, and must be within bounds: (taken, indices). */
    TOUCH,
    /** An index into a Java array must be within bounds: (taken, index, length). */
    CHECK,
    /** Throws a {@link Fault}: (taken). */
    FAIL,
    /** The input, a load, happens no later than here. */
    PIN,
    /** Runs a {@link Loop}. */
    LOOP,
    /** Stores a value for the reverse of its loop: (trip, value). */
    KEEP,

    /** While tracing: the result of dcmpl, dcmpg or lcmp, which only a branch consumes. */
    ORDER,
    /** While tracing: an object or array that the body made. */
    FRESH,
    /** While tracing: a lambda that the body made, with its captured values. */
    CLOSURE
  }

  static final int INNER = 2;

  final int id;
  final Op op;
  final TypeKind type;
  final List<Node> inputs;

  /** The innermost loop that the node must be computed in. */
  final @Nullable Loop scope;

  /** Whether the node can differ between the iterations of one row. */
  final boolean varying;

  /** The longest chain of varying nodes that ends in it: how long a processor waits for it. */
  final int depth;

  private final @Nullable Object detail;

  Node(
      int id,
      Op op,
      TypeKind type,
      @Nullable Object detail,
      List<Node> inputs,
      @Nullable Loop scope,
      boolean varying) {
    this.id = id;
    this.op = op;
    this.type = type;
    this.detail = detail;
    this.inputs = inputs;
    this.scope = scope;
    this.varying = varying;
    int deepest = 0;
    for (Node input : inputs) {
      deepest = Math.max(deepest, input.depth);
    }
    depth = varying ? deepest + 1 : 0;
  }

  Node input(int position) {
    return inputs.get(position);
  }

  List<Node> inputsFrom(int position) {
    return inputs.subList(position, inputs.size());
  }

  /** The indices of a load, store or touch. */
  List<Node> indices() {
    return inputsFrom(
        switch (op) {
          case PUT, ADD -> 2;
          case TOUCH -> 1;
          default -> 0;
        });
  }

  boolean isLoad() {
    return op == Op.LOAD || op == Op.RELOAD;
  }

  boolean isStore() {
    return op == Op.PUT || op == Op.ADD;
  }

  /** Whether it is a statement that can throw. */
  boolean isCheck() {
    return op == Op.TOUCH || op == Op.CHECK || op == Op.FAIL;
  }

  @Nullable Object detail() {
    return detail;
  }

  <T> T detail(Class<T> kind) {
    return kind.cast(Objects.requireNonNull(detail));
  }

  int number() {
    return detail(Integer.class);
  }

  Slot slot() {
    return detail(Slot.class);
  }

  Loop loop() {
    return detail(Loop.class);
  }

  Primitive primitive() {
    return detail(Primitive.class);
  }

  boolean applies(String name) {
    return op == Op.APPLY && primitive().name().equals(name);
  }

  boolean isConstant(Object value) {
    return op == Op.CONSTANT && value.equals(detail);
  }

  boolean isUniform() {
    return op == Op.CONSTANT || op == Op.PARAMETER;
  }

  boolean is(Node other) {
    return id == other.id;
  }

  /** An index plus a constant so small that the sum cannot overflow; see {@link Box#LIMIT}. */
  boolean isShiftedIndex() {
    return op == Op.INDEX
        || (applies("iadd")
            && input(0).op == Op.INDEX
            && input(1).op == Op.CONSTANT
            && Math.abs((long) input(1).number()) < Integer.MAX_VALUE - Box.LIMIT);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Node node && id == node.id;
  }

  /** By id, so that the generated code does not depend on identity hashes. */
  @Override
  public int hashCode() {
    return id;
  }
}
