package org.ampi4j;

import java.util.Objects;
import org.ampi4j.core.Contents;
import org.ampi4j.tape.wire.Block;
import org.ampi4j.tape.wire.Pool;
import org.jspecify.annotations.Nullable;

/** An older array that enclosed code uses: as it was found, and as that code has left it. */
final class Capture {
  /** Holds on the values of an array, and on its tangents unless they are zero. */
  record Numbers(Block values, @Nullable Block tangents) {
    static Numbers of(Contents contents, boolean withTangents) {
      return new Numbers(
          contents.values().hold(),
          withTangents && contents.isActive() ? contents.tangents().hold() : null);
    }

    Numbers retain() {
      return new Numbers(values.retain(), tangents == null ? null : tangents.retain());
    }

    void release() {
      values.release();
      if (tangents != null) {
        tangents.release();
      }
    }
  }

  /** The array's contents outside. Between the sweeps of enclosures, they hold its adjoints. */
  final Contents outer;

  final boolean wasActive;
  final Numbers found;

  /** The memory that nothing else held when it was captured. */
  final long bytes;

  /** Whether enclosed code may change it. */
  boolean changing;

  private @Nullable Numbers left;

  Capture(Contents outer, int tangents) {
    this.outer = outer;
    wasActive = outer.isActive();
    int planes = wasActive ? 1 + tangents : 1;
    bytes = outer.values().isFrozen() ? 0 : (long) outer.cells() * Double.BYTES * planes;
    found = Numbers.of(outer, tangents > 0);
  }

  Numbers current() {
    return Objects.requireNonNullElse(left, found);
  }

  /** Hands over a hold on the current numbers, the only one if it can, so that no write copies. */
  Numbers take() {
    Numbers taken = left == null ? found.retain() : left;
    left = null;
    return taken;
  }

  /** Takes over a hold on new current numbers; null stands for those that were found. */
  void set(@Nullable Numbers numbers) {
    if (left != null) {
      left.release();
    }
    left = numbers;
  }

  /** Makes the current numbers those of the array outside, as a result of {@code evaluation}. */
  void commit(Evaluation evaluation, Pool pool) {
    Numbers last = take();
    int lanes = evaluation.tangents;
    if (evaluation.activate(outer).values().isIn(found.values)) {
      outer.values().replace(last.values);
      if (lanes > 0) {
        outer.tangents().replace(tangentsOrZeros(last, lanes, pool));
      }
      return;
    }
    // Through a window, other ranks may have written the cells that enclosed code has left alone.
    Numbers first = found.retain();
    if (lanes > 0) {
      outer
          .tangents()
          .merge(tangentsOrZeros(first, lanes, pool), tangentsOrZeros(last, lanes, pool));
    }
    outer.values().merge(first.values, last.values);
  }

  /** Passes on the hold on the tangents, or gives a new block of zeros. */
  static Block tangentsOrZeros(Numbers numbers, int lanes, Pool pool) {
    return numbers.tangents != null
        ? numbers.tangents
        : pool.zeros(numbers.values.memory().byteSize() * lanes);
  }

  void release() {
    set(null);
    found.release();
  }
}
