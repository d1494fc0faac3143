package org.ampi4j.kernel;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A vectorial stage. Until the JIT has compiled it, code on the Vector API allocates every vector
 * and is a hundred times slower. So the stage starts in the {@link Interpreter}, and once it is
 * hot, a background thread exercises the vector code on dummy cells until it is seen to be fast.
 */
final class TieredStage extends Stage {
  /** Interpreting this many cells costs about what compiling does, however long the stage. */
  private static final long HOT = 8_000_000;

  /** What starting an operation costs the interpreter, in cells. */
  private static final int START = 64;

  /** A trial is about this many vector operations. */
  private static final int TRIAL = 1000;

  /** So many reach from one edge of a piece over its middle to the other. */
  private static final int FEWEST_VECTORS = 6;

  /** Between what a compiled operation takes and what an allocating one does. */
  private static final int FAST_NANOS = 5;

  /** Calls with no cells are cheap, and count towards the JIT's threshold like any other. */
  private static final int EMPTY_CALLS = 500;

  /** The JIT drops a method from its queue if that has not been called for 50 ms. */
  private static final Duration PAUSE = Duration.ofMillis(4);

  private static final int PAUSES_PER_TRIAL = 3;
  private static final int MOST_TRIALS = 2500;

  private static final Executor BACKGROUND =
      new ThreadPoolExecutor(
          0,
          1,
          1,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          Thread.ofPlatform()
              .name("ampi-kernel-warm-up")
              .daemon()
              .inheritInheritableThreadLocals(false)
              .factory());

  /** The cells that have been interpreted. It is an estimate: threads update it without a lock. */
  static final class Work {
    private long cells;
  }

  private final Section section;
  private final Lanes lanes;
  private final boolean guarded;
  private final Interpreter interpreter;
  private final AtomicBoolean submitted = new AtomicBoolean();

  private final Work work;

  private @Nullable Stage vector;
  private volatile @Nullable Stage compiled;

  TieredStage(Section section, Lanes lanes) {
    this(section, lanes, true, new Work());
  }

  /** One of the two stages of a {@link Speculation}, which get hot together. */
  TieredStage(Section section, Lanes lanes, boolean guarded, Work work) {
    this.work = work;
    this.guarded = guarded;
    this.section = section;
    this.lanes = lanes;
    this.interpreter = new Interpreter(section, lanes, guarded);
  }

  @Override
  void run(Piece piece, int length) {
    Stage stage = compiled;
    if (stage == null || piece.workspace.tier != Tier.AUTO) {
      stage = choose(piece.workspace, Math.min(length, piece.limit) - piece.start);
    }
    stage.run(piece, length);
  }

  private Stage choose(Workspace workspace, int cells) {
    Tier tier = workspace.nextTier();
    if (Vectors.WIDTH == 0 || tier == Tier.INTERPRETED) {
      return interpreter;
    } else if (tier == Tier.VECTOR) {
      return vector();
    }
    if (work.cells < HOT) {
      work.cells += START + cells;
    } else if (!submitted.get() && !submitted.getAndSet(true)) {
      BACKGROUND.execute(this::warmUp);
    }
    return interpreter;
  }

  private synchronized Stage vector() {
    if (vector == null) {
      vector = VectorEmitter.stage(section, lanes, guarded);
    }
    return vector;
  }

  /** If the code never gets fast, as in a JVM without C2, the interpreter stays. */
  private void warmUp() {
    Stage stage = vector();
    int operations = (int) section.nodes.stream().filter(node -> node.varying).count();
    int vectors = Math.clamp(TRIAL / operations, FEWEST_VECTORS, Lane.PIECE / Vectors.WIDTH);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment cells = arena.allocate(lanes.reach() * Double.BYTES, Lane.ALIGNMENT);
      Piece dummy = new Piece(new Workspace(), lanes);
      Arrays.fill(dummy.bases, cells.address() + Lane.ALIGNMENT);
      for (int trial = 0; trial < MOST_TRIALS; trial++) {
        if (isFast(stage, dummy, vectors, operations)) {
          compiled = stage;
          return;
        }
        for (int call = 1; call <= EMPTY_CALLS * PAUSES_PER_TRIAL; call++) {
          stage.run(dummy, 0);
          if (call % EMPTY_CALLS == 0) {
            LockSupport.parkNanos(PAUSE.toNanos());
          }
        }
      }
    }
  }

  /** The first runs fill the caches, and take every branch: they stop, or end within a vector. */
  private static boolean isFast(Stage stage, Piece dummy, int vectors, int operations) {
    int length = vectors * Vectors.WIDTH - 1;
    dummy.tolerance = -1;
    stage.run(dummy, length);
    dummy.limit = Piece.NO_LIMIT;
    dummy.tolerance = Vectors.WIDTH;
    stage.run(dummy, length);
    long start = System.nanoTime();
    stage.run(dummy, length);
    return System.nanoTime() - start < (long) FAST_NANOS * vectors * operations;
  }
}
