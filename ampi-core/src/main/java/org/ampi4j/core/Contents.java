package org.ampi4j.core;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.ampi4j.tape.wire.Block;
import org.ampi4j.tape.wire.Pool;
import org.jspecify.annotations.Nullable;

/**
 * The numbers of a storage, with their shadows. Records refer to contents, never to arrays, so
 * swapping two arrays' contents needs no record, and a record outlives the release of the values.
 *
 * <p>It is the planes of its values itself, which saves each access to a cell a load. What it
 * inherits concerns the values alone, so callers reach it through {@link #values()}.
 */
public final class Contents extends Planes {
  /** Hears of the program's reads and writes of cells that a window exposes. */
  public interface Watcher {
    void touched(int from, int to, boolean write);
  }

  private final int cells;
  private @Nullable Planes tangents;
  private @Nullable Planes adjoints;
  private @Nullable List<Watcher> watchers;
  private int index = -1;

  /** That of the tape whose {@link CellNumbers} it has, if any. */
  private @Nullable Pen pen;

  /** That pen, unless it is watched. */
  private @Nullable Pen plainlyOn;

  /** The header of a load of its first cell on that tape, or 0. */
  int firstLoad;

  public Contents(Pool pool, int cells, boolean zeroed) {
    super(pool, cells, 1, zeroed);
    this.cells = cells;
  }

  /** Contents that take over a hold on a block of values. */
  public Contents(Pool pool, int cells, Block values) {
    super(pool, cells, 1, values);
    this.cells = cells;
  }

  public int cells() {
    return cells;
  }

  public Planes values() {
    return this;
  }

  public void watch(Watcher watcher) {
    watchers = watchers == null ? new ArrayList<>() : watchers;
    watchers.add(watcher);
    plainlyOn = null;
  }

  public void unwatch(Watcher watcher) {
    if (watchers != null && watchers.remove(watcher) && watchers.isEmpty()) {
      watchers = null;
      plainlyOn = pen;
    }
  }

  /** Whether a window exposes some of it in place. */
  public boolean isWatched() {
    return watchers != null;
  }

  /** Tells the watchers of an access to the cells {@code from} up to {@code to}. */
  public void touch(int from, int to, boolean write) {
    for (int k = 0; watchers != null && k < watchers.size(); k++) {
      watchers.get(k).touched(from, to, write);
    }
  }

  /** Tells the watchers of an access to some cells. */
  public void touch(Strip cells, boolean write) {
    if (watchers != null) {
      cells.forEachInterval((from, to) -> touch(from, to, write));
    }
  }

  /** Whether anything with a derivative was written in the current evaluation. */
  public boolean isActive() {
    return index >= 0;
  }

  /** Whether a header from this pen is all that reading or writing a cell takes. */
  @SuppressWarnings("ReferenceEquality") // a pen is equal only to itself
  public boolean isPlainlyOn(Pen pen) {
    return plainlyOn == pen;
  }

  /** Its number among the active contents of a recording. */
  public int index() {
    return index;
  }

  /** The tangents of active contents, in an evaluation that has some. */
  public Planes tangents() {
    return Objects.requireNonNull(tangents);
  }

  /** The adjoints. They exist from their first use in a sweep until it passes the activation. */
  public Planes adjoints(int lanes) {
    if (adjoints == null) {
      adjoints = new Planes(pool, cells, lanes, true);
    }
    return adjoints;
  }

  /** The adjoints, or null if they are all zero still. */
  public @Nullable Planes adjointsIfAny() {
    return adjoints;
  }

  /** Moves its adjoints to contents of the same size, in place of theirs. */
  public void passAdjoints(Contents to) {
    to.dropAdjoints();
    to.adjoints = adjoints;
    adjoints = null;
  }

  public void activate(int index, int tangentLanes) {
    this.index = index;
    if (tangentLanes > 0) {
      tangents = new Planes(pool, cells, tangentLanes, true);
    }
  }

  void numberCells(ScalarTape on) {
    int first = on.cells.add(this);
    firstLoad = first == CellNumbers.NONE ? 0 : first << Entries.KIND_BITS | Entries.LOAD;
    pen = firstLoad == 0 ? null : on.pen;
    plainlyOn = isWatched() ? null : pen;
  }

  public void dropAdjoints() {
    if (adjoints != null) {
      adjoints.release();
      adjoints = null;
    }
  }

  /** Makes it a constant again. */
  public void deactivate() {
    index = -1;
    pen = null;
    plainlyOn = null;
    firstLoad = 0;
    dropAdjoints();
    if (tangents != null) {
      tangents.release();
      tangents = null;
    }
  }
}
