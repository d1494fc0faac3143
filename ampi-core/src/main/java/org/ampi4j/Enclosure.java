package org.ampi4j;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.ampi4j.core.Contents;
import org.ampi4j.core.Recording;
import org.ampi4j.core.ScalarSweep;
import org.ampi4j.forward.Forward;
import org.ampi4j.reverse.Reverse;
import org.ampi4j.tangent.Bundled;
import org.ampi4j.tape.Mode;
import org.ampi4j.tape.record.Ledger;
import org.ampi4j.tape.wire.Encoding;
import org.ampi4j.tape.wire.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * An evaluation inside another, in which a step of a time loop or a solver's operator runs. An
 * older array is covered, at its first use, by contents that share its numbers until they are
 * written, so nothing outside changes. Its tape can be swept after it has been left, until it is
 * closed.
 */
final class Enclosure implements AutoCloseable {
  private record Cover(Capture capture, Supplier<@Nullable Contents> lift) {}

  final Evaluation evaluation;

  private final Surroundings surroundings;
  private final RankState state;
  private final @Nullable Evaluation outerEvaluation;
  private final @Nullable Enclosure outerEnclosure;
  private final @Nullable Journal outerJournal;
  private final Mode outerMode;
  private final long firstStorage;
  private final List<Cover> covers = new ArrayList<>();
  private final Map<Real.Key, Real> admitted = new HashMap<>();
  private boolean left;

  /** Enters an evaluation whose calls go through {@code exchange}, which has so many tangents. */
  Enclosure(Surroundings surroundings, int tangents, boolean recorded, Exchange exchange) {
    this.surroundings = surroundings;
    state = surroundings.state;
    outerEvaluation = state.evaluation;
    outerEnclosure = state.enclosure;
    outerJournal = state.journal;
    outerMode = state.mode;
    firstStorage = state.storages;
    evaluation = new Evaluation(state, tangents, recorded);
    evaluation.firstTemporary = firstStorage;
    state.evaluation = evaluation;
    if (outerEvaluation != null) {
      outerEvaluation.setSuspended(true);
    }
    state.enclosure = this;
    state.journal = null;
    state.mode = recorded ? new Forward(exchange, recording()) : exchange;
    state.rank.windows().enter(state.mode);
  }

  static Exchange exchange(int tangents, @Nullable Ledger ledger) {
    return new Exchange(tangents == 0 ? Encoding.VALUES : new Bundled(tangents), ledger);
  }

  Recording recording() {
    return Objects.requireNonNull(evaluation.recording);
  }

  /** Whether it runs steps of a checkpointed loop, and no operator. */
  boolean isStep() {
    return surroundings.linked != null;
  }

  private boolean isLinked() {
    return isStep() && evaluation.hasDerivatives();
  }

  /** Covers an older storage. */
  void enter(Storage storage) {
    if (storage.serial >= firstStorage) {
      return;
    }
    Capture capture = surroundings.capture(storage);
    Capture.Numbers numbers = capture.take();
    Contents cover = new Contents(state.rank.pool(), capture.outer.cells(), numbers.values());
    covers.add(new Cover(capture, storage.cover(cover)));
    if (isLinked() && (capture.wasActive || capture.changing)) {
      var _ = evaluation.activate(cover);
      if (numbers.tangents() != null) {
        cover.tangents().replace(numbers.tangents());
      }
      if (evaluation.recording != null) {
        recording().external(() -> cover.passAdjoints(capture.outer));
      }
    }
  }

  /** A number of an evaluation outside, as one of this. */
  Real admit(Real number) {
    boolean follows = isLinked() && !evaluation.isPaused() && surroundings.capture(number);
    return follows
        ? admitted.computeIfAbsent(number.key(), _ -> link(number))
        : Real.of(number.getReal());
  }

  private Real link(Real number) {
    double[] dots = new double[evaluation.tangents];
    Arrays.setAll(dots, number::tangent);
    Real inner = evaluation.fresh(number.getReal(), dots);
    if (evaluation.recording != null) {
      Recording outer =
          Objects.requireNonNull(Objects.requireNonNull(surroundings.linked).recording);
      recording()
          .external(
              () -> {
                ScalarSweep sweep = recording().sweep();
                for (int lane = 0; lane < sweep.lanes(); lane++) {
                  outer.sweep().add(number.id(), lane, sweep.take(inner.id(), lane));
                }
              });
    }
    return inner;
  }

  /** Goes back to the evaluation outside, and leaves what was written with the surroundings. */
  void leave() {
    if (left) {
      return;
    }
    left = true;
    state.rank.windows().leave();
    covers.forEach(cover -> lift(cover.capture, cover.lift.get()));
    state.evaluation = outerEvaluation;
    state.enclosure = outerEnclosure;
    state.journal = outerJournal;
    state.mode = outerMode;
    if (outerEvaluation != null) {
      outerEvaluation.setSuspended(false);
    }
  }

  private void lift(Capture capture, @Nullable Contents last) {
    if (last == null) {
      surroundings.fault("it releases an array that it did not make");
      return;
    }
    boolean wasLinked = capture.wasActive || capture.changing;
    capture.changing |= !last.values().isIn(capture.found.values());
    if (capture.changing) {
      capture.set(Capture.Numbers.of(last, isLinked() && evaluation.tangents > 0));
    }
    last.values().release();
    if (isLinked() && wasLinked && evaluation.recording != null) {
      Runnable seed =
          last.isActive() ? () -> capture.outer.passAdjoints(last) : capture.outer::dropAdjoints;
      recording().external(seed);
    }
  }

  /** Sweeps its tape, from within a record of the sweep that is under way. */
  void reverse(int lanes) {
    Reverse outer = Objects.requireNonNull(state.sweep);
    Reverse inner = outer.nested(lanes, evaluation.tangents > 0);
    state.sweep = inner;
    try {
      recording().reverse(lanes, inner::reverse);
    } finally {
      state.sweep = outer;
    }
  }

  @Override
  public void close() {
    leave();
    evaluation.end();
  }
}
