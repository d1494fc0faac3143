package org.ampi4j.transport;

import java.util.Map;
import java.util.stream.Stream;
import org.ampi4j.testing.MpiSuite;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class MpiSuiteTest {
  /** Makes Open MPI and MPICH talk through the loopback interface instead of shared memory. */
  static final Map<String, String> TCP =
      Map.of(
          "OMPI_MCA_pml", "ob1",
          "OMPI_MCA_btl", "tcp,self",
          "OMPI_MCA_btl_tcp_if_include", "lo",
          "MPIR_CVAR_NOLOCAL", "1",
          "FI_PROVIDER", "tcp",
          "FI_TCP_IFACE", "lo",
          "UCX_TLS", "tcp,self",
          "UCX_NET_DEVICES", "lo");

  @TestFactory
  Stream<DynamicTest> onMpi() {
    return MpiSuite.run(4);
  }

  /** Leaves out the tests of gigabytes. */
  @TestFactory
  Stream<DynamicTest> overTcp() {
    return MpiSuite.run(4, "^(?!.*Gibibytes)", TCP);
  }
}
