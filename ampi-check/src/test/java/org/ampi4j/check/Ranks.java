package org.ampi4j.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.ampi4j.Ampi;
import org.ampi4j.Comm;
import org.ampi4j.testing.MpiSuite;

/** Runs a body on the transport under test. */
public final class Ranks {
  private Ranks() {}

  /**
   * On the first processes of the MPI job, or else on threads, in parallel and under several
   * schedules.
   */
  public static void run(int ranks, Ampi.Body body) {
    runOnce(ranks, body);
    for (int seed = 0; seed < 4 && !MpiSuite.inside(); seed++) {
      Ampi.runSeeded(ranks, seed, seed % 2 == 0, body);
    }
  }

  /** On the first processes of the MPI job, or else on parallel threads. */
  public static void runOnce(int ranks, Ampi.Body body) {
    if (!MpiSuite.inside()) {
      Ampi.run(ranks, body);
      return;
    }
    assertThat(ranks).isLessThanOrEqualTo(MpiSuite.processes());
    Ampi.run(
        world -> {
          Comm first = world.create(world.group().incl(IntStream.range(0, ranks).toArray()));
          if (first != null) {
            body.run(first);
          }
        });
  }
}
