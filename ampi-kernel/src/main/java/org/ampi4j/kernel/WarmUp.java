package org.ampi4j.kernel;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Until the JIT has compiled it, code on the Vector API allocates every vector and is a hundred
 * times slower. So a background thread exercises it on dummy cells until it is seen to be fast.
 */
final class WarmUp {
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

  private WarmUp() {}

  /** If the code never gets fast, as in a JVM without C2, {@code ready} is not called. */
  static void start(Supplier<Stage> code, Section section, Lanes lanes, Consumer<Stage> ready) {
    BACKGROUND.execute(
        () -> {
          Stage stage = code.get();
          if (getsFast(stage, section, lanes)) {
            ready.accept(stage);
          }
        });
  }

  private static boolean getsFast(Stage stage, Section section, Lanes lanes) {
    int operations = section.varying().size();
    int vectors = Math.clamp(TRIAL / operations, FEWEST_VECTORS, Lane.PIECE / Vectors.WIDTH);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment cells = arena.allocate(lanes.reach() * Double.BYTES, Lane.ALIGNMENT);
      Piece dummy = new Piece(new Workspace(), lanes);
      Arrays.fill(dummy.bases, cells.address() + Lane.ALIGNMENT);
      for (int trial = 0; trial < MOST_TRIALS; trial++) {
        if (isFast(stage, dummy, vectors, operations)) {
          return true;
        }
        for (int call = 1; call <= EMPTY_CALLS * PAUSES_PER_TRIAL; call++) {
          stage.run(dummy, 0);
          if (call % EMPTY_CALLS == 0) {
            LockSupport.parkNanos(PAUSE.toNanos());
          }
        }
      }
    }
    return false;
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
