package org.ampi4j.kernel;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs the stages of one loop over a box, piece by piece. It is immutable, and shared by threads.
 */
final class Program {
  /** Where lanes start: {@code shift} cells along the row from what an access reaches. */
  record Base(Slot slot, Access access, int shift) {}

  /**
   * A stage, with its vector twin if it has one.
   *
   * @param overhang how many cells it runs beyond the piece
   */
  record Step(Stage scalar, @Nullable Stage vector, int overhang) {}

  /** A scratch row whose sum is added to the cell at a base. */
  record Reduction(Lane terms, int base) {}

  /** Scratch cells after the piece that a gather reads, and that must be 0. */
  record Margin(Lane row, int cells) {}

  private final Base[] bases;
  private final Slot[] indexed;
  private final Step[] steps;
  private final Reduction[] reductions;
  private final Margin[] margins;
  private final int scratchRows;

  Program(Lanes lanes, List<Step> steps, List<Reduction> reductions, List<Margin> margins) {
    this.bases = lanes.bases.toArray(new Base[0]);
    this.indexed = lanes.indexed.toArray(new Slot[0]);
    this.scratchRows = lanes.scratchRows;
    this.steps = steps.toArray(new Step[0]);
    this.reductions = reductions.toArray(new Reduction[0]);
    this.margins = margins.toArray(new Margin[0]);
  }

  void run(Frame frame, Box box, Workspace workspace) {
    frame.geometry = geometry(frame);
    frame.bases = new long[1 + bases.length];
    frame.bases[Lane.SCRATCH] = workspace.scratch(scratchRows);
    long[] forms = addresses(frame);
    int end = box.to()[Node.INNER];
    long row = box.extent(Node.INNER);
    // Even pieces, each but the last of whole vectors.
    int piece = (int) Math.ceilDiv(row, Math.ceilDiv(row, Lane.PIECE) * Lane.MARGIN) * Lane.MARGIN;
    for (frame.k = box.from()[0]; frame.k < box.to()[0]; frame.k++) {
      for (frame.j = box.from()[1]; frame.j < box.to()[1]; frame.j++) {
        row(frame, forms, box.from()[Node.INNER], end, piece);
      }
    }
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
    long scratch = frame.bases[Lane.SCRATCH];
    for (Margin margin : margins) {
      for (int cell = 0; cell < margin.cells; cell++) {
        Stage.set(scratch + margin.row.bytes() + (long) (length + cell) * Double.BYTES, 0);
      }
    }
    for (Step step : steps) {
      int end = length + step.overhang;
      int whole = step.vector == null ? 0 : end & -Vectors.WIDTH;
      if (step.vector != null && whole > 0) {
        step.vector.run(frame, 0, whole);
      }
      if (whole < end) {
        step.scalar.run(frame, whole, end);
      }
    }
    for (Reduction reduction : reductions) {
      long cell = frame.bases[reduction.base];
      Stage.set(cell, Stage.get(cell) + sum(scratch + reduction.terms.bytes(), length));
    }
  }

  /** In an order that does not depend on the width of the vectors. */
  private static double sum(long address, int length) {
    double a = 0;
    double b = 0;
    double c = 0;
    double d = 0;
    long at = address;
    for (int left = length / 4; left > 0; left--, at += 4 * Double.BYTES) {
      a += Stage.get(at);
      b += Stage.get(at + Double.BYTES);
      c += Stage.get(at + 2 * Double.BYTES);
      d += Stage.get(at + 3 * Double.BYTES);
    }
    for (int left = length % 4; left > 0; left--, at += Double.BYTES) {
      a += Stage.get(at);
    }
    return (a + b) + (c + d);
  }
}
