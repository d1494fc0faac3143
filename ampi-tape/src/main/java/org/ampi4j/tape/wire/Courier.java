package org.ampi4j.tape.wire;

import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.ampi4j.tape.Communicator;
import org.ampi4j.tape.Outcome;
import org.ampi4j.tape.ReverseBuffer.Target;
import org.ampi4j.transport.Link;
import org.ampi4j.transport.Matched;
import org.ampi4j.types.Reduction;
import org.jspecify.annotations.Nullable;

/**
 * Carries the derivatives of messages, for one sweep. Each {@link Parcel} is labelled with the
 * message that it belongs to, so parcels may be sent and asked for in any order, and sending never
 * blocks.
 */
public final class Courier {
  private final Communicator scope;
  private final Rank owner;
  private final long serial;
  private final Outbox outbox;
  private final Map<Parcel.Label, Block> arrived = new HashMap<>();

  /** By source. An earlier sweep may have left some, whose receives are still posted. */
  private final @Nullable Parcel[] arriving;

  private long balance;

  /** All ranks of {@code scope} make one, for parcels among them. */
  public Courier(Communicator scope) {
    this.scope = scope;
    owner = scope.owner();
    outbox = owner.outbox();
    arriving = scope.arriving();
    serial = scope.tags().nextCourier();
  }

  /** The same on all ranks of the scope, and different for each sweep. */
  public long serial() {
    return serial;
  }

  /** For the sweep's other sends. */
  public Outbox outbox() {
    return outbox;
  }

  /** Whether the other end of a message takes part. */
  public boolean reaches(Communicator comm, Outcome message) {
    return message.isMessage() && peer(comm, message) != Communicator.PROC_NULL;
  }

  /** Sends the {@code bytes} that {@code fill} writes to the other end of a message. */
  public void send(Communicator comm, Outcome message, long bytes, Consumer<MemorySegment> fill) {
    sendTaken(comm, message, bytes, fill::accept);
  }

  /** Sends the {@code bytes} that it takes from {@code cells} to the other end of a message. */
  public void sendTaken(Communicator comm, Outcome message, long bytes, Target cells) {
    Block body = Parcel.isShort(bytes) ? null : cells.take(owner.pool(), bytes);
    Block head = Parcel.head(owner.pool(), serial, comm.id(), message, bytes);
    if (body == null) {
      cells.take(Parcel.contents(head, bytes));
    }
    int peer = peer(comm, message);
    balance++;
    outbox.add(scope.hidden().send(head.memory(), peer, PrivateTags.PARCEL_HEAD, false), head);
    if (body != null) {
      outbox.add(scope.hidden().send(body.memory(), peer, PrivateTags.PARCEL_BODY, false), body);
    }
  }

  /** Waits for a parcel that is sure to be sent, and gives its contents to {@code use}. */
  public void receive(
      Communicator comm,
      Outcome message,
      Consumer<MemorySegment> use,
      Supplier<String> waitingFor) {
    if (!arrived.isEmpty() && open(comm, message, use)) {
      return;
    }
    int source = peer(comm, message);
    while (true) {
      Parcel parcel = awaitNext(source, waitingFor);
      if (parcel.isOf(serial) && parcel.belongsTo(comm.id(), message)) {
        balance--;
        parcel.open(use);
        return;
      }
      shelve(parcel);
    }
  }

  private Parcel awaitNext(int source, Supplier<String> waitingFor) {
    Parcel parcel = arriving[source];
    if (parcel == null) {
      parcel = Parcel.expected(scope, source);
    } else {
      arriving[source] = null;
    }
    try {
      owner.await(parcel, waitingFor);
    } catch (RuntimeException | Error e) {
      arriving[source] = parcel;
      owner.abandoned();
      throw e;
    }
    return parcel;
  }

  /** Whether the parcel from the other end of a message is here. */
  public boolean hasArrived(Communicator comm, Outcome message) {
    Parcel.Label label = label(comm, message);
    while (!arrived.containsKey(label)) {
      if (!pull(label.source())) {
        return false;
      }
    }
    return true;
  }

  /** Gives {@code use} the contents of a parcel if it {@link #hasArrived}, and says whether. */
  public boolean open(Communicator comm, Outcome message, Consumer<MemorySegment> use) {
    Block block = arrived.remove(label(comm, message));
    if (block != null) {
      use.accept(block.memory());
      block.release();
    }
    return block != null;
  }

  /** Receives the parcels that nobody asked for, and drops them. All ranks of the scope call it. */
  public void drain() {
    do {
      for (int source = 0; source < arriving.length; source++) {
        finishArriving(source);
      }
      for (Matched found; (found = claim(Link.ANY_SOURCE)) != null; ) {
        int source = found.envelope().source();
        // A receive that was posted for this source has matched an earlier head.
        owner.await(() -> arriving[source] == null || pull(source), () -> "a shadow");
        arriving[source] = Parcel.claimed(scope, found);
        finishArriving(source);
      }
    } while (Housekeeping.allReduce(scope, "count of shadows", Reduction.SUM, balance)[0] != 0);
    close();
  }

  private void finishArriving(int source) {
    Parcel parcel = arriving[source];
    if (parcel != null) {
      owner.await(() -> pull(source) || !parcel.isKnownToCome(), () -> "a shadow");
    }
  }

  /**
   * Waits until all that was sent has left, so that no rank waits on this one's progress, and drops
   * the parcels that were not opened.
   */
  public void close() {
    owner.await(outbox::reap, () -> "its derivatives to be received");
    arrived.values().forEach(Block::release);
    arrived.clear();
  }

  private int peer(Communicator comm, Outcome message) {
    return comm.equals(scope) ? message.peer() : scope.rankOf(comm.worldRank(message.peer()));
  }

  private Parcel.Label label(Communicator comm, Outcome message) {
    return new Parcel.Label(peer(comm, message), comm.id(), message.tag(), message.position());
  }

  private @Nullable Matched claim(int source) {
    return scope.hidden().claim(source, PrivateTags.PARCEL_HEAD);
  }

  /** Takes in the next parcel from {@code source}, if all of it is here. */
  private boolean pull(int source) {
    Parcel parcel = arriving[source];
    if (parcel == null) {
      Matched found = claim(source);
      if (found == null) {
        return false;
      }
      parcel = Parcel.claimed(scope, found);
    }
    boolean whole = parcel.getAsBoolean();
    arriving[source] = whole ? null : parcel;
    if (whole) {
      shelve(parcel);
    }
    return whole;
  }

  private void shelve(Parcel parcel) {
    if (parcel.isOf(serial)) {
      balance--;
      arrived.put(parcel.label(), parcel.unwrap());
    } else {
      // It is left over from a sweep that an error cut short.
      parcel.open(_ -> {});
    }
  }
}
