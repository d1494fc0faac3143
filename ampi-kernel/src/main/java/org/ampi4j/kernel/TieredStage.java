package org.ampi4j.kernel;

import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A vectorial stage. It is a {@link MachineStage} or, where there is none, starts in the {@link
 * Interpreter} and moves to the Vector API once it is hot. Threads that race to make a form of it
 * make equal ones.
 */
final class TieredStage extends Stage {
  /** Interpreting this many cells costs about what compiling does, however long the stage. */
  private static final long HOT = 8_000_000;

  /** What starting an operation costs the interpreter, in cells. */
  private static final int START = 64;

  /** The cells that have been run. It is an estimate: threads update it without a lock. */
  static final class Work {
    private long cells;
  }

  private final Section section;
  private final Lanes lanes;
  private final boolean guarded;
  private final AtomicBoolean submitted = new AtomicBoolean();
  private final Work work;
  private volatile @Nullable Stage interpreter;
  private volatile @Nullable Stage first;
  private volatile @Nullable Stage vector;

  /** The vector code, once it is fast. */
  private volatile @Nullable Stage compiled;

  /** What {@link Tier#AUTO} stays with. */
  private volatile @Nullable Stage settled;

  TieredStage(Section section, Lanes lanes) {
    this(section, lanes, true, new Work());
  }

  /** One of the two stages of a {@link Speculation}, which get hot together. */
  TieredStage(Section section, Lanes lanes, boolean guarded, Work work) {
    this.work = work;
    this.guarded = guarded;
    this.section = section;
    this.lanes = lanes;
  }

  @Override
  void run(Piece piece, int length) {
    Stage stage = settled;
    if (stage == null || piece.workspace.tier != Tier.AUTO) {
      stage = choose(piece.workspace.nextTier(), Math.min(length, piece.limit) - piece.start);
    }
    stage.run(piece, length);
  }

  private Stage choose(Tier tier, int cells) {
    if (Vectors.WIDTH == 0 || tier == Tier.INTERPRETED) {
      return interpreter();
    } else if (tier == Tier.VECTOR) {
      return vector();
    }
    Stage early = tier == Tier.JIT ? interpreter() : first();
    Stage late = early instanceof MachineStage ? early : compiled;
    if (late == null) {
      count(cells);
      return early;
    } else if (tier == Tier.AUTO) {
      settled = late;
    }
    return late;
  }

  private void count(int cells) {
    if (work.cells < HOT) {
      work.cells += START + cells;
    } else if (!submitted.get() && !submitted.getAndSet(true)) {
      WarmUp.start(this::vector, section, lanes, fast -> compiled = fast);
    }
  }

  private Stage interpreter() {
    Stage stage = interpreter;
    if (stage == null) {
      stage = new Interpreter(section, lanes, guarded);
      interpreter = stage;
    }
    return stage;
  }

  private Stage first() {
    Stage stage = first;
    if (stage == null) {
      Stage machine = MachineStage.of(section, lanes, guarded);
      stage = machine != null ? machine : interpreter();
      first = stage;
    }
    return stage;
  }

  private Stage vector() {
    Stage stage = vector;
    if (stage == null) {
      stage = VectorEmitter.stage(section, lanes, guarded);
      vector = stage;
    }
    return stage;
  }
}
