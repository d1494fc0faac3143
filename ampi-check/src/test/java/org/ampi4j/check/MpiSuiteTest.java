package org.ampi4j.check;

import java.util.stream.Stream;
import org.ampi4j.testing.MpiSuite;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class MpiSuiteTest {
  @TestFactory
  Stream<DynamicTest> onMpi() {
    return MpiSuite.run(8);
  }
}
