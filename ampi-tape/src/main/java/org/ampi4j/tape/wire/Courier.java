package org.ampi4j.tape.wire;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.ampi4j.tape.Communicator;
import org.ampi4j.tape.Outcome;
import org.ampi4j.transport.Link;
import org.ampi4j.transport.Matched;
import org.ampi4j.transport.Transfer;
import org.ampi4j.types.Reduction;
import org.jspecify.annotations.Nullable;

/**
 * Carries the derivatives of messages, for one sweep. Each parcel is labelled with the message that
 * it belongs to, so parcels may be sent and asked for in any order, and sending never blocks.
 */
public final class Courier {
  private static final int LABEL_BYTES = 4 * Long.BYTES;

  private record Label(int source, long comm, long tag, long position) {}

  private record Arriving(Block block, Transfer transfer) {}

  private final Communicator scope;
  private final long serial;
  private final Map<Label, Block> arrived = new HashMap<>();

  /** By source. */
  private final @Nullable Arriving[] arriving;

  // The last parcel to arrive is mostly the next to be opened, so it stays out of the map.
  private @Nullable Label latestLabel;
  private @Nullable Block latest;
  private long balance;

  /** All ranks of {@code scope} make one, for parcels among them. */
  public Courier(Communicator scope) {
    this.scope = scope;
    arriving = new Arriving[scope.size()];
    serial = scope.tags().nextCourier();
  }

  /** The same on all ranks of the scope, and different for each sweep. */
  public long serial() {
    return serial;
  }

  /** Whether the other end of a message takes part. */
  public boolean reaches(Communicator comm, Outcome message) {
    return message.isMessage() && peer(comm, message) != Communicator.PROC_NULL;
  }

  /** Sends the {@code bytes} that {@code fill} writes to the other end of a message. */
  public void send(Communicator comm, Outcome message, long bytes, Consumer<MemorySegment> fill) {
    Block block = scope.owner().pool().take(bytes + LABEL_BYTES);
    scope.owner().detach(post(comm, message, block, fill), block);
  }

  /** As {@link #send}, but if an error cuts the sweep short, no later one waits for the parcel. */
  public void offer(Communicator comm, Outcome message, MemorySegment contents) {
    Block block = scope.owner().pool().take(contents.byteSize() + LABEL_BYTES);
    scope.owner().detachOffered(post(comm, message, block, to -> to.copyFrom(contents)), block);
  }

  private Transfer post(
      Communicator comm, Outcome message, Block block, Consumer<MemorySegment> fill) {
    MemorySegment parcel = block.memory();
    long bytes = parcel.byteSize() - LABEL_BYTES;
    fill.accept(parcel.asSlice(0, bytes));
    parcel.set(JAVA_LONG_UNALIGNED, bytes, serial);
    parcel.set(JAVA_LONG_UNALIGNED, bytes + 8, comm.id());
    parcel.set(JAVA_LONG_UNALIGNED, bytes + 16, message.tag());
    parcel.set(JAVA_LONG_UNALIGNED, bytes + 24, message.position());
    balance++;
    return scope.hidden().send(parcel, peer(comm, message), PrivateTags.COURIER, false);
  }

  /** Whether the parcel from the other end of a message is here. */
  public boolean hasArrived(Communicator comm, Outcome message) {
    int source = peer(comm, message);
    if (!arrived.isEmpty() && arrived.containsKey(label(comm, message))) {
      return true;
    }
    while (!isLatest(source, comm, message)) {
      if (!pull(source)) {
        return false;
      }
    }
    return true;
  }

  private boolean isLatest(int source, Communicator comm, Outcome message) {
    Label label = latestLabel;
    return label != null
        && label.position == message.position()
        && label.source == source
        && label.tag == message.tag()
        && label.comm == comm.id();
  }

  /** Gives {@code use} the contents of a parcel that has arrived. */
  public void open(Communicator comm, Outcome message, Consumer<MemorySegment> use) {
    boolean isLatest = isLatest(peer(comm, message), comm, message);
    Block block = isLatest ? latest : arrived.remove(label(comm, message));
    if (block == null) {
      throw new IllegalStateException("a parcel was opened before it arrived");
    }
    if (isLatest) {
      latestLabel = null;
    }
    use.accept(block.memory().asSlice(0, block.memory().byteSize() - LABEL_BYTES));
    block.release();
  }

  private void shelve() {
    if (latestLabel != null && latest != null) {
      arrived.put(latestLabel, latest);
      latestLabel = null;
    }
  }

  /** Receives the parcels that nobody asked for, and drops them. All ranks of the scope call it. */
  public void drain() {
    do {
      for (int rank = 0; rank < arriving.length; rank++) {
        int source = rank;
        scope.owner().await(() -> arriving[source] == null || pull(source), () -> "a shadow");
      }
      for (Matched found; (found = claim(Link.ANY_SOURCE)) != null; ) {
        int source = found.envelope().source();
        accept(found);
        scope.owner().await(() -> pull(source), () -> "a shadow");
      }
    } while (Housekeeping.allReduce(scope, "count of shadows", Reduction.SUM, balance)[0] != 0);
    close();
  }

  /** Drops the parcels that have arrived and were not opened. */
  public void close() {
    shelve();
    arrived.values().forEach(Block::release);
    arrived.clear();
  }

  private int peer(Communicator comm, Outcome message) {
    return comm.equals(scope) ? message.peer() : scope.rankOf(comm.worldRank(message.peer()));
  }

  private Label label(Communicator comm, Outcome message) {
    return new Label(peer(comm, message), comm.id(), message.tag(), message.position());
  }

  private @Nullable Matched claim(int source) {
    return scope.hidden().claim(source, PrivateTags.COURIER);
  }

  private Arriving accept(Matched found) {
    Block block = scope.owner().pool().take(found.envelope().bytes());
    Arriving parcel = new Arriving(block, found.receive(block.memory()));
    arriving[found.envelope().source()] = parcel;
    return parcel;
  }

  /** Takes in the next parcel from {@code source}, if all of it is here. */
  private boolean pull(int source) {
    Arriving parcel = arriving[source];
    if (parcel == null) {
      Matched found = claim(source);
      if (found == null) {
        return false;
      }
      parcel = accept(found);
    }
    if (!parcel.transfer.test()) {
      return false;
    }
    arriving[source] = null;
    MemorySegment memory = parcel.block.memory();
    long at = memory.byteSize() - LABEL_BYTES;
    if (memory.get(JAVA_LONG_UNALIGNED, at) == serial) {
      balance--;
      long comm = memory.get(JAVA_LONG_UNALIGNED, at + 8);
      long tag = memory.get(JAVA_LONG_UNALIGNED, at + 16);
      long position = memory.get(JAVA_LONG_UNALIGNED, at + 24);
      shelve();
      latestLabel = new Label(source, comm, tag, position);
      latest = parcel.block;
    } else {
      // It is left over from a sweep that an error cut short.
      parcel.block.release();
    }
    return true;
  }
}
