package org.ampi4j;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.SequencedSet;
import java.util.Set;
import java.util.function.Supplier;
import org.ampi4j.core.Contents;
import org.ampi4j.core.NanCheck;
import org.ampi4j.core.Recording;
import org.ampi4j.core.Strip;
import org.jspecify.annotations.Nullable;

/**
 * One run of a function on one rank, and the derivatives that its numbers have: none, tangents, a
 * recording, or both for second order. It owns the arrays that are made while it lasts.
 */
final class Evaluation {
  /** How many tangents each number carries. */
  final int tangents;

  final @Nullable Recording recording;
  final @Nullable NanCheck nanCheck;

  /** That of its numbers, unless they need their own. */
  final Origin origin;

  private final RankState owner;
  private final Thread thread = Thread.currentThread();
  private final SequencedSet<Storage> made = new LinkedHashSet<>();
  private final Set<Contents> active = new LinkedHashSet<>();

  /** The serial from which on arrays end before the program's own evaluation does. */
  long firstTemporary = Long.MAX_VALUE;

  /** Those of them that were kept, while the work that made them goes on. */
  private final List<Storage> kept = new ArrayList<>();

  private int pauses;
  private boolean ended;
  private boolean suspended;

  /** The rank's thread while numbers get derivatives, else null: one comparison checks it all. */
  private @Nullable Thread differentiator;

  Evaluation(RankState owner, int tangents, boolean recorded) {
    this.owner = owner;
    this.tangents = tangents;
    origin = new Origin(this, null);
    recording = recorded ? new Recording(owner.workshop, origin) : null;
    nanCheck = owner.workshop.nanCheck;
    update();
  }

  private void update() {
    differentiator = !ended && !suspended && pauses == 0 && hasDerivatives() ? thread : null;
    if (thread instanceof RankThread rank) {
      rank.computeIn(isPlain() ? this : owner.evaluation);
    }
  }

  boolean hasDerivatives() {
    return tangents > 0 || recording != null;
  }

  /** Says whether an {@link Enclosure} runs in its place. */
  void setSuspended(boolean suspended) {
    this.suspended = suspended;
    update();
  }

  boolean isSuspended() {
    return suspended;
  }

  /** One of its numbers, as the enclosure that runs in its place knows it. */
  Real passOn(Real number) {
    requireCurrent();
    return Objects.requireNonNull(owner.enclosure).admit(number);
  }

  boolean isDifferentiating() {
    return differentiator == Thread.currentThread();
  }

  /** Whether its numbers get derivatives now, and each is one result or one tangent. */
  boolean isPlain() {
    return isDifferentiating() && tangents <= (recording == null ? 1 : 0) && nanCheck == null;
  }

  /** While numbers are checked, checks one that the present call has made, and returns it. */
  Real checked(Real number) {
    if (nanCheck != null) {
      nanCheck.made("value", number.getReal());
      for (int lane = 0; lane < tangents; lane++) {
        nanCheck.made("tangent", number.tangent(lane));
      }
      if (recording != null) {
        recording.scalars().label(nanCheck.site());
      }
    }
    return number;
  }

  /** While numbers are checked, checks cells that the present call has written. */
  void check(Contents contents, Strip cells) {
    if (nanCheck != null) {
      nanCheck.made(contents, cells, tangents);
    }
  }

  boolean isPaused() {
    return pauses > 0;
  }

  /** Throws unless this thread may compute with its numbers. */
  void requireCurrent() {
    if (Thread.currentThread() != thread) {
      throw new IllegalStateException(
          "this Real belongs to another rank or thread; send it in a message");
    }
    if (ended) {
      throw new IllegalStateException(
          "this Real belongs to an evaluation, tape or step of a TimeLoop that has ended; Real.of(x.getReal()) keeps it as a constant, and a loop carries it on as state");
    }
  }

  void pause() {
    pauses++;
    update();
  }

  void resume() {
    if (--pauses == 0 && recording != null) {
      recording.endPause();
    }
    update();
  }

