package org.ampi4j.tape.trace;

import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import org.ampi4j.tape.wire.PrivateTags;
import org.ampi4j.transport.Envelope;
import org.ampi4j.transport.Exposure;
import org.ampi4j.transport.Link;
import org.ampi4j.transport.Matched;
import org.ampi4j.transport.Transfer;
import org.jspecify.annotations.Nullable;

/**
 * Draws a link's messages. Both ends number those of one route in order, the receiver as it sees
 * them complete, so two arrows with the same ends and tag may be drawn crossed over.
 */
final class TracedLink implements Link {
  private record Route(int source, int destination, int tag, boolean outgoing) {}

  private final Link link;
  private final Trace trace;
  private final long id;
  private final boolean hidden;
  private final Map<Route, Long> counts = new HashMap<>();

  TracedLink(Link link, Trace trace, long id, boolean hidden) {
    this.link = link;
    this.trace = trace;
    this.id = id;
    this.hidden = hidden;
  }

  @Override
  public int rank() {
    return link.rank();
  }

  @Override
  public int size() {
    return link.size();
  }

  @Override
  public Transfer send(MemorySegment data, int destination, int tag, boolean synchronous) {
    long start = System.nanoTime();
    draw("send", start, new Route(rank(), destination, tag, true), data.byteSize());
    return link.send(data, destination, tag, synchronous);
  }

  @Override
  public Transfer receive(MemorySegment into, int source, int tag) {
    return new Arrival(link.receive(into, source, tag));
  }

  private final class Arrival implements Transfer {
    private final Transfer transfer;
    private boolean drawn;

    Arrival(Transfer transfer) {
      this.transfer = transfer;
    }

    @Override
    public boolean test() {
      if (!drawn && transfer.test()) {
        drawn = true;
        Envelope got = envelope();
        draw(
            "receive",
            System.nanoTime(),
            new Route(got.source(), rank(), got.tag(), false),
            got.bytes());
      }
      return drawn;
    }

    @Override
    public Envelope envelope() {
      return transfer.envelope();
    }
  }

  private void draw(String verb, long start, Route route, long bytes) {
    long number = id;
    long position = counts.merge(route, 1L, Long::sum);
    for (long part : new long[] {route.source, route.destination, route.tag, position}) {
      number = (number + part + 1) * 0x9E3779B97F4A7C15L;
      number ^= number >>> 29;
    }
    String what = hidden ? PrivateTags.describe(route.tag) : "tag " + route.tag;
    trace.arrow("%s: %s, %d bytes".formatted(verb, what, bytes), start, number, route.outgoing);
  }

  @Override
  public @Nullable Envelope probe(int source, int tag) {
    return link.probe(source, tag);
  }

  @Override
  public @Nullable Matched claim(int source, int tag) {
    Matched matched = link.claim(source, tag);
    return matched == null ? null : new Claimed(matched);
  }

  private final class Claimed implements Matched {
    private final Matched matched;

    Claimed(Matched matched) {
      this.matched = matched;
    }

    @Override
    public Envelope envelope() {
      return matched.envelope();
    }

    @Override
    public Transfer receive(MemorySegment into) {
      return new Arrival(matched.receive(into));
    }
  }

  @Override
  public Link subset(int[] members, int tag) {
    return link.subset(members, tag);
  }

  @Override
  public Exposure expose() {
    return link.expose();
  }

  @Override
  public void free() {
    link.free();
  }
}
