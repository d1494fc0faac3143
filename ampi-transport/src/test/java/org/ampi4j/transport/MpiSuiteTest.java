package org.ampi4j.transport;

import java.util.stream.Stream;
import org.ampi4j.testing.MpiSuite;
import org.ampi4j.testing.Mpirun;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class MpiSuiteTest {
  @TestFactory
  Stream<DynamicTest> onMpi() {
    return MpiSuite.run(4);
  }

  /** Leaves out the tests of gigabytes. */
  @TestFactory
  Stream<DynamicTest> overTcp() {
    return MpiSuite.run(4, "^(?!.*Gibibytes)", Mpirun.TCP);
  }
}
