package org.ampi4j.check.kit;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import org.ampi4j.Ampi;
import org.ampi4j.Comm;

/**
 * An input that is split among some ranks, with a schedule for them: what a jqwik property of an
 * objective ranges over. Parts follow each other in rank order, and may be empty. A failure shrinks
 * towards fewer ranks and the simplest input.
 */
@SuppressWarnings("exports") // Only those who use the kit need jqwik, and require it themselves.
public final class DistributedInput {
  private final double[] whole;
  private final int[] starts;
  private final long schedule;

  private DistributedInput(double[] whole, List<Integer> cuts, long schedule) {
    this.whole = whole.clone();
    starts =
        Stream.concat(
                Stream.of(0, whole.length), cuts.stream().map(cut -> cut % (whole.length + 1)))
            .mapToInt(Integer::intValue)
            .sorted()
            .toArray();
    this.schedule = schedule;
  }

  /**
   * Any of {@code wholes}, cut anywhere, on 1 to {@code mostRanks} ranks.
   *
   * @throws IllegalArgumentException if {@code mostRanks} is not positive
   */
  public static Arbitrary<DistributedInput> arbitrary(int mostRanks, Arbitrary<double[]> wholes) {
    if (mostRanks < 1) {
      throw new IllegalArgumentException("there must be at least 1 rank, not " + mostRanks);
    }
    Arbitrary<List<Integer>> cuts =
        Arbitraries.integers().greaterOrEqual(0).list().ofMaxSize(mostRanks - 1);
    return Combinators.combine(wholes, cuts, Arbitraries.longs()).as(DistributedInput::new);
  }

  /**
   * As {@link #arbitrary(int, Arbitrary)}, with 1 to {@code mostNumbers} numbers from {@code low}
   * to {@code high}.
   */
  public static Arbitrary<DistributedInput> arbitrary(
      int mostRanks, int mostNumbers, double low, double high) {
    Arbitrary<Double> number =
        Arbitraries.doubles()
            .between(0, 1)
            .ofScale(6)
            .map(share -> Math.clamp(low + share * (high - low), low, high));
    return arbitrary(mostRanks, number.array(double[].class).ofMinSize(1).ofMaxSize(mostNumbers));
  }

  /** The number of ranks. */
  public int ranks() {
    return starts.length - 1;
  }

  /** A new array of all the numbers, for a serial version to compare with. */
  public double[] whole() {
    return whole.clone();
  }

  /** The index in the whole of a rank's first number. */
  public int offset(int rank) {
    return starts[Objects.checkIndex(rank, ranks())];
  }

  /** A new array of a rank's numbers. */
  public double[] part(int rank) {
    return Arrays.copyOfRange(whole, offset(rank), starts[rank + 1]);
  }

  /**
   * Runs {@code body} on thread ranks, each with its part, as {@link Ampi#runSeeded} does. Sends
   * are synchronous in half the schedules.
   */
  public void run(BiConsumer<Comm, double[]> body) {
    Ampi.runSeeded(
        ranks(), schedule, (schedule & 1) == 1, world -> body.accept(world, part(world.rank())));
  }

  @Override
  public String toString() {
    return IntStream.range(0, ranks()).mapToObj(rank -> Arrays.toString(part(rank))).toList()
        + " under schedule "
        + schedule;
  }
}
