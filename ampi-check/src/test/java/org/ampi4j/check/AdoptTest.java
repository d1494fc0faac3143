package org.ampi4j.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import org.ampi4j.Ampi;
import org.ampi4j.testing.Launch;
import org.ampi4j.testing.Mpirun;
import org.ampi4j.testing.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Hands over communicators of Open MPI's real Java bindings, whose jar {@code AMPI_MPI_JAR} names.
 */
class AdoptTest {
  @ParameterizedTest
  @ValueSource(strings = {"^ucx", "^ucx,rdma"})
  void aProgramMixesBothApisAndKeepsInitAndFinalize(String osc, @TempDir Path classes) {
    String jar = System.getenv("AMPI_MPI_JAR");
    if (jar == null) {
      throw Mpirun.skip("AMPI_MPI_JAR is not set; .ci/mpi-jar prints its value");
    }
    String path =
        String.join(
            File.pathSeparator, classes.toString(), jar, System.getProperty("java.class.path"));
    assertThat(
            ToolProvider.findFirst("javac")
                .orElseThrow()
                .run(
                    System.out,
                    System.err,
                    "-proc:none",
                    "-cp",
                    path,
                    "-d",
                    classes.toString(),
                    "src/test/resources/Adopting.java"))
        .isZero();
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Outcome job =
        Launch.of(
                java,
                "-ea",
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                path,
                "Adopting")
            .with("OMPI_MCA_osc", osc)
            .onMpi(4)
            .run();
    assertThat(job.assertSucceeded().out().lines())
        .containsExactlyInAnyOrder(
            "0: 15.0 [5.0]", "1: 24.0 [6.0]", "2: 15.0 [3.0]", "3: 24.0 [4.0]");
  }

  @Test
  void anythingElseIsRefused() {
    assertThatThrownBy(() -> Ampi.adopt("world", _ -> {}))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("java.lang.String is no mpi.Intracomm");
    assertThatThrownBy(() -> Ampi.run(1, _ -> Ampi.adopt("world", _ -> {})))
        .hasMessageContaining("running as a rank already");
  }
}
