package org.ampi4j.check;

import static org.ampi4j.check.Example.inputs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.ampi4j.Ampi;
import org.ampi4j.Comm;
import org.ampi4j.Decomposition;
import org.ampi4j.Derivatives;
import org.ampi4j.Kernel;
import org.ampi4j.Objective;
import org.ampi4j.Op;
import org.ampi4j.Real;
import org.ampi4j.RealArray;
import org.ampi4j.TimeLoop;
import org.ampi4j.types.AmpiException;

/** Random loops on three arrays, of which any may be called scratch, rightly or not. */
class ScratchTest {
  private static final int ARRAYS = 3;
  private static final List<Kind> KINDS =
      List.of(
          Kind.EXCHANGE_AND_STENCIL,
          Kind.EXCHANGE_AND_STENCIL,
          Kind.STENCIL,
          Kind.SWAP,
          Kind.SWAP,
          Kind.TERM);

  private enum Kind {
    EXCHANGE_AND_STENCIL,
    STENCIL,
    SWAP,
    TERM
  }

  /** It is made in every step, or in every other one. */
  private record Move(Kind kind, int from, int to, int period) {}

  private static final class Loop {
    final List<Move> moves = new ArrayList<>();
    final int steps;
    final int snapshots;
    final boolean openEnded;
    final int[] scratch;
    final int[] started;
    final int[] used;

    Loop(long seed) {
      var random = new SplittableRandom(seed);
      for (int left = random.nextInt(2, 6); left > 0; left--) {
        Kind kind = KINDS.get(random.nextInt(KINDS.size()));
        int from = random.nextInt(ARRAYS);
        int to = (from + random.nextInt(1, ARRAYS)) % ARRAYS;
        moves.add(new Move(kind, from, to, random.nextInt(6) == 0 ? 2 : 1));
      }
      steps = random.nextInt(1, 13);
      snapshots = random.nextInt(1, 7);
      openEnded = random.nextInt(3) == 0;
      scratch = some(random);
      started = some(random);
      used = some(random);
    }

    static int[] some(SplittableRandom random) {
      return random.ints(random.nextInt(1, ARRAYS), 0, ARRAYS).distinct().toArray();
    }

    List<Move> moves(int step) {
      return moves.stream().filter(move -> step % move.period == 0).toList();
    }

    /** Whether nothing reads the cells that scratch has at the start of a step. */
    boolean keepsItsPromiseAt(int first) {
      // For each array, whether its interior and its ghost cells are stale.
      List<boolean[]> stale = new ArrayList<>();
      IntStream.range(0, ARRAYS).forEach(_ -> stale.add(new boolean[2]));
      IntStream.of(scratch).forEach(k -> Arrays.fill(stale.get(k), true));
      for (int step = first; step < steps; step++) {
        for (Move move : moves(step)) {
          boolean[] from = stale.get(move.from);
          if (move.kind == Kind.SWAP) {
            Collections.swap(stale, move.from, move.to);
          } else if (from[0] || (move.kind == Kind.STENCIL && from[1])) {
            return false;
          } else if (move.kind != Kind.TERM) {
            from[1] = false;
            stale.get(move.to)[0] = false;
          }
        }
      }
      return IntStream.of(used).noneMatch(k -> stale.get(k)[0]);
    }

    Objective objective(Decomposition rod, boolean checkpointed) {
      return (comm, x) -> {
        RealArray[] arrays = {rod.zeros(), rod.zeros(), rod.zeros()};
        IntStream.of(started).forEach(k -> arrays[k].block(rod.interior()).copyFrom(x));
        IntFunction<Real> step =
            number -> {
              Real term = Real.ZERO;
              for (Move move : moves(number)) {
                term = term.add(make(move.kind, rod, x, arrays[move.from], arrays[move.to]));
              }
              return term;
            };
        TimeLoop loop = TimeLoop.of(comm).snapshots(snapshots);
        IntStream.of(scratch).forEach(k -> loop.scratch(arrays[k]));
        Real sum;
        if (checkpointed) {
          sum = openEnded ? loop.sumWhile(number -> number < steps, step) : loop.sum(steps, step);
        } else {
          sum = IntStream.range(0, steps).mapToObj(step).reduce(Real.ZERO, Real::add);
        }
        for (int k : used) {
          RealArray last = arrays[k];
          sum = sum.add(Kernel.sum(rod.interior(), i -> Math.sin(last.at(i) + i)));
        }
        return comm.allReduce(sum.add(x.get(0)), Op.SUM);
      };
    }

    static Real make(Kind kind, Decomposition rod, RealArray x, RealArray a, RealArray b) {
      switch (kind) {
        case SWAP -> a.swap(b);
        case TERM -> {
          return a.get(1).sin();
        }
        case EXCHANGE_AND_STENCIL, STENCIL -> {
          if (kind == Kind.EXCHANGE_AND_STENCIL) {
            rod.exchange(a);
          }
          Kernel.forEach(
              rod.interior(),
              i -> b.put(i, Math.sin(a.at(i - 1) - 0.4 * a.at(i + 1)) + 0.2 * x.at(i - 1)));
        }
      }
      return Real.ZERO;
    }
  }

  @Property(tries = 200, seed = "1")
  void aLoopIsRightOrElseHasBrokenItsPromiseAndIsRefused(@ForAll long seed) {
    Loop loop = new Loop(seed);
    assertTimeoutPreemptively(
        Duration.ofMinutes(1), () -> Ampi.run(2, comm -> check(comm, loop, seed % 3 == 0)));
  }

  private static void check(Comm comm, Loop loop, boolean secondOrder) {
    var rod = Decomposition.rows(comm, 1, 6);
    double[] expected = derivative(comm, loop.objective(rod, false), secondOrder);
    try {
      assertThat(derivative(comm, loop.objective(rod, true), secondOrder))
          .containsExactly(expected, within(1e-7));
    } catch (AmpiException refusal) {
      assertThat(refusal).hasMessageContaining("left in scratch");
      assertThat(IntStream.range(0, loop.steps).allMatch(loop::keepsItsPromiseAt)).isFalse();
    }
  }

  private static double[] derivative(Comm comm, Objective f, boolean secondOrder) {
    double[] x = inputs(comm, 3);
    return secondOrder
        ? Derivatives.hessianTimes(comm, f, x, x).get(0)
        : Derivatives.gradient(comm, f, x).toArray();
  }
}
