package org.ampi4j.transport;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.ampi4j.transport.Accumulation.NO_OP;
import static org.ampi4j.transport.Accumulation.PROD;
import static org.ampi4j.transport.Accumulation.REPLACE;
import static org.ampi4j.transport.Accumulation.SUM;
import static org.ampi4j.transport.Rank.longs;
import static org.ampi4j.transport.Rank.read;
import static org.ampi4j.types.Primitive.DOUBLE;
import static org.ampi4j.types.Primitive.INT;
import static org.ampi4j.types.Primitive.LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.ampi4j.testing.OnBothTransports;
import org.ampi4j.types.Primitive;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What every transport promises of one-sided access. */
@OnBothTransports
class ExposureContractTest {
  private static byte[] noise(long seed, int bytes) {
    byte[] data = new byte[bytes];
    new Random(seed).nextBytes(data);
    return data;
  }

  private static MemorySegment numbers(Arena arena, Primitive type, long... values) {
    MemorySegment memory = arena.allocate((long) type.size() * values.length, Long.BYTES);
    for (int i = 0; i < values.length; i++) {
      switch (type) {
        case DOUBLE -> memory.setAtIndex(JAVA_DOUBLE, i, (double) values[i]);
        case FLOAT -> memory.setAtIndex(JAVA_FLOAT, i, (float) values[i]);
        case INT -> memory.setAtIndex(JAVA_INT, i, (int) values[i]);
        default -> memory.setAtIndex(JAVA_LONG, i, values[i]);
      }
    }
    return memory;
  }

  private static void assertHolds(MemorySegment memory, Primitive type, long... values) {
    assertThat(memory.toArray(JAVA_BYTE))
        .isEqualTo(numbers(Arena.ofAuto(), type, values).toArray(JAVA_BYTE));
  }

  @ParameterizedTest
  @CsvSource({"1, 13", "1, 1000003", "3, 0", "3, 1", "3, 4097", "3, 1000003"})
  void putAndGetMoveExactlyTheirBytes(int ranks, int bytes) {
    Ranks.run(
        ranks,
        rank -> {
          try (Arena arena = Arena.ofShared()) {
            Exposed window = Exposed.on(rank, arena.allocate(bytes + 5L).fill((byte) 7));
            MemorySegment data = arena.allocateFrom(JAVA_BYTE, noise(rank.id(), bytes));
            window.exposure().put(data, rank.next(), window.at(rank.next(), 3));
            window.fence();
            byte[] expected = new byte[bytes + 5];
            Arrays.fill(expected, (byte) 7);
            System.arraycopy(noise(rank.previous(), bytes), 0, expected, 3, bytes);
            assertThat(window.own().toArray(JAVA_BYTE)).isEqualTo(expected);

            MemorySegment back = arena.allocate(bytes);
            window.exposure().get(back, rank.next(), window.at(rank.next(), 3));
            window.exposure().flush(rank.next());
            assertThat(back.mismatch(data)).isEqualTo(-1);
            window.free();
          }
        });
  }

  @ParameterizedTest
  @EnumSource(names = {"DOUBLE", "FLOAT", "LONG", "INT"})
  void everyOpCombinesEveryTypeAndFetchesWhatWasThere(Primitive type) {
    long[] before = {5, -3, 2};
    Map<Accumulation, long[]> after =
        Map.ofEntries(
            Map.entry(SUM, new long[] {1, 4, 11}),
            Map.entry(PROD, new long[] {-20, -21, 18}),
            Map.entry(Accumulation.MIN, new long[] {-4, -3, 2}),
            Map.entry(Accumulation.MAX, new long[] {5, 7, 9}),
            Map.entry(REPLACE, new long[] {-4, 7, 9}),
            Map.entry(NO_OP, before));
    for (int ranks : new int[] {1, 2}) {
      Ranks.run(
          ranks,
          rank -> {
            try (Arena arena = Arena.ofShared()) {
              long size = type.size();
              Exposed window = Exposed.on(rank, arena.allocate(9 * size, Long.BYTES));
              Exposure exposure = window.exposure();
              MemorySegment data = numbers(arena, type, -4, 7, 9);
              MemorySegment old = arena.allocate(3 * size, Long.BYTES);
              int next = rank.next();
              for (Accumulation op : Accumulation.values()) {
                for (int part = 0; part < 3; part++) {
                  window.own().asSlice(part * 3L * size).copyFrom(numbers(arena, type, before));
                }
                old.fill((byte) 1);
                window.fence();
                exposure.accumulate(data, type, op, next, window.at(next, 0));
                MemorySegment operands = op == NO_OP ? NULL : data;
                exposure.getAccumulate(operands, old, type, op, next, window.at(next, 3 * size));
                // Single elements take another path through MPI, that of the hardware's atomics.
                for (int i = 0; i < 3; i++) {
                  long address = window.at(next, (6 + i) * size);
                  exposure.accumulate(data.asSlice(i * size, size), type, op, next, address);
                }
                window.fence();
                assertHolds(old, type, before);
                for (int part = 0; part < 3; part++) {
                  assertHolds(
                      window.own().asSlice(part * 3L * size, 3 * size), type, after.get(op));
                }
              }
              window.free();
            }
          });
    }
  }

