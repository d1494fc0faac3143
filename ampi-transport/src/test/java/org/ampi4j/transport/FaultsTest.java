package org.ampi4j.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.ampi4j.testing.Launch;
import org.ampi4j.testing.Outcome;
import org.ampi4j.transport.FaultyJob.Fault;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever goes wrong on one process, the whole MPI job ends, and leaves no process behind. */
class FaultsTest {
  @TempDir Path folder;

  private Outcome run(Fault fault, Map<String, String> environment) {
    String test = "" + ProcessHandle.current().pid();
    Launch launch = Launch.java(FaultyJob.class, fault.name(), folder.toString(), test).onMpi(3);
    environment.forEach(launch::with);
    Outcome job = launch.within(Duration.ofMinutes(1)).run();
    List<File> ids = List.of(folder.toFile().listFiles());
    assertThat(ids).as("%s", job).hasSize(3);
    assertThat(ids.stream().flatMap(id -> ProcessHandle.of(Long.parseLong(id.getName())).stream()))
        .allSatisfy(left -> assertThat(left.onExit()).succeedsWithin(Duration.ofSeconds(10)));
    return job;
  }

  private String failure(Fault fault, Map<String, String> environment) {
    Outcome job = run(fault, environment);
    assertThat(job.exitCode()).as("%s", job).isNotZero();
    return job.err();
  }

  @Test
  void anExceptionNamesItsRankAndCause() {
    assertThat(failure(Fault.EXCEPTION, Map.of()))
        .contains("rank 1: java.lang.ArithmeticException: the first cause");
  }

  @ParameterizedTest
  @EnumSource(names = {"EXIT", "KILL", "CTRL_C"})
  void anExitOrASignalInTheMidstOfARunFailsTheJob(Fault fault) {
    failure(fault, Map.of());
  }

  @Test
  void aProcessThatSkipsARunIsMissed() {
    assertThat(failure(Fault.SKIPPED_RUN, Map.of())).contains("1 of the processes exited");
  }

  @Test
  void atTheTimeoutEachRankSaysWhatItWaitsFor() {
    assertThat(failure(Fault.DEADLOCK, Map.of("AMPI_TIMEOUT", "3")))
        .contains(
            "rank 0: waits for recv from rank 1 with tag 7, and has done so for the 3 s",
            "rank 1: waits for recv from rank 0 with tag 7\n",
            "rank 2: waits for the others to finish");
  }

  @Test
  void theTimeoutCoversMakingACommunicator() {
    assertThat(failure(Fault.MISSING_MEMBER, Map.of("AMPI_TIMEOUT", "2.5")))
        .contains("rank 0: waits for the other members to create a communicator of ranks [0, 2]");
  }

  @Test
  void theTimeoutCoversAFlush() {
    Map<String, String> environment = new HashMap<>(MpiSuiteTest.TCP);
    environment.put("AMPI_TIMEOUT", "3");
    assertThat(failure(Fault.UNSERVED_ACCESS, environment))
        .contains("rank 0: waits for one-sided accesses to rank 1");
  }

  @Test
  void theTimeoutSparesAProcessThatWorksOnAfterTheLastRun() {
    run(Fault.SLOW_EXIT, Map.of("AMPI_TIMEOUT", "2.5")).assertSucceeded();
  }

  @Test
  void theTimeoutIsInSecondsAndZeroMeansNone() {
    assertThat(Stream.of(" 60 ", "0.25", "0").map(WaitLimit::parse).flatMap(Optional::stream))
        .containsExactly(Duration.ofMinutes(1), Duration.ofMillis(250));
  }

  @ParameterizedTest
  @ValueSource(strings = {"-1", "1,5", "5m", "NaN", "99999999999"})
  void anyOtherTimeoutIsRefused(String setting) {
    assertThatThrownBy(() -> WaitLimit.parse(setting))
        .hasMessageContainingAll("AMPI_TIMEOUT", setting, "seconds");
  }
}
