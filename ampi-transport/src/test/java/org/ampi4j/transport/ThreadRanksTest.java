package org.ampi4j.transport;

import static org.ampi4j.transport.Link.ANY_SOURCE;
import static org.ampi4j.transport.Rank.longs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.ampi4j.transport.ThreadRanks.Options;
import org.ampi4j.types.AmpiException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What thread ranks do beyond the contract that they share with MPI. */
@Timeout(60)
class ThreadRanksTest {
  static Stream<Options> schedules() {
    return Stream.of(Options.DEFAULT, seeded(1), seeded(2), seeded(3));
  }

  static Options seeded(long seed) {
    return new Options(64, OptionalLong.of(seed));
  }

  static void run(int ranks, Options options, Rank.Body body) {
    ThreadRanks.run(ranks, options, body.onWorld());
  }

  @ParameterizedTest
  @MethodSource("schedules")
  void aDeadlockFailsEveryWaitAndSaysWhoWaitsForWhat(Options options) {
    AtomicInteger told = new AtomicInteger();
    run(
        4,
        options,
        rank -> {
          if (rank.id() == 3) {
            return;
          }
          assertThatThrownBy(
                  () -> {
                    if (rank.id() == 2) {
                      rank.link().subset(new int[] {2, 3}, 5);
                    }
                    rank.receive(1 - rank.id(), 7);
                  })
              .isInstanceOf(AmpiException.class)
              .hasMessageContainingAll(
                  "deadlock",
                  "rank 0 waits for recv from rank 1 with tag 7",
                  "rank 1 waits for recv from rank 0 with tag 7",
                  "rank 2 waits for the other members to create a communicator of ranks [2, 3]",
                  "rank 3 has finished");
          told.incrementAndGet();
        });
    assertThat(told).hasValue(3);
  }

  @Test
  void sendsAboveTheEagerLimitWaitForTheirReceive() {
    Rank.Body sendFirst =
        rank -> {
          rank.send(rank.id(), rank.next(), 0);
          assertThat(rank.receive(rank.previous(), 0)).isEqualTo(rank.previous());
        };
    run(2, new Options(8, OptionalLong.empty()), sendFirst);
    assertThatThrownBy(() -> run(2, new Options(7, OptionalLong.empty()), sendFirst))
        .hasMessageContaining("deadlock");
    assertThatThrownBy(
            () ->
                run(
                    1,
                    new Options(-1, OptionalLong.empty()),
                    rank -> rank.await(rank.link().send(longs(), 0, 0, false))))
        .hasMessageContaining("deadlock");
  }

  @ParameterizedTest
  @MethodSource("schedules")
  void aFailureUnwindsRanksThatWaitOrPoll(Options options) {
    IOException cause = new IOException("no such mesh");
    AtomicInteger unwound = new AtomicInteger();
    Rank.Body body =
        rank -> {
          try {
            rank.barrier();
            Transfer never = rank.link().receive(longs(0), ANY_SOURCE, 1);
            switch (rank.id()) {
              case 0 -> rank.await(never);
              case 1 -> {
                while (!never.test()) {
                  Thread.onSpinWait();
                }
              }
              case 2 -> throw cause;
              default -> {
                while (rank.link().probe(0, 2) == null) {
                  Thread.onSpinWait();
                }
              }
            }
          } finally {
            unwound.incrementAndGet();
          }
        };
    assertThatThrownBy(() -> run(4, options, body))
        .isInstanceOf(AmpiException.class)
        .hasMessage("rank 2: no such mesh")
        .hasCause(cause);
    assertThat(unwound).hasValue(4);
  }

  @Test
  void anErrorIsThrownAsItIs() {
    AssertionError error = new AssertionError("wrong gradient");
    Rank.Body body =
        rank -> {
          if (rank.id() == 1) {
            throw error;
          }
          rank.receive(1, 0);
        };
    assertThatThrownBy(() -> run(3, Options.DEFAULT, body)).isSameAs(error);
  }

  @Test
  void aBufferFreedByAFailingRankDoesNotHideItsFailure() {
    assertThatThrownBy(() -> run(2, Options.DEFAULT, freesItsBuffer(true)))
        .hasMessage("rank 0: diverged");
    assertThatThrownBy(() -> run(2, Options.DEFAULT, freesItsBuffer(false)))
        .hasMessageContaining("rank 0 freed the buffer of a send with tag 4");
  }

  private static Rank.Body freesItsBuffer(boolean thenFails) {
    CountDownLatch freed = new CountDownLatch(1);
    CountDownLatch copied = new CountDownLatch(1);
    return rank -> {
      if (rank.id() == 1) {
        freed.await();
        Transfer receive = rank.link().receive(longs(0), 0, 4);
        assertThat(receive.test()).isFalse();
        copied.countDown();
        rank.await(receive);
        return;
      }
      try (Arena arena = Arena.ofShared()) {
        rank.link().send(arena.allocate(8), 1, 4, true);
      }
      freed.countDown();
      copied.await();
      if (thenFails) {
        throw new ArithmeticException("diverged");
      }
    };
  }

  @ParameterizedTest
  @MethodSource("schedules")
  void interruptingTheCallerEndsTheRanks(Options options) {
    Thread caller = Thread.currentThread();
    AtomicInteger ended = new AtomicInteger();
    Rank.Body body =
        rank -> {
          try {
            rank.barrier();
            if (rank.id() == 0) {
              caller.interrupt();
              Thread.sleep(Duration.ofHours(1));
            }
            rank.receive(0, 0);
          } finally {
            ended.incrementAndGet();
          }
        };
    assertThatThrownBy(() -> run(3, options, body)).hasMessageContaining("interrupted");
    assertThat(Thread.interrupted()).isTrue();
    assertThat(ended).hasValue(3);
  }

  @Test
  void aSeedFixesTheScheduleAndSeedsReachEveryOrder() {
    Set<List<Long>> orders = new HashSet<>();
    for (long seed = 0; seed < 100; seed++) {
      List<Long> order = arrivalOrder(seed);
      assertThat(arrivalOrder(seed)).isEqualTo(order);
      orders.add(order);
    }
    assertThat(orders).hasSize(6);
  }

  private static List<Long> arrivalOrder(long seed) {
    List<Long> order = new ArrayList<>();
    run(
        4,
        seeded(seed),
        rank -> {
          if (rank.id() > 0) {
            rank.send(rank.id(), 0, 0);
          }
          for (int i = 0; rank.id() == 0 && i < 3; i++) {
            order.add(rank.receive(ANY_SOURCE, 0));
          }
        });
    return order;
  }

  @ParameterizedTest
  @MethodSource("schedules")
  void hundredsOfRanksShareFewCores(Options options) {
    run(
        256,
        options,
        rank -> {
          for (int round = 0; round < 5; round++) {
            rank.send(round * 1000L + rank.id(), rank.next(), 0);
            assertThat(rank.receive(ANY_SOURCE, 0)).isEqualTo(round * 1000L + rank.previous());
            rank.barrier();
          }
        });
  }

  @Test
  void aJobNeedsARank() {
    assertThatThrownBy(() -> ThreadRanks.run(0, _ -> {}))
        .isInstanceOf(IllegalArgumentException.class);
  }
}
