package org.ampi4j.tape.window;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.ampi4j.tape.wire.Block;
import org.ampi4j.tape.wire.Rank;
import org.ampi4j.transport.Link;
import org.ampi4j.transport.Matched;
import org.ampi4j.transport.Transfer;
import org.jspecify.annotations.Nullable;

/** The messages of one window: notices, and the empty ones of post and complete. */
final class Mailbox {
  static final int POST = 1;
  static final int COMPLETE = 2;

  private static final int NOTICE = 0;

  private record Moving(Transfer transfer, @Nullable Block block) {}

  private record Arriving(int origin, Transfer transfer, Block block) {}

  private final Site window;
  private final Link link;
  private final Rank owner;
  private final ArrayDeque<Moving> leaving = new ArrayDeque<>();
  private final List<Arriving> arriving = new ArrayList<>();
  private final Map<Integer, Notice> arrived = new HashMap<>();
  private int nextTicket;

  Mailbox(Site window, int firstTicket) {
    this.window = window;
    link = window.comm.open();
    owner = window.comm.owner();
    nextTicket = firstTicket;
  }

  /** Takes over the block. */
  void send(int target, Block notice) {
    leaving.add(new Moving(link.send(notice.memory(), target, NOTICE, false), notice));
    var _ = haveLeft();
  }

  void tell(int peer, int tag) {
    leaving.add(new Moving(link.send(MemorySegment.NULL, peer, tag, false), null));
  }

  Transfer expect(int peer, int tag) {
    return link.receive(MemorySegment.NULL, peer, tag);
  }

  private boolean haveLeft() {
    while (!leaving.isEmpty() && leaving.getFirst().transfer.test()) {
      Block block = leaving.removeFirst().block;
      if (block != null) {
        block.release();
      }
    }
    return leaving.isEmpty();
  }

  /** Whether a visit has ended whose notice was not collected. */
  boolean hasNews() {
    return window.port.ended() != nextTicket;
  }

  /** Adds the notices before ticket {@code end}, in order. Their visitors have sent them. */
  void collect(int end, List<Notice> into) {
    for (; nextTicket != end; nextTicket++) {
      into.add(owner.awaitValue(this::next, () -> "word of an access to its window"));
    }
  }

  private @Nullable Notice next() {
    while (!arrived.containsKey(nextTicket)) {
      Matched found = link.claim(Link.ANY_SOURCE, NOTICE);
      if (found != null) {
        Block block = owner.pool().take(found.envelope().bytes());
        arriving.add(new Arriving(found.envelope().source(), found.receive(block.memory()), block));
      }
      arriving.removeIf(this::open);
      if (found == null) {
        break;
      }
    }
    return arrived.remove(nextTicket);
  }

  private boolean open(Arriving message) {
    if (!message.transfer.test()) {
      return false;
    }
    Notice notice = new Notice(window, message.origin, message.block);
    arrived.put(notice.ticket(), notice);
    return true;
  }

  /** Waits until all that it sent has left. */
  void close() {
    owner.await(this::haveLeft, () -> "the other members to free a window");
  }
}