  /** Runs work that belongs to a call from before a pause, and gives its results derivatives. */
  void resumed(Runnable work) {
    int before = pauses;
    if (recording != null) {
      recording.endPause();
    }
    pauses = 0;
    update();
    try {
      work.run();
    } finally {
      pauses = before;
      update();
    }
  }

  /** Makes something as if there were no pause. It must compute nothing. */
  <T> T unpaused(Supplier<T> maker) {
    int before = pauses;
    pauses = 0;
    try {
      return maker.get();
    } finally {
      pauses = before;
    }
  }

  void adopt(Storage storage) {
    made.add(storage);
  }

  void disown(Storage storage) {
    made.remove(storage);
  }

  void keep(Storage storage) {
    if (made.remove(storage) && storage.serial >= firstTemporary) {
      kept.add(storage);
    }
  }

  /** At the end of a step, or of a call of an operator. */
  void requireKeptConstant() {
    if (kept.stream().anyMatch(Storage::hasDerivatives)) {
      kept.clear();
      throw new IllegalStateException(
          "keep: derivatives cannot leave a step of a TimeLoop, or an Operator, in an array that is made there;"
              + " write to an older array, or keep the values alone, as in Tape.paused(u::copy).keep()");
    }
    kept.removeIf(storage -> storage.serial < firstTemporary);
  }

  /** Runs work, and then frees the arrays that it made. */
  void tidily(Runnable work) {
    long first = owner.storages;
    long outer = firstTemporary;
    firstTemporary = Math.min(outer, first);
    try {
      work.run();
    } finally {
      firstTemporary = outer;
    }
    if (!kept.isEmpty()) {
      requireKeptConstant();
    }
    while (!made.isEmpty() && made.getLast().serial >= first) {
      made.removeLast().expire(this);
    }
  }

  /** Gives contents shadows, before something with a derivative is written to them. */
  Contents activate(Contents contents) {
    if (!contents.isActive()) {
      contents.activate(recording == null ? 0 : recording.enrol(contents), tangents);
      active.add(contents);
    }
    return contents;
  }

  /** Frees the tangents of contents whose array was released. */
  void retire(Contents contents) {
    if (active.remove(contents)) {
      contents.deactivate();
    }
  }

  /** Cuts the derivatives of cells that were overwritten by constants. */
  void overwritten(Contents contents, Strip cells) {
    if (!contents.isActive()) {
      return;
    }
    for (int lane = 0; lane < tangents; lane++) {
      cells.fill(contents.tangents().write(lane), 0);
    }
    if (recording != null && isPaused()) {
      recording.overwrittenInPause(contents, cells);
    } else if (recording != null) {
      recording.overwritten(contents, cells);
    }
  }

  /** A cell of active contents as a number. */
  Real load(Contents contents, int cell, double value) {
    int id = recording == null ? 0 : origin.load(contents, cell);
    if (tangents == 0) {
      return checked(Real.recorded(this, value, id));
    }
    double[] dots = new double[tangents];
    for (int lane = 0; lane < tangents; lane++) {
      dots[lane] = contents.tangents().read(lane).getAtIndex(JAVA_DOUBLE, cell);
    }
    return checked(Real.active(this, value, id, dots));
  }

  /** Gives a cell the derivatives of the number that was written to it. */
  void store(Contents contents, int cell, Real number) {
    if (number.isConstantIn(this) && !contents.isActive()) {
      return;
    }
    var _ = activate(contents);
    if (recording != null) {
      origin.store(contents, cell, number.id());
    }
    for (int lane = 0; lane < tangents; lane++) {
      contents.tangents().write(lane).setAtIndex(JAVA_DOUBLE, cell, number.tangent(lane));
    }
  }

  /** A number that depends on nothing before it, with these tangents. */
  Real fresh(double value, double[] dots) {
    int id = recording == null ? 0 : origin.fresh();
    return checked(
        tangents == 0 ? Real.recorded(this, value, id) : Real.active(this, value, id, dots));
  }

  void end() {
    if (ended) {
      return;
    }
    ended = true;
    update();
    active.forEach(Contents::deactivate);
    active.clear();
    made.forEach(Storage::free);
    made.clear();
    if (recording != null) {
      recording.close();
    }
  }
}
