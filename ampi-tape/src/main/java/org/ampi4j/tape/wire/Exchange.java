package org.ampi4j.tape.wire;

import java.util.List;
import java.util.Objects;
import org.ampi4j.tape.Arguments;
import org.ampi4j.tape.Buffer;
import org.ampi4j.tape.Communicator;
import org.ampi4j.tape.Mode;
import org.ampi4j.tape.Operation;
import org.ampi4j.tape.Outcome;
import org.ampi4j.tape.Probed;
import org.ampi4j.tape.Receive;
import org.ampi4j.tape.Send;
import org.ampi4j.tape.record.Ledger;
import org.ampi4j.tape.schedule.Collective;
import org.ampi4j.transport.Envelope;
import org.ampi4j.transport.Transfer;
import org.ampi4j.types.AmpiException;
import org.jspecify.annotations.Nullable;

/** Performs calls on the transport, in some encoding, and enters them in a ledger if it has one. */
public final class Exchange implements Mode {
  /** With more open requests than this, each start tests the oldest. */
  private static final int FEW = 32;

  private final Encoding encoding;
  private final Encoding collectiveEncoding;
  private final @Nullable Ledger ledger;
  private final Chain<Pending> open = new Chain<>();

  /** The oldest open one that is not known to be ready. */
  private @Nullable Pending unready;

  private boolean closed;

  public Exchange(Encoding encoding, @Nullable Ledger ledger) {
    this(encoding, encoding, ledger);
  }

  /** With one encoding for the program's own messages, and another for those inside collectives. */
  public Exchange(Encoding encoding, Encoding collectiveEncoding, @Nullable Ledger ledger) {
    this.encoding = encoding;
    this.collectiveEncoding = collectiveEncoding;
    this.ledger = ledger;
  }

  public Encoding encoding() {
    return encoding;
  }

  public Encoding collectiveEncoding() {
    return collectiveEncoding;
  }

  public @Nullable Ledger ledger() {
    return ledger;
  }

  @Override
  public Exchange exchange() {
    return this;
  }

  /** Words for the oldest request that is still open, or null. */
  public @Nullable String describeOpen() {
    Pending oldest = open.first();
    return oldest == null ? null : oldest.describe();
  }

  /** Ends the evaluation that this served: a request that it left open can no longer deliver. */
  public void close() {
    closed = true;
    for (Pending left; (left = open.first()) != null; ) {
      left.withdraw();
      left.comm.owner().abandoned();
    }
  }

  /** A started call, with what it holds until it finishes. */
  public abstract class Pending extends Chain.Member<Pending> implements Operation {
    final Communicator comm;

    /** Null unless it is among the open ones. */
    private Claims.@Nullable Claim claim;

    Pending(Communicator comm, boolean blocking, List<Buffer> written) {
      this.comm = comm;
      comm.owner().windows().publish();
      comm.retain();
      if (!blocking) {
        claim = comm.owner().claims().claim(written);
        open.add(this);
        unready = unready == null ? this : unready;
      }
    }

    abstract Outcome deliver();

    void settleWindows() {
      comm.owner().windows().settle();
    }

    private void withdraw() {
      if (claim != null) {
        claim.release();
        claim = null;
        unready = equals(unready) ? later : unready;
        open.remove(this);
      }
    }

    /** Throws if it can no longer deliver. */
    public final void requireOpen() {
      if (closed) {
        throw new IllegalStateException(
            comm.where(describe()) + ": the evaluation that started this request has ended");
      }
    }

    @Override
    public final Outcome finish() {
      requireOpen();
      withdraw();
      try {
        settleWindows();
        return deliver();
      } finally {
        comm.release();
      }
    }
  }

  /** A send. Its outcome is known from the start. */
  public final class Sending extends Pending {
    private final Send send;
    private final Outcome outcome;
    private @Nullable Payload payload;
    private @Nullable Transfer transfer;

    private Sending(Send send) {
      Buffer buffer = send.buffer();
      boolean buffered = send.protocol() == Send.Protocol.BUFFERED;
      Rank owner = send.comm().owner();
      int to = send.destination();
      Payload message =
          to == Communicator.PROC_NULL
              ? null
              : Payload.from(buffer, send.blocking() && !buffered, encoding, owner.pool());
      super(send.comm(), send.blocking(), List.of());
      this.send = send;
      if (message == null) {
        outcome = Outcome.NO_MESSAGE;
        return;
      }
      outcome = new Outcome(to, send.tag(), buffer.bytes(), comm.sent().next(to, send.tag()));
      if (ledger != null) {
        ledger.sent(comm, send.name(), outcome, buffer.actives());
      }
      boolean synchronous = send.protocol() == Send.Protocol.SYNCHRONOUS;
      Transfer started = comm.open().send(message.memory(), to, send.tag(), synchronous);
      if (buffered) {
        owner.buffered().add(started, Objects.requireNonNull(message.block()));
      } else {
        payload = message;
        transfer = started;
      }
    }

    public Outcome outcome() {
      return outcome;
    }

