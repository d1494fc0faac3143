package org.ampi4j.check.program;

import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.ampi4j.Comm;
import org.ampi4j.Derivatives;
import org.ampi4j.Objective;
import org.ampi4j.Products;
import org.ampi4j.RealArray;
import org.ampi4j.TangentMode;
import org.ampi4j.TimeLoop;
import org.ampi4j.VectorFunction;

/**
 * Holds core, in every mode, against a program's serial model, the dot-product identity and
 * differences.
 */
public final class CoreProof {
  private static final double[] STEPS = {1e-6, 1e-8, 1e-4};

  /** Makes a function that plays a program. */
  @FunctionalInterface
  public interface Staging {
    /** The function; if {@code twice}, it will be differentiated twice. */
    VectorFunction of(Program program, boolean twice);
  }

  private final Comm comm;
  private final Program program;
  private final int rank;
  private final double[] x;

  private CoreProof(Comm comm, Program program) {
    this.comm = comm;
    this.program = program;
    rank = comm.rank();
    x = program.inputs().on(rank);
  }

  /**
   * Plays a program from start to end, with its cells in a {@link RealArray} or else a {@code
   * Real[]}.
   */
  public static Staging straight(boolean asObjects) {
    return (program, twice) ->
        (comm, x) -> {
          CorePlayer player =
              new CorePlayer(
                  comm,
                  x,
                  asObjects,
                  twice ? CorePlayer.tracedComposition() : CorePlayer.COMPOSE_BY_RULE);
          program.play(comm.rank(), player);
          return player.cells();
        };
  }

  /**
   * Runs all checks. All ranks call it, and there are as many as the program has.
   *
   * @param lanes from 1 to {@link Program#LANES}
   * @throws AssertionError on a rank that finds a fault
   */
  public static void check(Comm comm, Program program, Staging staging, int lanes) {
    CoreProof proof = new CoreProof(comm, program);
    proof.firstOrder(staging.of(program, false), lanes);
    proof.secondOrder(staging.of(program, true), lanes);
  }

  /** As {@link #check}, for the recorded modes, with each phase as a step of a {@link TimeLoop}. */
  public static void checkCheckpointed(
      Comm comm, Program program, boolean asObjects, int snapshots, int lanes) {
    VectorFunction f =
        (c, x) -> {
          TimeLoop.of(c)
              .snapshots(snapshots)
              .forEach(
                  program.phases().size(),
                  step -> {
                    var player = new CorePlayer(c, x, asObjects, CorePlayer.tracedComposition());
                    program.phases().get(step).play(c.rank(), player);
                    if (asObjects) {
                      x.copyFrom(player.cells());
                    }
                  });
          return x;
        };
    CoreProof proof = new CoreProof(comm, program);
    Products reverse = Derivatives.pullback(comm, f, proof.x, proof.vectors(program::seed, lanes));
    proof.require("checkpointed reverse mode", reverse, program.outputs(), program::adjoint);
    proof.secondOrder(f, lanes);
  }

  private double[][] vectors(IntFunction<Program.Spread> lane, int lanes) {
    return IntStream.range(0, lanes).mapToObj(k -> lane.apply(k).on(rank)).toArray(double[][]::new);
  }

  private void require(
      String what, Products found, Program.Spread values, IntFunction<Program.Spread> expected) {
    values.require("in " + what + ", the value", rank, found.values());
    for (int lane = 0; lane < found.count(); lane++) {
      expected.apply(lane).require("in %s, lane %d".formatted(what, lane), rank, found.get(lane));
    }
  }

  private void firstOrder(VectorFunction f, int lanes) {
    program.outputs().require("the plain value", rank, Derivatives.values(comm, f, x));
    Products reverse = Derivatives.pullback(comm, f, x, vectors(program::seed, lanes));
    require("reverse mode", reverse, program.outputs(), program::adjoint);
    double[] direction = program.direction(0).on(rank);
    double[] seed = program.seed(0).on(rank);
    double slope = comm.dot(reverse.get(0), direction);
    double scale = 1 + comm.norm(reverse.get(0));
    for (TangentMode mode : TangentMode.values()) {
      Products forward =
          Derivatives.pushforward(comm, f, x, mode, vectors(program::direction, lanes));
      require(mode + " tangent mode", forward, program.outputs(), program::tangent);
      double other = comm.dot(forward.get(0), seed);
      if (!(Math.abs(other - slope) <= 1e-10 * scale)) {
        throw new AssertionError(
            "the slope is %s in reverse mode, but %s in %s tangent mode"
                .formatted(slope, other, mode));
      }
    }
    if (program.isSmooth()
        && Arrays.stream(STEPS)
            .noneMatch(
                step ->
                    Math.abs((valueAt(f, step) - valueAt(f, -step)) / (2 * step) - slope)
                        <= 1e-6 * scale)) {
      throw new AssertionError("no central difference gives the slope " + slope);
    }
  }

  private double valueAt(VectorFunction f, double step) {
    double[] moved = program.direction(0).on(rank);
    Arrays.setAll(moved, i -> x[i] + step * moved[i]);
    return comm.dot(Derivatives.values(comm, f, moved), program.seed(0).on(rank));
  }

  private void secondOrder(VectorFunction f, int lanes) {
    Objective weighted =
        (c, input) -> c.dot(f.evaluate(c, input), RealArray.of(program.seed(0).on(rank)));
    Products found =
        Derivatives.hessianTimes(comm, weighted, x, vectors(program::direction, lanes));
    require("second order", found, program.adjoint(0), program::curvature);
  }
}
