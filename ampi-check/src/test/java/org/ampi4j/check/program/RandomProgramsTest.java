package org.ampi4j.check.program;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.ampi4j.Ampi;
import org.ampi4j.GraphComm;
import org.ampi4j.Op;
import org.ampi4j.Request;
import org.ampi4j.check.Ranks;
import org.ampi4j.testing.MpiSuite;
import org.ampi4j.testing.OnBothTransports;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class RandomProgramsTest {
  @Provide
  Arbitrary<Program> programs() {
    return Combinators.combine(
            Arbitraries.longs().withoutEdgeCases(),
            Arbitraries.integers().between(1, 6),
            Arbitraries.integers().between(1, 3),
            Arbitraries.integers().between(1, 12))
        .as(
            (seed, ranks, phases, length) ->
                new Program(seed, ranks, phases, length, Program.KINDS));
  }

  @Property(tries = 120, seed = "1")
  void coreAgreesWithTheSerialModel(@ForAll("programs") Program program, @ForAll long schedule) {
    Batch.onThreads(program, schedule);
  }

  @Test
  @OnBothTransports(seconds = 400)
  void soDoRanksThatRunInParallel() {
    // Spare processes wait here, or their next test's time would run out.
    Ranks.runOnce(Math.max(6, MpiSuite.processes()), world -> Batch.onProcesses(world, 0, 12));
  }

  @Test
  void theProgramsReachEveryCollectiveInEveryForm() {
    Set<String> reached = new TreeSet<>();
    Player listener =
        (Player)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Player.class},
                (_, method, arguments) -> {
                  if (arguments[0] instanceof Move.Collective call) {
                    reached.add(
                        NamedCalls.name(call, method.getName().equals("run"))
                            + (call.inPlace() ? " in place" : ""));
                  }
                  return null;
                });
    for (int number = 0; number < 400; number++) {
      Program.numbered(number, 6, Program.KINDS).phases().stream()
          .flatMap(phase -> phase.steps().stream())
          .filter(step -> step.words().get().matches("(run|start) Collective.*"))
          .forEach(step -> step.action().accept(listener));
    }
    List<String> starts =
        Stream.of(GraphComm.class.getMethods())
            .filter(method -> method.getReturnType() == Request.class)
            .map(Method::getName)
            .filter(name -> !name.matches(".*(Send|Recv)"))
            .toList();
    assertThat(reached).containsAll(starts).hasSize(2 * starts.size());
  }

  @Test
  @Timeout(60)
  void aRuleThatIsSlightlyWrongFailsThem() {
    Op wrong =
        Op.of(
            "compose",
            Composition.MAP,
            new Composition() {
              @Override
              public void adjoint(
                  double[] l, double[] r, double[] yBar, double[] lBar, double[] rBar) {
                super.adjoint(l, r, yBar, lBar, rBar);
                rBar[1] *= 1 + 1e-6;
              }
            });
    CoreProof.Staging broken =
        (program, twice) ->
            twice
                ? CoreProof.straight(false).of(program, true)
                : (comm, x) -> {
                  program.play(comm.rank(), new CorePlayer(comm, x, false, wrong));
                  return x;
                };
    assertThatThrownBy(
            () -> {
              for (int number = 0; number < 30; number++) {
                Program program = Program.numbered(number, 6, Program.KINDS);
                Ampi.runSeeded(
                    program.ranks(),
                    number,
                    false,
                    comm -> CoreProof.check(comm, program, broken, 1));
              }
            })
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll("reverse mode", "serial model");
  }
}