  @Test
  void concurrentAccumulationsLoseNothing() {
    int cells = 20_000;
    Ranks.run(
        4,
        rank -> {
          try (Arena arena = Arena.ofShared()) {
            Exposed window = Exposed.on(rank, arena.allocate(JAVA_DOUBLE, cells));
            long[] mine = LongStream.range(0, cells).map(i -> (i + 1) << rank.id()).toArray();
            MemorySegment data = numbers(arena, DOUBLE, mine);
            for (int round = 0; round < 5; round++) {
              for (int target = 0; target < rank.size(); target++) {
                window.exposure().accumulate(data, DOUBLE, SUM, target, window.at(target, 0));
              }
            }
            window.fence();
            long[] sums = LongStream.range(0, cells).map(i -> 5 * 15 * (i + 1)).toArray();
            assertHolds(window.own(), DOUBLE, sums);
            window.free();
          }
        });
  }

  @Test
  void accumulationsOfOneRankKeepTheirOrder() {
    Ranks.run(
        2,
        rank -> {
          try (Arena arena = Arena.ofShared()) {
            Exposed window = Exposed.on(rank, longs(1));
            int next = rank.next();
            long address = window.at(next, 0);
            window.exposure().accumulate(numbers(arena, LONG, 4), LONG, REPLACE, next, address);
            window.exposure().accumulate(numbers(arena, LONG, 3), LONG, SUM, next, address);
            window.exposure().accumulate(numbers(arena, LONG, 5), LONG, PROD, next, address);
            assertThat(window.exposure().compareAndSwap(35, 36, LONG, next, address)).isEqualTo(35);
            assertThat(window.fetch(NO_OP, 0, next, 0)).isEqualTo(36);
            window.free();
          }
        });
  }

  @Test
  void fetchAndAddHandsOutEachTicketOnce() {
    Ranks.run(
        4,
        rank -> {
          Exposed window = Exposed.on(rank, longs(0));
          long tickets = 0;
          for (int i = 0; i < 15; i++) {
            tickets |= 1L << window.fetch(SUM, 1, 2, 0);
          }
          assertThat(LongStream.of(rank.allGather(tickets)).sum()).isEqualTo((1L << 60) - 1);
          window.free();
        });
  }

  @ParameterizedTest
  @CsvSource({"LONG, 1", "LONG, 2", "INT, 1", "INT, 2"})
  void compareAndSwapChangesOnlyTheElementThatItExpects(Primitive type, int ranks) {
    long value = type == INT ? Integer.MIN_VALUE : Long.MIN_VALUE + 1;
    Ranks.run(
        ranks,
        rank -> {
          Exposed window = Exposed.on(rank, numbers(Arena.ofAuto(), type, 1, -2, 3));
          Exposure exposure = window.exposure();
          long address = window.at(rank.next(), type.size());
          assertThat(exposure.compareAndSwap(2, 9, type, rank.next(), address)).isEqualTo(-2);
          assertThat(exposure.compareAndSwap(-2, value, type, rank.next(), address)).isEqualTo(-2);
          assertThat(exposure.compareAndSwap(-2, 9, type, rank.next(), address)).isEqualTo(value);
          window.fence();
          assertHolds(window.own(), type, 1, value, 3);
          window.free();
        });
  }

  @Test
  void aLockWordExcludesTheRanksThatWaitOnIt() {
    Ranks.run(
        4,
        rank -> {
          Exposed window = Exposed.on(rank, longs(0, 0));
          MemorySegment counter = longs(0);
          for (int i = 0; i < 6; i++) {
            window.lock(0);
            window.exposure().get(counter, 0, window.at(0, 8));
            window.exposure().flush(0);
            counter.set(JAVA_LONG, 0, counter.get(JAVA_LONG, 0) + 1 + rank.id());
            window.exposure().put(counter, 0, window.at(0, 8));
            window.exposure().flush(0);
            assertThat(window.unlock(0)).isEqualTo(1 + rank.id());
          }
          window.fence();
          window.exposure().get(counter, 0, window.at(0, 8));
          window.exposure().flush(0);
          assertThat(read(counter)).containsExactly(6 * (1 + 2 + 3 + 4));
          window.free();
        });
  }

  @Test
  void aRankWaitsForAFlagInItsOwnMemoryAndThenFindsTheData() {
    Ranks.run(
        3,
        rank -> {
          Exposed window = Exposed.on(rank, longs(rank.id() == 0 ? 1 : 0, 100));
          rank.endpoint()
              .await(
                  () -> {
                    window.exposure().sync();
                    return window.own().get(JAVA_LONG, 0) != 0;
                  },
                  () -> "the flag");
          window.exposure().sync();
          MemorySegment data = longs(window.own().get(JAVA_LONG, 8) + 1);
          if (rank.next() != 0) {
            window.exposure().put(data, rank.next(), window.at(rank.next(), 8));
            window.exposure().flush(rank.next());
            window.fetch(REPLACE, 1, rank.next(), 0);
          }
          assertThat(read(data)).containsExactly(101 + rank.id());
          window.free();
        });
  }

