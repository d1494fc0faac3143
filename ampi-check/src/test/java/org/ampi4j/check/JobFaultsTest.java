package org.ampi4j.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import org.ampi4j.Ampi;
import org.ampi4j.Comm;
import org.ampi4j.Derivatives;
import org.ampi4j.Objective;
import org.ampi4j.Op;
import org.ampi4j.Real;
import org.ampi4j.testing.Launch;
import org.ampi4j.testing.OnBothTransports;
import org.ampi4j.testing.Outcome;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** One rank's fault ends the whole job, with no timeout set. */
@Timeout(120)
class JobFaultsTest {
  @AfterEach
  void forgetTheLimit() {
    System.clearProperty(Fault.LIMIT);
  }

  @ParameterizedTest
  @EnumSource(Fault.class)
  void onThreads(Fault fault) {
    System.setProperty(Fault.LIMIT, "1M");
    assertThatThrownBy(() -> Ampi.run(3, fault::run))
        .hasMessageContainingAll(fault.words.toArray(String[]::new));
  }

  @ParameterizedTest
  @EnumSource(Fault.class)
  void onMpi(Fault fault) {
    Outcome outcome =
        Launch.java(List.of("-D" + Fault.LIMIT + "=1M"), Fault.class, fault.name())
            .onMpi(3)
            .within(Duration.ofSeconds(100))
            .run();
    assertThat(outcome.timedOut()).isFalse();
    assertThat(outcome.exitCode()).isNotZero();
    assertThat(outcome.err()).contains(fault.words);
  }

  @Test
  @OnBothTransports
  void aSlowRankIsNoFault() {
    Ranks.runOnce(
        3,
        comm -> {
          if (comm.rank() == 1) {
            Thread.sleep(1500);
          }
          assertThat(Derivatives.gradient(comm, Comm::sum, new double[1]).toArray())
              .containsOnly(1);
        });
  }

  @Test
  @OnBothTransports
  void afterAllRanksHaveCaughtAFullTapeTheNextGradientIsRight() {
    System.setProperty(Fault.LIMIT, "0.5 MiB");
    Ranks.runOnce(
        2,
        comm -> {
          int[] rounds = {100_000};
          Objective f =
              (c, x) -> {
                Real y = x.get(0);
                for (int k = 0; k < rounds[0]; k++) {
                  y = c.allReduce(y.multiply(x.get(0)), Op.SUM);
                }
                return y;
              };
          double[] x = {comm.rank() + 2};
          assertThatThrownBy(() -> Derivatives.gradient(comm, f, x)).hasMessageContaining("limit");
          rounds[0] = 1;
          assertThat(Derivatives.gradient(comm, f, x).toArray()).containsExactly(2 * x[0]);
        });
  }

  @Test
  void aLimitThatIsNoSizeIsNamed() {
    System.setProperty(Fault.LIMIT, "plenty");
    assertThatThrownBy(() -> Ampi.run(1, Comm::barrier))
        .hasMessageContainingAll("AMPI_TAPE_LIMIT", "plenty");
  }
}
