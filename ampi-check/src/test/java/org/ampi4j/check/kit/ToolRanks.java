package org.ampi4j.check.kit;

import java.util.stream.IntStream;
import org.ampi4j.check.Ranks;
import org.ampi4j.testing.MpiSuite;
import org.ampi4j.testing.OnBothTransports;
import org.ampi4j.tool.Job;

/** As {@link Ranks}, for tools. */
final class ToolRanks {
  private ToolRanks() {}

  /** On the first processes of the MPI job, or else on threads under a seeded schedule. */
  static void run(int ranks, long seed, Job.Body body) {
    if (!MpiSuite.inside()) {
      Job.runSeeded(ranks, seed, seed % 2 == 1, body);
      return;
    }
    Job.run(
        world -> {
          if (world.rank() < ranks) {
            body.run(world.createGroup(IntStream.range(0, ranks).toArray(), 0));
          }
        });
  }

  static void run(int ranks, Job.Body body) {
    run(ranks, 1, body);
  }

  /** The kit on the transport under test. */
  @OnBothTransports
  abstract static class Kit extends ConformanceKit {
    @Override
    protected int programs() {
      return MpiSuite.inside() ? 8 : super.programs();
    }

    @Override
    protected void launch(int ranks, long seed, Job.Body body) {
      run(ranks, seed, body);
    }
  }
}
