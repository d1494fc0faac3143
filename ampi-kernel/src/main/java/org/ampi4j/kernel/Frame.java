package org.ampi4j.kernel;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the generated code of one run reads: its parameters, its memory, and where it stands. */
@SuppressWarnings("unused") // Generated code is the user of most members.
final class Frame extends Piece {
  /** An entry of {@link #geometry} is an address and three strides in bytes. */
  static final int ENTRY = 4;

  final Reach reach;
  final @Nullable Object[] values;
  final Binding memory;
  private final @Nullable Observer observer;

  /** An entry for each slot that is addressed by its indices. */
  long[] geometry = {};

  /** Three for each array. */
  final int[] extents;

  /** The indices of the piece's first iteration. */
  int k;

  int j;
  int i;

  int zero;

  /** The run's own instance of each class of stage that has fields. */
  final Map<Class<?>, Stage> stages = new HashMap<>();

  private long[][] kept = {};

  Frame(
      Workspace workspace,
      Lanes lanes,
      Reach reach,
      @Nullable Object[] values,
      Binding memory,
      @Nullable Observer observer) {
    super(workspace, lanes);
    this.reach = reach;
    this.values = values;
    this.extents = reach.extents;
    this.memory = memory;
    this.observer = observer;
  }

  Cells cells(Slot slot) {
    return memory.cells(slot.array(), slot.plane(), slot.target());
  }

  /** Reports an access by the iteration with the inner index {@code inner}; spare indices are 0. */
  void touch(int number, int inner, int first, int second, int third) {
    Access access = reach.trace.accesses.get(number);
    Shape shape = reach.shapes.get(access.array);
    long cell = shape.offset();
    for (int axis = 0; axis < shape.extents().length; axis++) {
      cell += shape.strides()[axis] * (axis == 0 ? first : axis == 1 ? second : third);
    }
    Objects.requireNonNull(observer).touch(access, (int) cell, k, j, inner);
  }

  /** Stores the bits that a variable of an inner loop has on one trip. */
  void keep(int variable, int trip, long bits) {
    if (variable >= kept.length) {
      int known = kept.length;
      kept = Arrays.copyOf(kept, variable + 1);
      Arrays.fill(kept, known, kept.length, new long[0]);
    }
    if (trip >= kept[variable].length) {
      kept[variable] = Arrays.copyOf(kept[variable], Math.addExact(trip, trip / 2 + 16));
    }
    kept[variable][trip] = bits;
  }

  long kept(int variable, int trip) {
    return kept[variable][trip];
  }
}
