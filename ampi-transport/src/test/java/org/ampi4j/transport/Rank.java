package org.ampi4j.transport;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Blocking calls on one link, to keep the tests short. */
record Rank(Endpoint endpoint, Link link) {
  @FunctionalInterface
  interface Body {
    void run(Rank rank) throws Exception;

    default RankBody onWorld() {
      return endpoint -> run(new Rank(endpoint, endpoint.world()));
    }
  }

  static MemorySegment longs(long... values) {
    return Arena.ofAuto().allocateFrom(JAVA_LONG, values);
  }

  static long[] read(MemorySegment segment) {
    return segment.toArray(JAVA_LONG);
  }

  int id() {
    return link.rank();
  }

  int size() {
    return link.size();
  }

  int next() {
    return (id() + 1) % size();
  }

  int previous() {
    return (id() + size() - 1) % size();
  }

  Rank on(Link other) {
    return new Rank(endpoint, other);
  }

  void await(Transfer... transfers) {
    endpoint.await(() -> Arrays.stream(transfers).allMatch(Transfer::test), () -> "transfers");
  }

  Transfer start(long value, int destination, int tag) {
    return link.send(longs(value), destination, tag, false);
  }

  void send(long value, int destination, int tag) {
    await(start(value, destination, tag));
  }

  long receive(int source, int tag) {
    MemorySegment into = longs(0);
    Transfer transfer = link.receive(into, source, tag);
    endpoint.await(transfer::test, () -> "recv from rank " + source + " with tag " + tag);
    return read(into)[0];
  }

  long[] allGather(long value) {
    Transfer[] sends = new Transfer[size()];
    Arrays.setAll(sends, destination -> start(value, destination, Link.MAX_TAG - 1));
    long[] all = new long[size()];
    Arrays.setAll(all, source -> receive(source, Link.MAX_TAG - 1));
    await(sends);
    return all;
  }

  void barrier() {
    for (int distance = 1; distance < size(); distance *= 2) {
      Transfer send = start(0, (id() + distance) % size(), Link.MAX_TAG);
      receive((id() - distance + size()) % size(), Link.MAX_TAG);
      await(send);
    }
  }
}
