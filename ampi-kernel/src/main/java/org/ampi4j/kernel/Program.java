package org.ampi4j.kernel;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs the stages of one loop over a box, piece by piece. It is immutable, and shared by threads.
 */
final class Program {
  /** Where lanes start: {@code shift} cells from what an access reaches. */
  record Base(Slot slot, Access access, int shift) {}

  /** A scratch row whose sum is added to the cell at a base. */
  record Reduction(Lane terms, int base) {}

  /** How many cells of scratch stay in the first-level cache, beside those of the arrays. */
  private static final int CACHED = 2048;

  private static final int SHORTEST_PIECE = 128;

  final Lanes lanes;
  private final Base[] bases;
  private final Slot[] indexed;
  private final @Nullable Stage uniforms;
  private final Stage[] stages;
  private final Reduction[] reductions;

  /** {@code uniforms} runs once for each row, and the other stages for each piece of it. */
  Program(Lanes lanes, @Nullable Stage uniforms, List<Stage> stages, List<Reduction> reductions) {
    this.lanes = lanes;
    this.bases = lanes.bases.toArray(new Base[0]);
    this.indexed = lanes.indexed.toArray(new Slot[0]);
    this.uniforms = uniforms;
    this.stages = stages.toArray(new Stage[0]);
    this.reductions = reductions.toArray(new Reduction[0]);
  }

  /** Whether all lanes have the strides of their arrays, which a copy on a tape may not have. */
  boolean fits(Addressing addressing, Binding memory) {
    for (Base base : bases) {
      Slot slot = base.slot;
      long[] strides = memory.cells(slot.array(), slot.plane(), slot.target()).strides();
      List<Long> assumed = addressing.strides().get(slot.array());
      for (int axis = 0; axis < assumed.size(); axis++) {
        if (strides[axis] != assumed.get(axis)) {
          return false;
        }
      }
    }
    return true;
  }

  void run(Frame frame, Box box) {
    frame.geometry = geometry(frame);
    frame.bases[Lane.SCRATCH] = frame.workspace.scratch(lanes.scratchRows);
    for (int k = 0; k < frame.uniforms.length; k++) {
      Node uniform = lanes.uniforms.get(k);
      if (uniform.isUniform()) {
        frame.uniforms[k] = Lanes.number(Uniforms.valueOf(uniform, frame.values));
      }
    }
    long[] forms = addresses(frame);
    int piece = piece(box.extent(Node.INNER));
    for (frame.k = box.from()[0]; frame.k < box.to()[0]; frame.k++) {
      for (frame.j = box.from()[1]; frame.j < box.to()[1]; frame.j++) {
        row(frame, forms, box.from()[Node.INNER], box.to()[Node.INNER], piece);
      }
    }
  }

  /** The length of even pieces of a row, each but the last of whole vectors. */
  private int piece(long row) {
    int longest =
        Math.clamp(CACHED / Math.max(1, lanes.scratchRows - 1), SHORTEST_PIECE, Lane.PIECE);
    return (int) Math.ceilDiv(row, Math.ceilDiv(row, longest) * Lane.MARGIN) * Lane.MARGIN;
  }

  private long[] geometry(Frame frame) {
    long[] geometry = new long[Frame.ENTRY * indexed.length];
    for (int entry = 0; entry < indexed.length; entry++) {
      Cells cells = frame.cells(indexed[entry]);
      geometry[Frame.ENTRY * entry] = cells.address();
      for (int axis = 0; axis < cells.strides().length; axis++) {
        geometry[Frame.ENTRY * entry + 1 + axis] = cells.strides()[axis] * Double.BYTES;
      }
    }
    return geometry;
  }

  /** The address of each base as a linear form of the loop indices. */
  private long[] addresses(Frame frame) {
    long[] forms = new long[(Affine.FREE + 1) * bases.length];
    for (int b = 0, at = 0; b < bases.length; b++, at += Affine.FREE + 1) {
      Cells cells = frame.cells(bases[b].slot);
      long[][] indices = Objects.requireNonNull(frame.reach.forms(bases[b].access));
      forms[at + Affine.FREE] = cells.address() + (long) bases[b].shift * Double.BYTES;
      for (int axis = 0; axis < indices.length; axis++) {
        for (int term = 0; term <= Affine.FREE; term++) {
          forms[at + term] += indices[axis][term] * cells.strides()[axis] * Double.BYTES;
        }
      }
    }
    return forms;
  }

  private void row(Frame frame, long[] forms, int from, int to, int piece) {
    long[] addresses = frame.bases;
    if (uniforms != null) {
      uniforms.run(frame, 1);
    }
    for (long i = from; i < to; i += piece) {
      frame.i = (int) i;
      for (int b = 1, at = 0; b < addresses.length; b++, at += Affine.FREE + 1) {
        addresses[b] =
            forms[at] * frame.k + forms[at + 1] * frame.j + forms[at + 2] * i + forms[at + 3];
      }
      piece(frame, (int) Math.min(piece, to - i));
    }
  }

  private void piece(Frame frame, int length) {
    frame.workspace.mark(length);
    for (Stage stage : stages) {
      stage.run(frame, length);
    }
    for (Reduction reduction : reductions) {
      long cell = frame.bases[reduction.base];
      Stage.set(
          cell,
          Stage.get(cell) + sum(frame.workspace.read(reduction.terms.in(frame), length), length));
    }
  }

  /** In an order that does not depend on the width of the vectors. */
  private static double sum(double[] terms, int length) {
    double a = 0;
    double b = 0;
    double c = 0;
    double d = 0;
    int at = 0;
    for (; at + 3 < length; at += 4) {
      a += terms[at];
      b += terms[at + 1];
      c += terms[at + 2];
      d += terms[at + 3];
    }
    for (; at < length; at++) {
      a += terms[at];
    }
    return (a + b) + (c + d);
  }
}
