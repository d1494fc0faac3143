package org.ampi4j.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.ampi4j.testing.MpiSuite;
import org.ampi4j.transport.ThreadRanks.Options;

/** Runs a body on the transport under test. */
final class Ranks {
  private Ranks() {}

  /** On the first processes of the MPI job, or else on threads under several schedules. */
  static void run(int ranks, Rank.Body body) {
    runOnce(ranks, body);
    if (!MpiSuite.inside()) {
      ThreadRanks.run(ranks, new Options(-1, OptionalLong.empty()), body.onWorld());
      for (long seed = 0; seed < 6; seed++) {
        long eagerLimit = seed % 2 == 0 ? 1024 : -1;
        ThreadRanks.run(ranks, new Options(eagerLimit, OptionalLong.of(seed)), body.onWorld());
      }
    }
  }

  static void runOnce(int ranks, Rank.Body body) {
    if (!MpiSuite.inside()) {
      ThreadRanks.run(ranks, body.onWorld());
      return;
    }
    assertThat(ranks).isLessThanOrEqualTo(MpiSuite.processes());
    NativeMpi.run(
        endpoint -> {
          if (endpoint.world().rank() < ranks) {
            Link link = endpoint.world().subset(IntStream.range(0, ranks).toArray(), 0);
            body.run(new Rank(endpoint, link));
            link.free();
          }
        });
  }
}
