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
  private final Map<Integer, Arriving> arriving = new HashMap<>();
  private long balance;

  /** All ranks of {@code scope} make one, for parcels among them. */
  public Courier(Communicator scope) {
    this.scope = scope;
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
    MemorySegment parcel = block.memory();
    fill.accept(parcel.asSlice(0, bytes));
    parcel.set(JAVA_LONG_UNALIGNED, bytes, serial);
    parcel.set(JAVA_LONG_UNALIGNED, bytes + 8, comm.id());
    parcel.set(JAVA_LONG_UNALIGNED, bytes + 16, message.tag());
    parcel.set(JAVA_LONG_UNALIGNED, bytes + 24, message.position());
    balance++;
    scope
        .owner()
        .detach(
            scope.hidden().send(parcel, peer(comm, message), PrivateTags.COURIER, false), block);
  }

  /** Whether the parcel from the other end of a message is here. */
  public boolean hasArrived(Communicator comm, Outcome message) {
    Label label = label(comm, message);
    while (!arrived.containsKey(label)) {
      if (!pull(label.source)) {
        return false;
      }
    }
    return true;
  }

  /** Gives {@code use} the contents of a parcel that has arrived. */
  public void open(Communicator comm, Outcome message, Consumer<MemorySegment> use) {
    Block block = arrived.remove(label(comm, message));
    if (block == null) {
      throw new IllegalStateException("a parcel was opened before it arrived");
    }
    use.accept(block.memory().asSlice(0, block.memory().byteSize() - LABEL_BYTES));
    block.release();
  }

  /** Receives the parcels that nobody asked for, and drops them. All ranks of the scope call it. */
  public void drain() {
    do {
      for (int source : Map.copyOf(arriving).keySet()) {
        scope.owner().await(() -> !arriving.containsKey(source) || pull(source), () -> "a shadow");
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
    arriving.put(found.envelope().source(), parcel);
    return parcel;
  }

  /** Takes in the next parcel from {@code source}, if all of it is here. */
  private boolean pull(int source) {
    Arriving parcel = arriving.get(source);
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
    arriving.remove(source);
    MemorySegment memory = parcel.block.memory();
    long at = memory.byteSize() - LABEL_BYTES;
    if (memory.get(JAVA_LONG_UNALIGNED, at) == serial) {
      balance--;
      long comm = memory.get(JAVA_LONG_UNALIGNED, at + 8);
      long tag = memory.get(JAVA_LONG_UNALIGNED, at + 16);
      long position = memory.get(JAVA_LONG_UNALIGNED, at + 24);
      arrived.put(new Label(source, comm, tag, position), parcel.block);
    } else {
      // It is left over from a sweep that an error cut short.
      parcel.block.release();
    }
    return true;
  }
}
