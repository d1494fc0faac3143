package org.ampi4j.transport;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.ampi4j.transport.Link.ANY_SOURCE;
import static org.ampi4j.transport.Link.ANY_TAG;
import static org.ampi4j.transport.Rank.longs;
import static org.ampi4j.transport.Rank.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.LongStream;
import org.ampi4j.testing.OnBothTransports;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every transport promises of messages. */
@OnBothTransports
class LinkContractTest {
  private static MemorySegment noise(long seed, int bytes) {
    byte[] data = new byte[bytes];
    new Random(seed).nextBytes(data);
    return Arena.ofAuto().allocateFrom(JAVA_BYTE, data);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 13, 4097, 1_000_003})
  void aMessageArrivesWholeAndTouchesNothingBeyond(int bytes) {
    for (int ranks : new int[] {1, 3}) {
      Ranks.run(
          ranks,
          rank -> {
            MemorySegment into = Arena.ofAuto().allocate(bytes + 3L).fill((byte) 7);
            Transfer receive = rank.link().receive(into, ANY_SOURCE, ANY_TAG);
            int tag = Link.MAX_TAG - rank.id();
            rank.await(rank.link().send(noise(rank.id(), bytes), rank.next(), tag, false), receive);
            assertThat(receive.envelope())
                .isEqualTo(new Envelope(rank.previous(), Link.MAX_TAG - rank.previous(), bytes));
            assertThat(into.asSlice(0, bytes).mismatch(noise(rank.previous(), bytes)))
                .isEqualTo(-1);
            assertThat(into.asSlice(bytes).toArray(JAVA_BYTE)).containsExactly(7, 7, 7);
            assertThat(receive.test()).isTrue();
          });
    }
  }

  @Test
  void anEmptyMessageNeedsNoMemory() {
    Ranks.run(
        2,
        rank -> {
          Transfer receive = rank.link().receive(MemorySegment.NULL, rank.next(), 3);
          rank.await(rank.link().send(MemorySegment.NULL, rank.next(), 3, true), receive);
          assertThat(receive.envelope()).isEqualTo(new Envelope(rank.next(), 3, 0));
        });
  }

  @Test
  void receivesFromAnySourceTakeMessagesThatAreAlreadyThereInOrder() {
    int count = 100;
    Ranks.run(
        2,
        rank -> {
          List<Transfer> open = new ArrayList<>();
          for (int i = 0; i <= count; i++) {
            open.add(rank.start(i, rank.next(), i == count ? 2 : 1));
          }
          assertThat(rank.receive(rank.next(), 2)).isEqualTo(count);
          MemorySegment in = longs(new long[count]);
          for (int i = 0; i < count; i++) {
            int source = i % 3 == 2 ? rank.next() : ANY_SOURCE;
            open.add(rank.link().receive(in.asSlice(8L * i, 8), source, i % 2 == 0 ? 1 : ANY_TAG));
          }
          open.reversed().forEach(rank::await);
          assertThat(read(in)).isEqualTo(LongStream.range(0, count).toArray());
        });
  }

  @Test
  void receivesOfMessagesThatFitKeepTheirPlaceAmongOthers() {
    int count = 12;
    Ranks.run(
        2,
        rank -> {
          List<Transfer> open = new ArrayList<>();
          MemorySegment in = longs(new long[count]);
          for (int i = 0; i < count; i++) {
            MemorySegment into = in.asSlice(8L * i, 8);
            open.add(
                i % 3 == 1
                    ? rank.link().receive(into, rank.next(), 1)
                    : rank.link().receiveFitting(into, rank.next(), 1));
          }
          rank.barrier();
          for (int i = 0; i < count; i++) {
            open.add(rank.start(i, rank.next(), 1));
          }
          open.reversed().forEach(rank::await);
          assertThat(read(in)).isEqualTo(LongStream.range(0, count).toArray());
        });
  }

  @Test
  void aShortMessageDoesNotOvertakeALongOne() {
    Ranks.run(
        2,
        rank -> {
          Transfer first = rank.link().send(noise(1, 300_000), rank.next(), 1, false);
          Transfer second = rank.start(5, rank.next(), 2);
          Transfer a = rank.link().receive(noise(2, 300_000), ANY_SOURCE, ANY_TAG);
          Transfer b = rank.link().receive(noise(3, 300_000), ANY_SOURCE, ANY_TAG);
          rank.await(b, a, second, first);
          assertThat(a.envelope()).isEqualTo(new Envelope(rank.next(), 1, 300_000));
          assertThat(b.envelope()).isEqualTo(new Envelope(rank.next(), 2, 8));
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {16, 129, 130, 131, 600, 3000, 20_000, 1_000_000})
  void aMessageThatDoesNotFitIsReportedAndOverrunsNothing(int bytes) {
    for (int ranks : new int[] {1, 2}) {
      Ranks.run(
          ranks,
          rank -> {
            for (int room : new int[] {0, 8, Math.min(bytes - 1, Landings.BYTES), bytes - 1}) {
              for (int way = 0; way < 4; way++) {
                MemorySegment memory = Arena.ofAuto().allocate(bytes);
                assertThat(exchange(rank, noise(1, bytes), memory.asSlice(0, room), way))
                    .isEqualTo(new Envelope(rank.next(), 4, Envelope.TRUNCATED));
                assertThat(memory.asSlice(room).toArray(JAVA_BYTE))
                    .isEqualTo(new byte[bytes - room]);
              }
            }
            rank.barrier();
          });
    }
  }

  /**
   * Receives into a posted buffer (way 0), one posted and then probed past (1), by a claim (2), or
   * from a named source.
   */
  private static Envelope exchange(Rank rank, MemorySegment data, MemorySegment into, int way) {
    Link link = rank.link();
    Transfer receive = way == 2 ? null : link.receive(into, way < 2 ? ANY_SOURCE : rank.next(), 4);
    if (way == 1) {
      assertThat(link.probe(ANY_SOURCE, 4)).isNull();
    }
    rank.barrier();
    Transfer send = link.send(data, rank.next(), 4, false);
    if (way == 2) {
      rank.endpoint().await(() -> link.probe(ANY_SOURCE, 4) != null, () -> "a probe");
      receive = link.claim(ANY_SOURCE, 4).receive(into);
    }
    rank.await(send, receive);
    return receive.envelope();
  }

  @Test
  void aPostedReceiveServesItsSenderWhileItsRankWaitsForOtherThings() {
    Ranks.run(
        2,
        rank -> {
          Rank other = rank.on(rank.link().subset(new int[] {0, 1}, 0));
          List<Runnable> waits =
              List.of(
                  other::barrier,
                  () -> other.link().subset(new int[] {1, 0}, 0).free(),
                  () -> other.link().expose().free());
          for (Runnable wait : waits) {
            MemorySegment into = noise(0, 100_000);
            if (rank.id() == 0) {
              rank.await(rank.link().send(noise(1, 100_000), 1, 0, true));
              wait.run();
            } else {
              Transfer receive = rank.link().receive(into, 0, 0);
              wait.run();
              rank.await(receive);
              assertThat(into.mismatch(noise(1, 100_000))).isEqualTo(-1);
            }
          }
          other.link().free();
        });
  }

  @Test
  void aSynchronousSendWaitsForItsReceive() {
    Ranks.run(
        2,
        rank -> {
          Transfer send = rank.link().send(longs(rank.id()), rank.next(), 1, true);
          rank.endpoint().await(() -> rank.link().probe(rank.next(), 1) != null, () -> "a probe");
          rank.barrier();
          assertThat(send.test()).isFalse();
          rank.barrier();
          assertThat(rank.receive(rank.next(), 1)).isEqualTo(rank.next());
          rank.await(send);
          assertThatThrownBy(send::envelope).isInstanceOf(IllegalStateException.class);
        });
  }

  @Test
  void aProbeLeavesTheMessageAndAClaimTakesIt() {
    Ranks.run(
        2,
        rank -> {
          Link link = rank.link();
          Transfer first = link.send(longs(1, 2), rank.next(), 6, false);
          Transfer second = rank.start(3, rank.next(), 6);
          while (link.probe(ANY_SOURCE, ANY_TAG) == null) {
            Thread.onSpinWait();
          }
          Envelope expected = new Envelope(rank.next(), 6, 16);
          assertThat(link.probe(rank.next(), 6)).isEqualTo(expected);
          assertThat(link.probe(rank.next(), 7)).isNull();
          assertThat(link.claim(rank.id(), ANY_TAG)).isNull();

          AtomicReference<Matched> claimed = new AtomicReference<>();
          rank.endpoint()
              .await(() -> claimed.updateAndGet(_ -> link.claim(ANY_SOURCE, 6)) != null, () -> "6");
          assertThat(claimed.get().envelope()).isEqualTo(expected);
          assertThat(rank.receive(ANY_SOURCE, ANY_TAG)).isEqualTo(3);
          MemorySegment into = longs(0, 0);
          Transfer receive = claimed.get().receive(into);
          while (!receive.test()) {
            Thread.onSpinWait();
          }
          assertThat(receive.envelope()).isEqualTo(expected);
          assertThat(read(into)).containsExactly(1, 2);
          rank.await(first, second);
        });
  }

  @Test
  void aSubsetHasItsOwnOrderAndItsOwnMessages() {
    Ranks.run(
        4,
        rank -> {
          if (rank.id() == 1) {
            return;
          }
          int[] members = {3, 0, 2};
          Rank a = rank.on(rank.link().subset(members, 9));
          Rank b = rank.on(rank.link().subset(members, 9));
          assertThat(members[a.id()]).isEqualTo(rank.id());
          assertThat(a.size()).isEqualTo(3);
          Transfer onA = a.start(100 + rank.id(), a.next(), 0);
          Transfer onB = b.start(200 + rank.id(), b.next(), 0);
          assertThat(b.receive(ANY_SOURCE, ANY_TAG)).isEqualTo(200 + members[a.previous()]);
          assertThat(a.receive(a.previous(), ANY_TAG)).isEqualTo(100 + members[a.previous()]);
          rank.await(onA, onB);
          a.link().free();
          b.link().free();
        });
  }

  @Test
  void disjointSubsetsShareATagAndTransfersOutliveTheirLink() {
    Ranks.run(
        4,
        rank -> {
          Rank pair = rank.on(rank.link().subset(new int[] {rank.id() % 2, rank.id() % 2 + 2}, 1));
          MemorySegment into = longs(-1);
          Transfer receive = pair.link().receive(into, pair.next(), 0);
          Transfer send = pair.link().send(longs(rank.id()), pair.next(), 0, true);
          pair.link().free();
          rank.await(send, receive);
          assertThat(read(into)).containsExactly((rank.id() + 2) % 4);
        });
  }

  @Test
  void wildcardsOutliveTheirLinkAndKeepTheirOrder() {
    Ranks.run(
        2,
        rank -> {
          Rank pair = rank.on(rank.link().subset(new int[] {0, 1}, 1));
          if (rank.id() == 0) {
            MemorySegment into = longs(-1, -1);
            Transfer first = pair.link().receive(into.asSlice(0, 8), ANY_SOURCE, ANY_TAG);
            Transfer second = pair.link().receive(into.asSlice(8, 8), ANY_SOURCE, 4);
            pair.link().free();
            rank.await(rank.start(0, 1, 0), second, first);
            assertThat(read(into)).containsExactly(7, 8);
          } else {
            assertThat(rank.receive(0, 0)).isZero();
            rank.await(pair.start(7, 0, 4), pair.start(8, 0, 4));
            pair.link().free();
          }
        });
  }

  @Test
  void thousandsOfRequestsCompleteInAnyOrder() {
    int count = 10_000;
    Ranks.run(
        2,
        rank -> {
          MemorySegment out = longs(LongStream.range(0, count).map(i -> 3 * i + 1).toArray());
          MemorySegment in = longs(new long[count]);
          List<Transfer> open = new ArrayList<>();
          for (int i = 0; i < count; i++) {
            int tag = count - 1 - i;
            open.add(rank.link().send(out.asSlice(8L * i, 8), rank.next(), i, false));
            open.add(rank.link().receive(in.asSlice(8L * tag, 8), rank.next(), tag));
          }
          Collections.shuffle(open, new Random(rank.id()));
          open.forEach(rank::await);
          assertThat(in.mismatch(out)).isEqualTo(-1);
        });
  }

  @Test
  void aMessageMayExceedTwoGibibytes() {
    long bytes = (1L << 31) + 12_345;
    long[] marks = {0, (1L << 30) - 1, 1L << 30, (1L << 31) - 1, 1L << 31, bytes - 1};
    Ranks.runOnce(
        2,
        rank -> {
          try (Arena arena = Arena.ofShared()) {
            MemorySegment memory = arena.allocate(bytes + rank.id());
            if (rank.id() == 0) {
              for (int i = 0; i < marks.length; i++) {
                memory.set(JAVA_BYTE, marks[i], (byte) (i + 1));
              }
              rank.await(rank.link().send(memory, 1, 0, false));
              return;
            }
            rank.endpoint().await(() -> rank.link().probe(0, 0) != null, () -> "a probe");
            assertThat(rank.link().probe(0, 0)).isEqualTo(new Envelope(0, 0, bytes));
            Transfer receive = rank.link().receive(memory, 0, 0);
            rank.await(receive);
            assertThat(receive.envelope().bytes()).isEqualTo(bytes);
            assertThat(LongStream.of(marks).map(mark -> memory.get(JAVA_BYTE, mark)).toArray())
                .containsExactly(1, 2, 3, 4, 5, 6);
          }
        });
  }
}