  @Test
  void aRankThatPollsOutsideAWaitStarvesNobody() {
    Ranks.run(
        3,
        rank -> {
          Exposed window = Exposed.on(rank, longs(0));
          while (window.fetch(NO_OP, 0, 2, 0) != rank.id()) {
            Thread.onSpinWait();
          }
          assertThat(window.fetch(SUM, 1, 2, 0)).isEqualTo(rank.id());
          window.free();
        });
  }

  @Test
  void hundredsOfNeighbouringSegmentsComeAndGo() {
    int count = 300;
    Ranks.run(
        2,
        rank -> {
          try (Arena arena = Arena.ofShared()) {
            Exposed directory = Exposed.on(rank, arena.allocate(JAVA_LONG, count));
            Exposure exposure = directory.exposure();
            MemorySegment pool = arena.allocate(3000L * count, Long.BYTES);
            MemorySegment remote = arena.allocate(JAVA_LONG, count);
            MemorySegment got = arena.allocate(JAVA_LONG, count);
            for (long stride : new long[] {8, 3000, 16}) {
              for (int i = 0; i < count; i++) {
                MemorySegment cell = pool.asSlice(i * stride, 8);
                cell.set(JAVA_LONG, 0, i * stride + rank.id());
                directory.own().setAtIndex(JAVA_LONG, i, exposure.attach(cell));
              }
              directory.fence();
              exposure.get(remote, rank.next(), directory.at(rank.next(), 0));
              exposure.flushAll();
              for (int i = 0; i < count; i++) {
                exposure.get(got.asSlice(8L * i, 8), rank.next(), remote.getAtIndex(JAVA_LONG, i));
              }
              directory.fence();
              assertThat(read(got))
                  .isEqualTo(
                      LongStream.range(0, count).map(i -> i * stride + rank.next()).toArray());
              for (int i = 0; i < count; i++) {
                exposure.detach(pool.asSlice(i * stride, 8));
              }
            }
            directory.free();
          }
        });
  }

  @Test
  void exposuresShareMemoryAndOutliveTheirLink() {
    Ranks.run(
        4,
        rank -> {
          Rank pair = rank.on(rank.link().subset(new int[] {rank.id() % 2 + 2, rank.id() % 2}, 1));
          MemorySegment own = longs(10 + rank.id());
          Exposed ofAll = Exposed.on(rank, own);
          Exposed ofPair = Exposed.on(pair, own);
          int partner = pair.next();
          pair.link().free();
          assertThat(ofPair.fetch(NO_OP, 0, partner, 0)).isEqualTo(10 + (rank.id() + 2) % 4);
          ofPair.free();
          assertThat(ofAll.fetch(NO_OP, 0, rank.next(), 0)).isEqualTo(10 + rank.next());
          ofAll.free();
        });
  }

  @Test
  void misuseIsRefusedAndLeavesTheExposureWhole() {
    Ranks.run(
        1,
        rank -> {
          MemorySegment pool = longs(1, 2, 3);
          Exposed window = Exposed.on(rank, pool.asSlice(8, 8));
          Exposure exposure = window.exposure();
          long address = window.at(0, 0);
          assertThatIllegalArgumentException().isThrownBy(() -> exposure.attach(pool));
          assertThatIllegalArgumentException().isThrownBy(() -> exposure.attach(pool.asSlice(15)));
          assertThatIllegalArgumentException().isThrownBy(() -> exposure.detach(pool.asSlice(8)));
          assertThatIllegalArgumentException()
              .isThrownBy(() -> exposure.accumulate(pool, Primitive.SHORT, SUM, 0, address));
          assertThatIllegalArgumentException()
              .isThrownBy(() -> exposure.compareAndSwap(0, 0, DOUBLE, 0, address));
          exposure.get(NULL, 0, exposure.attach(NULL));
          exposure.detach(NULL);
          assertThat(window.fetch(NO_OP, 0, 0, 0)).isEqualTo(2);
          window.free();
          assertThatIllegalStateException().isThrownBy(() -> exposure.get(pool, 0, address));
          assertThatIllegalStateException().isThrownBy(exposure::free);
        });
  }

  /** Under MPI, the test of the job's exit shows that finalising copes with it. */
  @Test
  void anExposureNeedNotBeFreed() {
    Ranks.runOnce(
        2,
        rank -> {
          Exposed window = Exposed.on(rank, Arena.global().allocateFrom(JAVA_LONG, rank.id()));
          assertThat(window.fetch(NO_OP, 0, rank.next(), 0)).isEqualTo(rank.next());
          window.fence();
        });
  }
}
