package org.ampi4j;

import org.ampi4j.core.Workshop;
import org.ampi4j.kernel.Workspace;
import org.ampi4j.reverse.Reverse;
import org.ampi4j.tape.Mode;
import org.ampi4j.tape.wire.Rank;
import org.jspecify.annotations.Nullable;

/** What the library keeps for one rank, found through the rank's thread. */
final class RankState {
  static final ScopedValue<RankState> CURRENT = ScopedValue.newInstance();

  final Rank rank;
  final Workshop workshop;
  final Workspace kernels = new Workspace();

  /** The rank's thread, until the rank ends and its memory is freed. */
  @Nullable Thread thread = Thread.currentThread();

  /** The evaluation under way. */
  @Nullable Evaluation evaluation;

  /** What shields older arrays from the evaluation under way, if that is a nested one. */
  @Nullable Enclosure enclosure;

  /** The account of the calls of a checkpointed step, while one runs. */
  @Nullable Journal journal;

  /** The innermost reverse sweep under way. */
  @Nullable Reverse sweep;

  /** How many storages have been made. */
  long storages;

  /** How calls are performed now. */
  Mode mode;

  RankState(Rank rank) {
    this.rank = rank;
    workshop = new Workshop(rank, kernels.allowsMachineCode());
    mode = rank.plain();
  }

  static RankState current(String call) {
    if (!CURRENT.isBound()) {
      throw new IllegalStateException(call + " works only inside Ampi.run, on a rank's own thread");
    }
    RankState state = CURRENT.get();
    state.rank.requireThread(call);
    return state;
  }

  /** The evaluation under way if what is computed now has derivatives; otherwise null. */
  @Nullable Evaluation differentiating() {
    return evaluation != null && evaluation.isDifferentiating() ? evaluation : null;
  }

  /** Runs work and then, within an evaluation, frees the arrays that it made. */
  void tidily(Runnable work) {
    if (evaluation == null) {
      work.run();
    } else {
      evaluation.tidily(work);
    }
  }

  /** Whether recording is paused, so that every buffer travels passive. */
  boolean isPaused() {
    return evaluation != null && evaluation.isPaused();
  }
}
