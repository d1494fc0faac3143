package org.ampi4j.transport;

import static java.lang.foreign.MemorySegment.NULL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import org.ampi4j.testing.Launch;
import org.ampi4j.testing.Mpirun;
import org.ampi4j.testing.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Finding the library, and joining a job. */
@EnabledOnOs(OS.LINUX)
class NativeMpiTest {
  static final class Describe {
    public static void main(String[] arguments) {
      System.out.println("launched: " + NativeMpi.launched() + "\n" + NativeMpi.describe());
    }
  }

  static final class Join {
    public static void main(String[] arguments) {
      NativeMpi.run(endpoint -> System.out.println("one of " + endpoint.world().size()));
    }
  }

  /** Stands for a program that has its own MPI calls, and owns their start and end. */
  static final class Owner {
    public static void main(String[] arguments) {
      assertThat(NativeMpi.launched()).isTrue();
      assertThatThrownBy(() -> NativeMpi.adopt(0)).hasMessageContaining("not initialised");
      Mpi.call("MPI_Init", "pp", NULL, NULL);
      int id = Mpi.askInt("MPI_Comm_rank", "h", Mpi.COMM_WORLD);
      long reversed = Mpi.askHandle("MPI_Comm_split", "hii", Mpi.COMM_WORLD, 0, -id);
      Endpoint endpoint = NativeMpi.adopt(reversed);
      Rank rank = new Rank(endpoint, endpoint.world());
      assertThat(rank.id()).isEqualTo(1 - id);

      MemorySegment data = Arena.ofAuto().allocate(100_000).fill((byte) rank.id());
      Transfer transfer =
          rank.id() == 0 ? rank.link().receive(data, 1, 0) : rank.link().send(data, 0, 0, true);
      if (rank.id() == 1) {
        rank.await(transfer);
      }
      Mpi.call("MPI_Barrier", "h", reversed);
      rank.await(transfer);
      assertThat(data.mismatch(Arena.ofAuto().allocate(100_000).fill((byte) 1))).isEqualTo(-1);

      NativeMpi.run(whole -> assertThat(whole.world().rank()).isEqualTo(id));
      Mpi.call("MPI_Finalize", "");
      assertThatThrownBy(() -> NativeMpi.adopt(reversed)).hasMessageContaining("not initialised");
    }
  }

  private static String describe(Launch launch) {
    return launch.run().assertSucceeded().out();
  }

  @Test
  void theLibraryIsDescribedWithoutAJob() {
    Mpirun.require();
    // Scripts that choose a library say which ABI they mean to test.
    String abi = System.getenv().getOrDefault("AMPI_EXPECTED_ABI", MpiLibrary.get().abi.title);
    assertThat(describe(Launch.java(Describe.class)))
        .contains("launched: false", "MPI library: " + MpiLibrary.get().file, "MPI ABI: " + abi)
        .containsPattern("MPI version: .*[0-9]\\.[0-9]");
  }

  @Test
  void aLibraryThatIsNamedIsTheOnlyOneTried(@TempDir Path folder) {
    String missing = folder.resolve("my mpi.so").toString();
    assertThat(describe(Launch.java(Describe.class).with("AMPI_MPI_LIBRARY", missing)))
        .contains("no MPI library could be loaded", missing, "AMPI_MPI_LIBRARY")
        .doesNotContain("libmpi");
    Launch both =
        Launch.java(List.of("-Dampi.mpi.library=libm.so.6"), Describe.class)
            .with("AMPI_MPI_LIBRARY", missing);
    assertThat(describe(both)).contains("libm.so.6: not a library of MPI").doesNotContain(missing);
  }

  @Test
  void aFailedSearchListsEachAttemptWithItsReason() {
    List<String> files = List.of("libabsent.so.40", "libm.so.6", "/dev/null");
    assertThatThrownBy(() -> MpiLibrary.firstOf(files, new DynamicLoader()))
        .hasMessageContainingAll(
            "\n  libabsent.so.40: ", "\n  libm.so.6: not a library of MPI", "\n  /dev/null: ");
  }

  @Test
  void aProcessWithoutALauncherIsAJobOfOne() {
    Mpirun.require();
    assertThat(Launch.java(Join.class).run().assertSucceeded().out()).contains("one of 1");
  }

  @Test
  void aLauncherOfAnotherLibraryIsAnError() {
    Mpirun.require();
    MpiLibrary library = MpiLibrary.get();
    // All that a library notices of a foreign launcher is a variable that it does not know.
    String size = library.abi == Abi.OPEN_MPI ? "PMI_SIZE" : "OMPI_COMM_WORLD_SIZE";
    Outcome job =
        Launch.java(Join.class).with("AMPI_MPI_LIBRARY", library.file).with(size, "2").run();
    assertThat(job.exitCode()).isNotZero();
    assertThat(job.err()).contains("the launcher started 2 processes", library.file, "rank 0 of 1");
    assertThat(job.out()).doesNotContain("one of");
  }

  @Test
  void aProgramThatOwnsMpiLendsACommunicatorAndGoesOnUsingIt() {
    Launch.java(Owner.class).onMpi(2).run().assertSucceeded();
  }
}
