package org.ampi4j.check;

import java.util.stream.Stream;
import org.ampi4j.testing.MpiSuite;
import org.ampi4j.testing.Mpirun;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class MpiSuiteTest {
  @TestFactory
  Stream<DynamicTest> onMpi() {
    return MpiSuite.run(8);
  }

  @TestFactory
  Stream<DynamicTest> oneSidedOverTcp() {
    return MpiSuite.run(4, "Window|Segments", Mpirun.TCP);
  }
}
