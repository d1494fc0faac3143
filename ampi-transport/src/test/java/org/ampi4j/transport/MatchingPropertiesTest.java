package org.ampi4j.transport;

import static org.ampi4j.transport.Link.ANY_SOURCE;
import static org.ampi4j.transport.Link.ANY_TAG;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.ampi4j.testing.OnBothTransports;

@OnBothTransports
class MatchingPropertiesTest {
  /**
   * With one sender, MPI's rules leave no choice: whatever the timing, each receive in posting
   * order gets the earliest message left that fits it.
   */
  @Property(tries = 60, seed = "1")
  void eachReceiveGetsTheEarliestMessageThatFits(
      @ForAll @Size(max = 60) List<@IntRange(max = 3) Integer> tags,
      @ForAll boolean receivesFirst,
      @ForAll long seed) {
    Ranks.run(
        2,
        rank -> {
          if (rank.id() == 0) {
            if (receivesFirst) {
              rank.barrier();
            }
            Transfer[] sends = new Transfer[tags.size()];
            for (int i = 0; i < sends.length; i++) {
              sends[i] = rank.start(i, 1, tags.get(i));
            }
            if (!receivesFirst) {
              rank.barrier();
            }
            rank.await(sends);
          } else {
            receiveAll(rank, tags, receivesFirst, new Random(seed));
          }
        });
  }

  private static void receiveAll(Rank rank, List<Integer> tags, boolean first, Random random) {
    // The barrier's own message must be out of the way of the wildcards.
    if (first) {
      rank.receive(0, Link.MAX_TAG);
    } else {
      rank.barrier();
    }
    List<Integer> left = new ArrayList<>(IntStream.range(0, tags.size()).boxed().toList());
    // A short receive and a long one reach MPI in different ways.
    MemorySegment got = Rank.longs(new long[tags.size() + Landings.BYTES]);
    long[] expected = new long[tags.size()];
    Transfer[] receives = new Transfer[tags.size()];
    for (int i = 0; i < receives.length; i++) {
      int tag = random.nextInt(3) == 0 ? ANY_TAG : tags.get(left.get(random.nextInt(left.size())));
      Integer earliest =
          left.stream().filter(m -> tag == ANY_TAG || tags.get(m) == tag).findFirst().orElseThrow();
      left.remove(/* element */ earliest);
      expected[i] = earliest;
      int source = random.nextBoolean() ? ANY_SOURCE : 0;
      receives[i] =
          rank.link()
              .receive(
                  got.asSlice(8L * i, random.nextBoolean() ? 8 : 2 * Landings.BYTES), source, tag);
    }
    if (first) {
      rank.send(0, 0, Link.MAX_TAG);
    }
    rank.await(receives);
    assertThat(Rank.read(got.asSlice(0, 8L * tags.size()))).containsExactly(expected);
  }
}
