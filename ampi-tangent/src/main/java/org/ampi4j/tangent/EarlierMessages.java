package org.ampi4j.tangent;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.ampi4j.tape.Communicator;
import org.ampi4j.tape.Outcome;
import org.ampi4j.tape.wire.Courier;

/**
 * Tells the messages that were sent before an evaluation, and so have no shadow to wait for. At its
 * start each rank sends its peers how many there were with each tag.
 */
final class EarlierMessages {
  /** No message has it. */
  private static final int TAG = Communicator.ANY_TAG;

  private final Courier courier;

  /** By communicator and sender: the count for each tag. */
  private final Map<List<Long>, Map<Long, Long>> heard = new HashMap<>();

  EarlierMessages(Communicator scope, Courier courier) {
    this.courier = courier;
    for (Communicator comm : scope.owner().communicators()) {
      comm.sent().byPeer().forEach((peer, counts) -> announce(comm, peer, counts));
    }
  }

  private static Outcome label(int peer) {
    return new Outcome(peer, TAG, 0, 0);
  }

  private void announce(Communicator comm, int peer, Map<Integer, Long> counts) {
    long[] pairs =
        counts.entrySet().stream()
            .flatMapToLong(count -> LongStream.of(count.getKey(), count.getValue()))
            .toArray();
    if (courier.reaches(comm, label(peer))) {
      MemorySegment contents = MemorySegment.ofArray(pairs);
      courier.send(comm, label(peer), contents.byteSize(), to -> to.copyFrom(contents));
    }
  }

  /** Whether its sender has said by now that a message is an earlier one. */
  boolean includes(Communicator comm, Outcome message) {
    Map<Long, Long> counts =
        heard.computeIfAbsent(List.of(comm.id(), (long) message.peer()), _ -> new HashMap<>());
    if (counts.isEmpty() && courier.hasArrived(comm, label(message.peer()))) {
      courier.open(
          comm,
          label(message.peer()),
          parcel -> {
            long[] pairs = parcel.toArray(JAVA_LONG_UNALIGNED);
            for (int k = 0; k < pairs.length; k += 2) {
              counts.put(pairs[k], pairs[k + 1]);
            }
          });
    }
    return message.position() < counts.getOrDefault((long) message.tag(), 0L);
  }
}
