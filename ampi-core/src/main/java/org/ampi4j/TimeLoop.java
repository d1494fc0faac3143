package org.ampi4j;

import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import org.ampi4j.tape.Arguments;
import org.jspecify.annotations.Nullable;

/**
 * A loop whose gradient takes bounded memory: it keeps a few snapshots of its state, and the
 * reverse sweep runs steps again, messages included. Wildcards, probes, {@link Request#waitAny} and
 * the tests then give what they gave at first. Where nothing is recorded, or inside another loop's
 * step, it is a plain loop.
 *
 * {@snippet :
 * Real misfit = TimeLoop.of(comm).state(u).scratch(next).snapshots(20).sum(1000, step -> {
 *   grid.exchange(u);
 *   Kernel.forEach(grid.interior(), i -> next.put(i, u.at(i) + rate.at() * (u.at(i - 1) - u.at(i))));
 *   u.swap(next);
 *   return u.get(gauge).subtract(measured[step]).pow(2);
 * });
 * }
 *
 * <p>A step may read any array or {@link Real}, and gets their derivatives, even if the program
 * overwrites them after the loop. It may change any {@link RealArray}. Of all else it may change
 * only its {@link #state(Object) state}, and what it reads must stay as it is until the reverse
 * sweep. The arrays and {@code Real}s that it makes end with it.
 *
 * <p>Running a loop is a collective call, and both ends of every message belong in one step. If a
 * message, request or epoch crosses a step's boundary, or a step that runs again does something
 * else, every rank gets an {@link org.ampi4j.types.AmpiException}; if it makes other calls, the
 * communicator is freed too. Ranks whose budgets differ all use the smallest.
 */
public final class TimeLoop {
  /**
   * How far a sweep has come.
   *
   * @param reverse whether it is the reverse sweep, which may report several steps at once
   * @param done the steps that this sweep has finished
   * @param steps the steps in all; {@link Comm#UNDEFINED} in the first sweep under a condition
   */
  public record Progress(boolean reverse, int done, int steps) {}

  /** Either the snapshots in memory or their bytes are 0. */
  record Budget(int snapshots, long bytes, int onDisk, @Nullable Path folder) {
    /** Beside its snapshots, a loop holds its last state, and the one that it has to arrive at. */
    private static final int EXTRA_STATES = 2;

    /** More are of no use, and sums of counts must not overflow. */
    private static final int MOST = 1 << 29;

    boolean isInBytes() {
      return bytes > 0;
    }

    int inMemory(long stateBytes) {
      return Math.clamp(isInBytes() ? bytes / stateBytes - EXTRA_STATES : snapshots, 0, MOST);
    }
  }

  private static final int DEFAULT_SNAPSHOTS = 20;

  private final Comm comm;
  private final LoopState.Named arrays = new LoopState.Named();
  private Budget budget = new Budget(DEFAULT_SNAPSHOTS, 0, 0, null);
  private Consumer<Progress> progress = _ -> {};

  private TimeLoop(Comm comm) {
    this.comm = comm;
  }

  /**
   * A loop of all ranks of {@code comm}, with 20 snapshots. Its settings return the loop itself.
   */
  public static TimeLoop of(Comm comm) {
    return new TimeLoop(comm);
  }

  /**
   * Adds to what steps pass on to each other: a {@link RealArray}, {@link FloatArray} or {@link
   * ComplexArray}, of which a view stands for the whole, an array of {@link Real}, an array of
   * primitive numbers, or a {@link Window} or {@link Segments} on such arrays that steps use.
   * Off-heap arrays that steps change count as state even if they are not named, except under a
   * budget of {@link #memory}.
   */
  public TimeLoop state(Object array) {
    switch (array) {
      case RealArray cells -> arrays.state().add(cells);
      case FloatArray floats -> arrays.state().add(floats.cells);
      case ComplexArray complex -> arrays.state().addAll(List.of(complex.re(), complex.im()));
      case Window window -> {
        arrays.windows().add(window);
        if (window.memory != null) {
          var _ = state(window.memory);
        }
      }
      case Segments space -> {
        arrays.spaces().add(space);
        space.windows().forEach(this::state);
      }
      case Real[] numbers -> arrays.numbers().add(numbers);
      case double[] values -> passive(MemorySegment.ofArray(values), true);
      case float[] values -> passive(MemorySegment.ofArray(values), false);
      case long[] values -> passive(MemorySegment.ofArray(values), false);
      case int[] values -> passive(MemorySegment.ofArray(values), false);
      case short[] values -> passive(MemorySegment.ofArray(values), false);
      case char[] values -> passive(MemorySegment.ofArray(values), false);
      case byte[] values -> passive(MemorySegment.ofArray(values), false);
      default ->
          throw bad(
              "a %s cannot be state; keep its numbers in a RealArray, or in an array of Real or of primitive numbers"
                  .formatted(array.getClass().getSimpleName()));
    }
    return this;
  }

