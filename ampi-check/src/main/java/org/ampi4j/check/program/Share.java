package org.ampi4j.check.program;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One side of a collective on one rank, cut into a block for each peer. */
public sealed interface Share {
  /** The cells of a block. */
  Cells block(int index);

  /** One buffer of equal blocks. */
  record Even(Cells whole, int count) implements Share {
    @Override
    public Cells block(int index) {
      return whole.slice(index * count, count);
    }
  }

  /**
   * The v form. If {@code packed}, the blocks follow each other and the call gets no displacements.
   */
  record Varying(Cells whole, List<Integer> counts, List<Integer> displacements, boolean packed)
      implements Share {
    @Override
    public Cells block(int index) {
      return whole.slice(displacements.get(index), counts.get(index));
    }

    public int[] countArray() {
      return counts.stream().mapToInt(Integer::intValue).toArray();
    }

    public int @Nullable [] displacementArray() {
      return packed ? null : displacements.stream().mapToInt(Integer::intValue).toArray();
    }
  }

  /** The w form. */
  record Separate(List<Cells> blocks) implements Share {
    @Override
    public Cells block(int index) {
      return blocks.get(index);
    }
  }

  /** A buffer that is not cut. */
  record Whole(Cells cells) implements Share {
    @Override
    public Cells block(int index) {
      return cells;
    }
  }
}
