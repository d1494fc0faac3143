package org.ampi4j.kernel;

import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One call of a kernel: a trace, the values that its body has now, and a box. Sets of arrays are
 * given by their numbers; {@code active} is the set that has derivatives before the kernel.
 */
public final class Launch {
  /** Takes a cell of an array's storage. */
  public interface CellVisitor {
    void visit(int array, int cell);
  }

  /** The numbers in an array's part of a signature: 4, and 2 for each axis. */
  private static final int LONGEST_SHAPE = 10;

  private final Trace trace;
  private final @Nullable Object[] values;
  private final Reach reach;
  private final Workspace workspace;

  Launch(
      Vocabulary vocabulary, Trace trace, @Nullable Object[] values, Box box, Workspace workspace) {
    this.trace = trace;
    this.values = values;
    this.workspace = workspace;
    List<Object> arrays = arrays();
    List<Shape> shapes = new ArrayList<>(arrays.size());
    for (Object array : arrays) {
      shapes.add(vocabulary.shape(array));
    }
    Aliases aliases = Aliases.among(vocabulary, arrays);
    reach =
        workspace.reach(
            List.of(trace, aliases, signature(box, shapes)),
            () -> new Reach(trace, values, box, shapes, aliases));
  }

  /** All the numbers that a reach depends on. */
  private LongBuffer signature(Box box, List<Shape> shapes) {
    LongBuffer numbers =
        LongBuffer.allocate(
            2 * Affine.FREE + trace.indexTerms.size() + LONGEST_SHAPE * shapes.size());
    for (int axis = 0; axis < Affine.FREE; axis++) {
      numbers.put(box.from()[axis]).put(box.to()[axis]);
    }
    for (Node term : trace.indexTerms) {
      numbers.put((Integer) Objects.requireNonNull(Uniforms.valueOf(term, values)));
    }
    for (Shape shape : shapes) {
      numbers
          .put(shape.cells())
          .put(shape.offset())
          .put(shape.exposed() ? 1 : 0)
          .put(shape.extents().length);
      for (int axis = 0; axis < shape.extents().length; axis++) {
        numbers.put(shape.extents()[axis]).put(shape.strides()[axis]);
      }
    }
    return numbers.flip();
  }

  /** The arrays and scalars that the body reads or writes, in the order of their numbers. */
  public List<Object> arrays() {
    List<Object> arrays = new ArrayList<>(trace.arrays.size());
    for (Node array : trace.arrays) {
      arrays.add(Objects.requireNonNull(Uniforms.valueOf(array, values)));
    }
    return arrays;
  }

  /** Whether the body puts or adds to an array. */
  public boolean writes(int array) {
    return trace.written.get(array);
  }

  /** Boxes of an array's indices of which every cell is sure to be written, or to be read. */
  public List<Box> surelyTouched(int array, boolean written) {
    return reach.surelyTouched(array, written);
  }

  /** A box of an array's indices outside which no sweep touches it. */
  public Box footprint(int array) {
    return reach.footprint(array);
  }

  /** The box of an array's indices that is put in full, if that is all that is written to it. */
  public @Nullable Box overwritten(int array) {
    return reach.overwritten(array);
  }

  /** Whether an array has derivatives after the kernel. */
  public boolean activates(BitSet active, int array) {
    return trace.variant(Sweep.VALUES, active, reach.aliases).activeAfter.get(array);
  }

  /** Whether a sweep reads an array's values or tangents as they are before the kernel. */
  public boolean reads(Sweep sweep, BitSet active, int array, Plane plane) {
    return trace
        .variant(sweep, active, reach.aliases)
        .loaded
        .contains(new Slot(array, plane, false));
  }

  /**
   * Must come before any sweep.
   *
   * @throws IllegalArgumentException if the iterations depend on each other
   */
  public void requireIndependent(Binding memory) {
    if (!reach.doubtful.isEmpty()) {
      run(Sweep.INSPECTION, new BitSet(), memory, workspace.inspector(reach));
    }
  }

  /** Visits every cell that the kernel is about to write. */
  public void forEachWrite(Binding memory, CellVisitor visitor) {
    Observer observer =
        (access, cell, _, _, _) -> {
          if (access.writes()) {
            visitor.visit(access.array, cell);
          }
        };
    run(Sweep.INSPECTION, new BitSet(), memory, observer);
  }

  /** Runs a loop. It throws what the body would, and may have written some cells by then. */
  public void run(Sweep sweep, BitSet active, Binding memory) {
    run(sweep, active, memory, null);
  }

  private void run(Sweep sweep, BitSet active, Binding memory, @Nullable Observer observer) {
    Variant variant = trace.variant(sweep, active, reach.aliases);
    for (Reach.Part part : reach.parts) {
      Program program = variant.program(part.addressing(), memory);
      program.run(new Frame(workspace, program.lanes, reach, values, memory, observer), part.box());
    }
  }

  /**
   * Readies the launch to run one sweep later, whatever the program does meanwhile: it copies the
   * Java arrays that the sweep reads, and lets go of all other objects. No other sweep may follow.
   *
   * @param charge is told the bytes of each copy that {@code tape} does not hold yet
   */
  public void detach(Sweep sweep, BitSet active, Object tape, LongConsumer charge) {
    BitSet javaArrays = trace.variant(sweep, active, reach.aliases).javaArrays;
    for (int parameter = 0; parameter < values.length; parameter++) {
      Object value = values[parameter];
      if (value != null && javaArrays.get(parameter)) {
        values[parameter] = workspace.snapshots.of(value, tape, charge);
      } else if (!(value instanceof Number || value instanceof Boolean)) {
        values[parameter] = null;
      }
    }
  }
}
