package org.ampi4j.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.ampi4j.testing.Launch;
import org.ampi4j.testing.Mpirun;
import org.ampi4j.testing.Outcome;
import org.ampi4j.transport.FaultyJob.Fault;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever goes wrong on one rank, the whole job ends, and leaves no process or file behind. */
class FaultsTest {
  /** Where Open MPI 4 and 5 keep their sessions and their shared memory. */
  private static final List<String> TEMPORARY_FOLDERS =
      List.of(
          "TMPDIR",
          "OMPI_MCA_orte_tmpdir_base",
          "OMPI_MCA_btl_vader_backing_directory",
          "OMPI_MCA_btl_sm_backing_directory");

  @TempDir Path processIds;
  @TempDir Path temporary;

  private Launch launch(Fault fault) {
    String test = "" + ProcessHandle.current().pid();
    return Launch.java(FaultyJob.class, fault.name(), processIds.toString(), test);
  }

  private Outcome run(Launch launch, int processes) {
    TEMPORARY_FOLDERS.forEach(variable -> launch.with(variable, temporary.toString()));
    Outcome job = launch.within(Duration.ofMinutes(1)).run();
    List<File> ids = List.of(processIds.toFile().listFiles());
    assertThat(ids).as("%s", job).hasSize(processes);
    assertThat(ids.stream().flatMap(id -> ProcessHandle.of(Long.parseLong(id.getName())).stream()))
        .allSatisfy(left -> assertThat(left.onExit()).succeedsWithin(Duration.ofSeconds(10)));
    try (Stream<Path> files = Files.walk(temporary)) {
      assertThat(files.filter(Files::isRegularFile)).isEmpty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return job;
  }

  private Outcome run(Fault fault, Map<String, String> environment) {
    Launch launch = launch(fault).onMpi(3);
    environment.forEach(launch::with);
    return run(launch, 3);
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

  @Test
  void anExceptionEndsThreadRanksEvenWhileOneComputes() {
    Outcome job = run(launch(Fault.EXCEPTION), 1);
    assertThat(job.exitCode()).isNotZero();
    assertThat(job.err()).contains("rank 1: the first cause");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void ctrlCEndsThreadRanks() {
    // Tests that a shell runs in the background would pass on its deafness to the signal.
    Launch launch = launch(Fault.CTRL_C).under("env", "--default-signal=INT");
    assertThat(run(launch, 1).exitCode()).isEqualTo(130);
  }

  @Test
  void ctrlCEndsAnMpiJob() {
    failure(Fault.CTRL_C, Map.of());
  }

  @Test
  void theLauncherReportsAKilledRank() {
    Outcome job = run(Fault.KILL, Map.of());
    assertThat(job.exitCode()).as("%s", job).isNotZero();
    assertThat(job.out() + job.err()).contains("signal 9");
  }

  @Test
  void anExitInTheMidstOfARunFailsTheJobEvenWithCodeZero() {
    assertThat(failure(Fault.EXIT, Map.of()))
        .containsPattern("rank 1: .*System.exit was called")
        .contains("FaultyJob.strike");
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
  void theTimeoutCoversOneSidedAccess() {
    Map<String, String> environment = new HashMap<>(Mpirun.TCP);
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
