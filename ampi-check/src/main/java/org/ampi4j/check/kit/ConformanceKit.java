package org.ampi4j.check.kit;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.util.stream.Stream;
import org.ampi4j.check.program.Program;
import org.ampi4j.tool.Communicator;
import org.ampi4j.tool.Job;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * The tests that a binding must pass. Extend it once for each mode of your tool, and JUnit 5 runs
 * small cases with known derivatives, simplest first, and then random programs of all calls against
 * a serial model. Ranks are threads on seeded schedules, so a failure repeats, and a deadlock is
 * reported.
 */
@SuppressWarnings("exports") // Only those who use the kit need JUnit, and require it themselves.
public abstract class ConformanceKit {
  private static final int MOST_RANKS = 6;

  /** For subclasses. */
  protected ConformanceKit() {}

  /**
   * Starts an evaluation on one rank. All ranks of {@code comm} call it, each on its own thread.
   *
   * @param inputs the values of the trial's numbers, which are independent variables
   * @param direction their tangents, for a trial in tangent mode
   */
  protected abstract Trial start(Communicator comm, double[] inputs, double[] direction);

  /** How many random programs to run; by default 100. */
  protected int programs() {
    return 100;
  }

  /** Runs a body on so many ranks, from 1 to 6. Override it to use the processes of an MPI job. */
  protected void launch(int ranks, long seed, Job.Body body) {
    Job.runSeeded(ranks, seed, seed % 2 == 1, body);
  }

  /** A test for each case. */
  @TestFactory
  public final Stream<DynamicTest> cases() {
    return Cases.ALL.stream()
        .map(
            example ->
                dynamicTest(
                    example.name(),
                    () -> {
                      for (int seed = 0; seed < 2; seed++) {
                        launch(
                            example.ranks(),
                            seed,
                            world ->
                                example.check(
                                    world, (inputs, direction) -> start(world, inputs, direction)));
                      }
                    }));
  }

  /** Fails at the first program whose values or derivatives differ from its serial model's. */
  @Test
  public final void randomPrograms() {
    for (int number = 0; number < programs(); number++) {
      Program program = Program.numbered(number, MOST_RANKS, Program.KINDS);
      try {
        launch(program.ranks(), number, world -> check(world, program));
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError("in %s: %s".formatted(program, e.getMessage()), e);
      }
    }
  }

  private void check(Communicator world, Program program) {
    int rank = world.rank();
    try (Trial trial = start(world, program.inputs().on(rank), program.direction(0).on(rank))) {
      program.play(rank, new ToolPlayer(new Stage(world, trial)));
      program.outputs().require("the value", rank, trial.values());
      switch (trial) {
        case Trial.Tangent tangent ->
            program.tangent(0).require("the tangent", rank, tangent.tangents());
        case Trial.Adjoint adjoint ->
            program
                .adjoint(0)
                .require("the adjoint", rank, adjoint.adjoints(program.seed(0).on(rank)));
      }
    }
  }
}