  /** As {@link #state(Object)} for each. */
  public TimeLoop state(Object first, Object second, Object... more) {
    state(first).state(second);
    if (more instanceof Real[] numbers) {
      return state(numbers);
    }
    List.of(more).forEach(this::state);
    return this;
  }

  private void passive(MemorySegment memory, boolean doubles) {
    arrays.passive().add(new LoopState.Passive(memory, doubles));
  }

  /**
   * Leaves arrays out of the snapshots. A step must write their cells before it reads them, except
   * for cells that always hold what they held before the loop. After the loop, only such cells and
   * what the last step wrote may be used. Snapshots take or leave whole arrays, so a view of a part
   * of one makes that array {@link #state(Object) state}.
   */
  public TimeLoop scratch(RealArray... work) {
    for (RealArray array : work) {
      (array.isWhole() ? arrays.scratch() : arrays.state()).add(array);
    }
    return this;
  }

  /**
   * Sets the budget to so many snapshots in memory, at least 1. Beside them, the loop holds two
   * more copies of the state and the scratch, the other arrays that steps use, and the tape of one
   * step. Where snapshots are free, their room takes the tapes of further steps.
   */
  public TimeLoop snapshots(int count) {
    if (count < 1) {
      throw bad("it needs at least 1 snapshot, not " + count);
    }
    budget = new Budget(count, 0, budget.onDisk, budget.folder);
    return this;
  }

  /**
   * Sets the budget to as many {@link #snapshots} as fit in so many bytes on this rank, together
   * with the two further copies of the state.
   */
  public TimeLoop memory(long bytes) {
    if (bytes < 1) {
      throw bad("its memory must be positive, not " + bytes);
    }
    budget = new Budget(0, bytes, budget.onDisk, budget.folder);
    return this;
  }

  /**
   * Adds so many snapshots in files of an existing folder, which ranks may share. No file outlives
   * the evaluation. If one cannot be written, every rank gets an {@link
   * org.ampi4j.types.AmpiException}.
   */
  public TimeLoop spill(Path folder, int snapshots) {
    if (snapshots < 0) {
      throw bad("it cannot spill %d snapshots".formatted(snapshots));
    }
    budget = new Budget(budget.snapshots, budget.bytes, Math.min(snapshots, Budget.MOST), folder);
    return this;
  }

  /**
   * Has both sweeps report to a listener on this rank. It must not communicate, nor read the state,
   * whose arrays may keep their old numbers until the loop ends.
   */
  public TimeLoop progress(Consumer<Progress> listener) {
    progress = listener;
    return this;
  }

  /** Runs steps 0 to {@code steps - 1}. */
  public void forEach(int steps, IntConsumer step) {
    var _ = sum(steps, withoutTerm(step));
  }

  /** Runs steps 0 to {@code steps - 1}, and gives this rank's sum of what they return. */
  public Real sum(int steps, IntFunction<Real> step) {
    if (steps < 0) {
      throw bad("it cannot take %d steps".formatted(steps));
    }
    return run(new Checkpoints.Steps(steps, _ -> true, step)).sum;
  }

  /**
   * Runs steps from 0 while a condition on the next step's number holds, and says how many. The
   * condition runs as a part of that step, and must give the same answer on all ranks.
   */
  public int forEachWhile(IntPredicate more, IntConsumer step) {
    return run(new Checkpoints.Steps(Comm.UNDEFINED, more, withoutTerm(step))).steps;
  }

  /** As {@link #forEachWhile}, but gives this rank's sum of what the steps return. */
  public Real sumWhile(IntPredicate more, IntFunction<Real> step) {
    return run(new Checkpoints.Steps(Comm.UNDEFINED, more, step)).sum;
  }

  private static IntFunction<Real> withoutTerm(IntConsumer step) {
    return number -> {
      step.accept(number);
      return Real.ZERO;
    };
  }

  private static final class Outcome {
    int steps;
    Real sum = Real.ZERO;
    boolean stopped;
  }

  private Outcome run(Checkpoints.Steps steps) {
    comm.raw.requireUsable("TimeLoop");
    Evaluation evaluation = comm.state.differentiating();
    Outcome outcome = new Outcome();
    if (evaluation != null && evaluation.recording != null && comm.state.enclosure == null) {
      Checkpoints loop = new Checkpoints(comm, arrays, budget, steps, progress);
      outcome.sum = loop.run();
      outcome.steps = loop.count();
      return outcome;
    }
    while (outcome.steps != steps.count() && !outcome.stopped) {
      comm.state.tidily(() -> plainStep(steps, outcome));
    }
    return outcome;
  }

  private void plainStep(Checkpoints.Steps steps, Outcome outcome) {
    outcome.stopped = !steps.more().test(outcome.steps);
    if (!outcome.stopped) {
      outcome.sum = outcome.sum.add(steps.term().apply(outcome.steps++));
      progress.accept(new Progress(false, outcome.steps, steps.count()));
    }
  }

  private IllegalArgumentException bad(String problem) {
    return new Arguments(comm.raw, "TimeLoop").bad(problem);
  }
}
