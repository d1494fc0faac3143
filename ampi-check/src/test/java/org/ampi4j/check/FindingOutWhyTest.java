package org.ampi4j.check;

import static org.ampi4j.check.Example.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Arrays;
import java.util.function.BiConsumer;
import org.ampi4j.Ampi;
import org.ampi4j.Comm;
import org.ampi4j.Derivatives;
import org.ampi4j.Kernel;
import org.ampi4j.Objective;
import org.ampi4j.Op;
import org.ampi4j.Real;
import org.ampi4j.RealArray;
import org.ampi4j.RecordKind;
import org.ampi4j.TapeStatistics;
import org.ampi4j.TimeLoop;
import org.ampi4j.check.program.Batch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class FindingOutWhyTest {
  private static final String CHECK = "ampi.debug.nan";

  private static void gradient(Comm comm, Objective f) {
    var _ = Derivatives.gradient(comm, f, row(3, 1 - comm.rank()));
  }

  private static void tangent(Comm comm, Objective f) {
    var _ = Derivatives.tangent(comm, f, row(3, 1 - comm.rank()), row(1, 1));
  }

  @AfterEach
  void stopChecking() {
    System.clearProperty(CHECK);
  }

  /** The line so many below the caller's. */
  private static String line(int below) {
    return "FindingOutWhyTest.java:" + (new Throwable().getStackTrace()[1].getLineNumber() + below);
  }

  /** Only on rank 1 is the second input 0. */
  private static void assertStops(BiConsumer<Comm, Objective> driver, Objective f, String words) {
    System.setProperty(CHECK, "true");
    assertThatThrownBy(() -> Ampi.run(2, comm -> driver.accept(comm, f)))
        .hasMessageContaining("on rank 1, " + words);
  }

  @Test
  void theFirstValueThatIsNotFiniteIsNamed() {
    String site = line(3);
    Objective f =
        (comm, x) -> {
          Real first = x.get(1).log();
          return comm.allReduce(first.multiply(x.get(1)), Op.SUM);
        };
    assertStops(FindingOutWhyTest::gradient, f, "log at " + site + " gives the value -Infinity");
    assertStops(FindingOutWhyTest::tangent, f, "log at " + site + " gives the value -Infinity");
  }

  @Test
  void soIsTheFirstDerivative() {
    String site = line(3);
    Objective f =
        (comm, x) -> {
          Real root = x.get(1).sqrt();
          return comm.allReduce(root.multiply(x.get(0)).add(1), Op.SUM);
        };
    assertStops(
        FindingOutWhyTest::gradient,
        f,
        "the reverse of sqrt at " + site + " gives the adjoint Infinity");
    assertStops(FindingOutWhyTest::tangent, f, "sqrt at " + site + " gives the tangent Infinity");
  }

  @Test
  void kernelsAreCheckedInBothSweeps() {
    String site = line(1);
    Objective inverse = (c, x) -> c.allReduce(Kernel.sum(x.indices(), i -> 1 / x.at(i)), Op.SUM);
    assertStops(
        FindingOutWhyTest::gradient, inverse, "sum at " + site + " gives the value Infinity");
    site = line(3);
    Objective roots =
        (comm, x) -> {
          Kernel.forEach(x.indices(), i -> x.put(i, Math.sqrt(x.at(i))));
          return comm.sum(x);
        };
    assertStops(
        FindingOutWhyTest::gradient,
        roots,
        "the reverse of forEach at " + site + " gives the adjoint Infinity");
  }

  @Test
  void aStepThatRunsAgainIsCheckedToo() {
    String site = line(3);
    Objective f =
        (comm, x) -> {
          TimeLoop.of(comm).state(x).forEach(2, _ -> x.set(1, x.get(1).sqrt()));
          return comm.sum(x);
        };
    assertStops(FindingOutWhyTest::gradient, f, "the reverse of sqrt at " + site);
  }

  @Test
  void theCheckChangesNoDerivative() {
    System.setProperty(CHECK, "1");
    Ampi.run(3, world -> Batch.onProcesses(world, 0, 4));
  }

  @Test
  void statisticsTellBytesAndTimeByKind() {
    Ampi.run(
        2,
        comm -> {
          Objective f =
              (c, x) -> {
                RealArray y = RealArray.zeros(x.length());
                Kernel.forEach(x.indices(), i -> y.put(i, Math.sin(x.at(i)) * x.at(i)));
                var _ = c.sendRecvReplace(y, 1 - c.rank(), 0, 1 - c.rank(), 0);
                return c.allReduce(y.get(0).multiply(y.get(1)), Op.SUM);
              };
          TapeStatistics tape = Derivatives.gradient(comm, f, new double[10_000]).statistics();
          assertThat(tape.bytes(RecordKind.KERNEL)).isBetween(80_000L, 90_000L);
          assertThat(tape.bytes()).isBetween(tape.bytes(RecordKind.KERNEL) + 1, 90_000L);
          assertThat(Arrays.stream(RecordKind.values()).skip(2).map(tape::records))
              .containsExactly(1L, 2L, 2L, 0L, 0L);
          assertThat(tape.operations()).isEqualTo(4);
          for (RecordKind kind : RecordKind.values()) {
            assertThat(tape.reverseTime(kind).equals(Duration.ZERO))
                .as("%s took no time", kind)
                .isEqualTo(tape.records(kind) == 0);
          }
          assertThat(tape.toString()).contains("KERNEL", "reverse ms").doesNotContain("LOOP");
        });
  }
}
