package org.ampi4j.tape.wire;

import static org.ampi4j.transport.Addresses.getLong;
import static org.ampi4j.transport.Addresses.setLong;

import java.lang.foreign.MemorySegment;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.ampi4j.tape.Communicator;
import org.ampi4j.tape.Outcome;
import org.ampi4j.transport.Matched;
import org.ampi4j.transport.Transfer;
import org.jspecify.annotations.Nullable;

/**
 * The derivatives of one message, as they arrive. The head of a parcel is its label and, if they
 * are short, its contents; long ones follow as a body. So any head fits a receive that is posted
 * for it, which is quicker than a probe.
 */
public final class Parcel implements BooleanSupplier {
  // The numbers of a label.
  private static final int SWEEP = 0;
  private static final int COMM = 1;
  private static final int TAG = 2;
  private static final int POSITION = 3;
  private static final int LENGTH = 4;
  private static final int LABEL_BYTES = 5 * Long.BYTES;

  /** Beyond this, a second message adds little to the time. */
  private static final int MOST_HEAD_BYTES = 2048;

  record Label(int source, long comm, long tag, long position) {}

  private final Communicator scope;
  private final int source;
  private final Block head;
  private final long label;
  private Transfer transfer;
  private boolean knownToCome;
  private @Nullable Block body;

  private Parcel(Communicator scope, int source, Block head, Transfer transfer) {
    this.scope = scope;
    this.source = source;
    this.head = head;
    this.transfer = transfer;
    label = head.memory().address();
  }

  static boolean isShort(long bytes) {
    return bytes <= MOST_HEAD_BYTES - LABEL_BYTES;
  }

  /** The head for so many bytes of contents, with its label written. */
  static Block head(Pool pool, long sweep, long comm, Outcome message, long bytes) {
    Block head = pool.take(LABEL_BYTES + (isShort(bytes) ? bytes : 0));
    long label = head.memory().address();
    setLong(label, SWEEP, sweep);
    setLong(label, COMM, comm);
    setLong(label, TAG, message.tag());
    setLong(label, POSITION, message.position());
    setLong(label, LENGTH, bytes);
    return head;
  }

  /** Short contents. */
  static MemorySegment contents(Block head, long bytes) {
    return head.memory().asSlice(LABEL_BYTES, bytes);
  }

  /** The next one from a rank. If none is ever sent, its receive stays posted. */
  static Parcel expected(Communicator scope, int source) {
    Block head = scope.owner().pool().take(MOST_HEAD_BYTES);
    Transfer transfer =
        scope.hidden().receiveFitting(head.memory(), source, PrivateTags.PARCEL_HEAD);
    return new Parcel(scope, source, head, transfer);
  }

  /** One whose head a probe has found. */
  static Parcel claimed(Communicator scope, Matched found) {
    Block head = scope.owner().pool().take(found.envelope().bytes());
    var parcel = new Parcel(scope, found.envelope().source(), head, found.receive(head.memory()));
    parcel.knownToCome = true;
    return parcel;
  }

  /** Whether all of it is here. What follows may be asked only then. */
  @Override
  public boolean getAsBoolean() {
    if (!transfer.test()) {
      return false;
    }
    if (body != null || isShort(length())) {
      return true;
    }
    knownToCome = true;
    body = scope.owner().pool().take(length());
    transfer = scope.hidden().receiveFitting(body.memory(), source, PrivateTags.PARCEL_BODY);
    return transfer.test();
  }

  boolean isKnownToCome() {
    return knownToCome;
  }

  private long length() {
    return getLong(label, LENGTH);
  }

  boolean isOf(long sweep) {
    return getLong(label, SWEEP) == sweep;
  }

  boolean belongsTo(long comm, Outcome message) {
    return getLong(label, POSITION) == message.position()
        && getLong(label, TAG) == message.tag()
        && getLong(label, COMM) == comm;
  }

  Label label() {
    return new Label(source, getLong(label, COMM), getLong(label, TAG), getLong(label, POSITION));
  }

  /** Gives {@code use} the contents, and ends the parcel. */
  void open(Consumer<MemorySegment> use) {
    try {
      use.accept(body == null ? contents(head, length()) : body.memory());
    } finally {
      head.release();
      if (body != null) {
        body.release();
      }
    }
  }

  /** Gives the contents in a block of their own length, and ends the parcel. */
  Block unwrap() {
    Block contents = body;
    if (contents == null) {
      contents = scope.owner().pool().take(length());
      MemorySegment.copy(head.memory(), LABEL_BYTES, contents.memory(), 0, length());
    }
    head.release();
    return contents;
  }
}
