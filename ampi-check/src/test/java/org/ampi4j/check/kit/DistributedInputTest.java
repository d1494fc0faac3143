package org.ampi4j.check.kit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.ampi4j.Derivatives;

class DistributedInputTest {
  @Provide
  Arbitrary<DistributedInput> inputs() {
    return DistributedInput.arbitrary(5, 12, 0.5, 2);
  }

  @Property(tries = 40, seed = "3")
  void theNormsGradientDoesNotDependOnTheRanks(@ForAll("inputs") DistributedInput input) {
    double norm = Math.sqrt(Arrays.stream(input.whole()).map(x -> x * x).sum());
    input.run(
        (comm, x) ->
            assertThat(Derivatives.gradient(comm, (c, v) -> c.norm(v), x).toArray())
                .containsExactly(
                    Arrays.stream(
                            input.whole(),
                            input.offset(comm.rank()),
                            input.offset(comm.rank()) + x.length)
                        .map(v -> v / norm)
                        .toArray(),
                    within(1e-12)));
  }

  @Property(tries = 1, seed = "3")
  void everyNumberOfRanksAndEmptyPartsComeUp() {
    List<DistributedInput> samples = inputs().sampleStream().limit(300).toList();
    assertThat(samples.stream().map(DistributedInput::ranks).distinct())
        .containsExactlyInAnyOrder(1, 2, 3, 4, 5);
    assertThat(samples)
        .anyMatch(input -> input.part(0).length == 0)
        .anyMatch(
            input ->
                input.ranks() > 2
                    && IntStream.range(0, input.ranks())
                        .allMatch(rank -> input.part(rank).length > 0))
        .allMatch(input -> Arrays.stream(input.whole()).allMatch(x -> x >= 0.5 && x <= 2));
  }
}
