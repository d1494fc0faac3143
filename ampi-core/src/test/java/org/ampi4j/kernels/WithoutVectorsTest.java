package org.ampi4j.kernels;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.ampi4j.testing.Launch;
import org.ampi4j.testing.Outcome;
import org.junit.jupiter.api.Test;

class WithoutVectorsTest {
  static final class Plain {
    private Plain() {}

    public static void main(String[] args) {
      new RandomKernelTest().agreeWithReal(1);
      new StencilKernelTest().twentySevenPoints(11);
    }
  }

  @Test
  void kernelsAreRightAndSaySoOnce() {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Outcome outcome =
        Launch.of(java, "-cp", System.getProperty("java.class.path"), Plain.class.getName())
            .run()
            .assertSucceeded();
    assertThat(outcome.err()).containsOnlyOnce("--add-modules jdk.incubator.vector");
  }
}
