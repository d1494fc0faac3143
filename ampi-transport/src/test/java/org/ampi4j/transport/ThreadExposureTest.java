package org.ampi4j.transport;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.ampi4j.transport.Accumulation.NO_OP;
import static org.ampi4j.transport.Rank.longs;
import static org.ampi4j.transport.ThreadRanksTest.run;
import static org.ampi4j.transport.ThreadRanksTest.seeded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.ampi4j.transport.ThreadRanks.Options;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the exposures of thread ranks do beyond the contract that they share with MPI. */
@Timeout(60)
class ThreadExposureTest {
  private static final String SCHEDULES = "org.ampi4j.transport.ThreadRanksTest#schedules";

  @ParameterizedTest
  @MethodSource(SCHEDULES)
  void waitsOnMemoryThatNobodyWillChangeAreADeadlock(Options options) {
    Rank.Body body =
        rank -> {
          Exposed window = Exposed.on(rank, longs(0, 0));
          if (rank.id() < 2) {
            window.lock(rank.id());
          }
          rank.barrier();
          if (rank.id() < 2) {
            window.lock(1 - rank.id());
          } else if (rank.id() < 4) {
            rank.endpoint()
                .await(
                    () -> {
                      window.exposure().sync();
                      return window.fetch(NO_OP, 0, 5 - rank.id(), 8) != 0;
                    },
                    () -> "a flag");
          }
          window.free();
        };
    assertThatThrownBy(() -> run(5, options, body))
        .hasMessageContainingAll(
            "deadlock",
            "rank 0 waits for the lock of rank 1",
            "rank 1 waits for the lock of rank 0",
            "rank 3 waits for a flag",
            "rank 4 waits for the other members to free a window");
  }

  @ParameterizedTest
  @MethodSource(SCHEDULES)
  void aStoreAndASyncEndAnotherRanksWait(Options options) {
    run(
        2,
        options,
        rank -> {
          Exposed window = Exposed.on(rank, longs(0));
          MemorySegment seen = longs(0);
          if (rank.id() == 0) {
            rank.receive(1, 0);
            window.own().set(JAVA_LONG, 0, 7);
            window.exposure().sync();
          } else {
            List<Transfer> told = new ArrayList<>();
            rank.endpoint()
                .await(
                    () -> {
                      window.exposure().get(seen, 0, window.at(0, 0));
                      window.exposure().flush(0);
                      if (told.isEmpty()) {
                        told.add(rank.start(0, 0, 0));
                      }
                      return seen.get(JAVA_LONG, 0) != 0;
                    },
                    () -> "a store");
            assertThat(Rank.read(seen)).containsExactly(7);
          }
          window.free();
        });
  }

  @Test
  void aContendedLockNeverLosesAWakeUp() {
    long[] count = {0};
    run(
        4,
        Options.DEFAULT,
        rank -> {
          Exposed window = Exposed.on(rank, longs(0));
          for (int i = 0; i < 5000; i++) {
            window.lock(3);
            count[0]++;
            window.unlock(3);
          }
          window.free();
        });
    assertThat(count).containsExactly(20_000);
  }

  @Test
  void theSeedAloneDecidesWhoGetsALock() {
    assertThat(grants(1)).isEqualTo(grants(1));
    assertThat(LongStream.range(0, 10).mapToObj(ThreadExposureTest::grants).distinct())
        .hasSizeGreaterThan(5);
  }

  private static List<Integer> grants(long seed) {
    List<Integer> order = new ArrayList<>();
    run(
        4,
        seeded(seed),
        rank -> {
          Exposed window = Exposed.on(rank, longs(0));
          for (int i = 0; i < 5; i++) {
            window.lock(0);
            order.add(rank.id());
            window.unlock(0);
          }
          window.free();
        });
    return order;
  }

  @Test
  void someSeedShowsAMissingFlush() {
    Set<Long> seen = new HashSet<>();
    for (long seed = 0; seed < 10; seed++) {
      run(
          1,
          seeded(seed),
          rank -> {
            Exposed window = Exposed.on(rank, longs(5));
            MemorySegment into = longs(0);
            window.exposure().get(into, 0, window.at(0, 0));
            seen.add(into.get(JAVA_LONG, 0));
            window.free();
          });
    }
    assertThat(seen).containsExactlyInAnyOrder(0L, 5L);
  }

  @Test
  void anAccessOutsideAttachedMemoryNamesRankAndRange() {
    run(
        2,
        Options.DEFAULT,
        rank -> {
          Exposed window = Exposed.on(rank, longs(1, 2));
          assertThat(window.at(1, 0)).as("an address with its top bit set").isNegative();
          for (long offset : new long[] {-1, 9, 16, Long.MIN_VALUE, Long.MAX_VALUE}) {
            long address = window.at(1, offset);
            assertThatIllegalArgumentException()
                .isThrownBy(() -> window.exposure().put(longs(0), 1, address))
                .withMessageContainingAll("rank 1", "8 bytes", Long.toHexString(address));
          }
          window.free();
        });
  }
}
