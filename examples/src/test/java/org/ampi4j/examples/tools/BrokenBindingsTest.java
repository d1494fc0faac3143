package org.ampi4j.examples.tools;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.function.Supplier;
import org.ampi4j.check.kit.ConformanceKit;
import org.ampi4j.tool.Communicator;
import org.ampi4j.tool.Recording;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The kit catches each of the mistakes that a binding invites, and says what went wrong. */
@Timeout(120)
class BrokenBindingsTest {
  private static void assertCaught(
      Supplier<IndexBinding> broken, String inCase, String inPrograms) {
    ConformanceKit kit =
        new IndexToolTest() {
          @Override
          IndexBinding binding() {
            return broken.get();
          }
        };
    assertThatThrownBy(
            () -> {
              for (DynamicTest test : kit.cases().toList()) {
                test.getExecutable().execute();
              }
            })
        .hasMessageContaining(inCase);
    assertThatThrownBy(kit::randomPrograms)
        .hasMessageContainingAll("the program of seed", inPrograms);
  }

  @Test
  void takingAnAdjointDoesNotZeroIt() {
    assertCaught(
        () ->
            new IndexBinding() {
              @Override
              public double takeAdjoint(long identifier, int lane) {
                return tape.adjoints[(int) identifier];
              }
            },
        "one number is sent: the adjoint of input 0 on rank 1 is 4.0, but must be 0.0",
        "the adjoint of cell");
  }

  @Test
  void addingAnAdjointOverwritesIt() {
    assertCaught(
        () ->
            new IndexBinding() {
              @Override
              public void addAdjoint(long identifier, int lane, double increment) {
                tape.adjoints[(int) identifier] = increment;
              }
            },
        "a number is overwritten after it was sent: the adjoint of input 0 on rank 0 is 4.0, but must be 6.0",
        "the adjoint of cell");
  }

  @Test
  void aReceivedNumberStaysConstant() {
    assertCaught(
        () ->
            new IndexBinding() {
              @Override
              public long activate(Variable[] array, int index) {
                return array[index].identifier;
              }
            },
        "but must be",
        "the adjoint of cell");
  }

  @Test
  void theTapeDropsCallbacks() {
    assertCaught(
        () ->
            new IndexBinding() {
              @Override
              Recording record(Communicator comm) {
                return new Recording(comm, _ -> {});
              }
            },
        "the tool's sweep left out",
        "the tool's sweep left out");
  }
}