    /** A message that has left gives its memory back here, and not when the send finishes. */
    @Override
    public boolean isReady() {
      if (transfer != null && transfer.test()) {
        Objects.requireNonNull(payload).release();
        payload = null;
        transfer = null;
      }
      return transfer == null;
    }

    @Override
    Outcome deliver() {
      return outcome;
    }

    @Override
    public String describe() {
      return "%s to rank %d with tag %d".formatted(send.name(), send.destination(), send.tag());
    }
  }

  /** A receive. */
  public final class Receiving extends Pending {
    private final Receive receive;
    private @Nullable Payload payload;
    private Inbox.@Nullable Posted posted;

    private Receiving(Receive receive) {
      boolean none = receive.source() == Communicator.PROC_NULL;
      super(receive.comm(), receive.blocking(), none ? List.of() : List.of(receive.buffer()));
      this.receive = receive;
      if (none) {
        return;
      }
      payload = Payload.into(receive.buffer(), receive.blocking(), encoding, comm.owner().pool());
      Probed claimed = receive.claimed();
      if (claimed == null) {
        Transfer transfer = comm.open().receive(payload.memory(), receive.source(), receive.tag());
        posted = comm.inbox().posted(transfer, receive.source(), receive.tag());
      } else {
        posted = Objects.requireNonNull(claimed.place());
        posted.receive(payload.memory());
      }
    }

    @Override
    public boolean isReady() {
      return posted == null || posted.isReady();
    }

    /** What a ready receive got. Its length is -1 if that is too much for the buffer. */
    public Outcome outcome() {
      if (posted == null || payload == null) {
        return Outcome.NO_MESSAGE;
      }
      Envelope got = posted.envelope();
      long bytes = got.bytes() < 0 ? -1 : encoding.valueBytes(payload.first(got.bytes()).memory());
      return new Outcome(
          got.source(),
          got.tag(),
          bytes > receive.buffer().bytes() ? -1 : bytes,
          posted.position());
    }

    @Override
    Outcome deliver() {
      Outcome outcome = outcome();
      if (posted == null || payload == null) {
        return outcome;
      }
      Buffer buffer = receive.buffer();
      try {
        if (outcome.bytes() < 0) {
          throw new AmpiException(
              "%s: the message from rank %d with tag %d is longer than the buffer's %d elements of type %s"
                  .formatted(
                      comm.where(receive.name()),
                      outcome.peer(),
                      outcome.tag(),
                      buffer.count(),
                      buffer.type()));
        }
        encoding.decode(payload.first(posted.envelope().bytes()).memory(), buffer);
      } finally {
        payload.release();
      }
      if (ledger != null) {
        ledger.received(comm, receive.name(), outcome, buffer.type().activesIn(outcome.bytes()));
      }
      return outcome;
    }

    @Override
    public String describe() {
      return Inbox.describe(receive.name(), receive.source(), receive.tag());
    }
  }

  /** A collective. */
  public final class Running extends Pending {
    private final ScheduleRun run;
    private final long sequence;
    private final boolean blocking;

    private Running(Collective call, ScheduleRun run) {
      super(call.comm(), call.blocking(), call.outputs());
      this.run = run;
      blocking = call.blocking();
      sequence = comm.tags().open();
      comm.note(call.signature(), call.schedule());
      if (ledger != null) {
        ledger.joined(call);
      }
      run.start(PrivateTags.collective(sequence, call.signature().hashCode()));
    }

    /** How many collectives came before it on its communicator. */
    public long sequence() {
      return sequence;
    }

    public ScheduleRun run() {
      return run;
    }

    @Override
    public boolean isReady() {
      return run.advance();
    }

    /** A rank may hear of much that others did after a collective, before it waits for it. */
    @Override
    void settleWindows() {
      if (blocking) {
        comm.owner().windows().settle(comm.id(), sequence);
      } else {
        super.settleWindows();
      }
    }

    @Override
    Outcome deliver() {
      comm.tags().close(sequence);
      run.deliver();
      return Outcome.NO_MESSAGE;
    }

    @Override
    public String describe() {
      return run.describe();
    }
  }

  /** A transfer that is seen to be complete gives its memory back while that is in the cache. */
  private void testOldest() {
    while (open.size() > FEW && unready != null && unready.isReady()) {
      unready = unready.later;
    }
  }

  @Override
  public Sending start(Send send) {
    testOldest();
    return new Sending(send);
  }

  @Override
  public Receiving start(Receive receive) {
    testOldest();
    return new Receiving(receive);
  }

  @Override
  public Running start(Collective collective) {
    return start(collective, false);
  }

  /** Starts a collective; with {@code keepOperands}, its run holds them for a tape to take. */
  public Running start(Collective collective, boolean keepOperands) {
    if (!collective.comm().tags().canOpen()) {
      throw new Arguments(collective.comm(), collective.name())
          .bad(
              "the collective %d calls before this one is still open"
                  .formatted(PrivateTags.MAX_OPEN));
    }
    return new Running(collective, new ScheduleRun(collective, collectiveEncoding, keepOperands));
  }
}
