package org.ampi4j;

import static org.ampi4j.tape.Send.Protocol.BUFFERED;
import static org.ampi4j.tape.Send.Protocol.STANDARD;
import static org.ampi4j.tape.Send.Protocol.SYNCHRONOUS;

import java.util.Objects;
import java.util.function.Supplier;
import org.ampi4j.tape.Arguments;
import org.ampi4j.tape.Communicator;
import org.ampi4j.tape.Operation;
import org.ampi4j.tape.Probe;
import org.ampi4j.tape.Probed;
import org.ampi4j.tape.Receive;
import org.ampi4j.tape.Send;
import org.ampi4j.tape.wire.Payload;
import org.jspecify.annotations.Nullable;

/** The point-to-point calls of {@link Comm}. */
abstract class CommMessages extends CommBase {
  CommMessages(RankState state, Communicator raw) {
    super(state, raw);
  }

  /** Sends a message. As in MPI, it may wait for the matching receive. */
  public void send(Object buffer, int destination, int tag) {
    send("send", true, STANDARD, buffer, destination, tag).waitFor();
  }

  /** Sends a message, and waits until a receive has matched it. */
  public void sSend(Object buffer, int destination, int tag) {
    send("sSend", true, SYNCHRONOUS, buffer, destination, tag).waitFor();
  }

  /** Sends a copy of a message, and never waits. No buffer needs attaching. */
  public void bSend(Object buffer, int destination, int tag) {
    send("bSend", true, BUFFERED, buffer, destination, tag).waitFor();
  }

  /** As {@link #send}, for a message whose receive is posted already. */
  public void rSend(Object buffer, int destination, int tag) {
    send("rSend", true, STANDARD, buffer, destination, tag).waitFor();
  }

  /** Starts a {@link #send}. */
  public Request iSend(Object buffer, int destination, int tag) {
    return send("iSend", false, STANDARD, buffer, destination, tag);
  }

  /** Starts an {@link #sSend}. */
  public Request isSend(Object buffer, int destination, int tag) {
    return send("isSend", false, SYNCHRONOUS, buffer, destination, tag);
  }

  /** Starts a {@link #bSend}. */
  public Request ibSend(Object buffer, int destination, int tag) {
    return send("ibSend", false, BUFFERED, buffer, destination, tag);
  }

  /** Starts an {@link #rSend}. */
  public Request irSend(Object buffer, int destination, int tag) {
    return send("irSend", false, STANDARD, buffer, destination, tag);
  }

  private Request send(
      String name,
      boolean blocking,
      Send.Protocol protocol,
      Object buffer,
      int destination,
      int tag) {
    Invocation call = new Invocation(this, name, blocking);
    Send send = call.send(buffer, destination, tag, protocol);
    return new Request(state, call.start(send), send.buffer().type());
  }

  /**
   * Receives a message. A short one leaves the rest of the buffer as it is, derivatives included.
   *
   * @throws org.ampi4j.types.AmpiException if the message is longer than the buffer
   */
  public Status recv(Object buffer, int source, int tag) {
    return receive("recv", true, buffer, source, tag).waitFor();
  }

  /**
   * Receives a message of any length into a new array of {@link Real}, {@link Complex} or records.
   */
  public <T> T[] recv(Class<T> element, int source, int tag) {
    var _ = Message.typeOfNew(new Arguments(raw, "recv"), element);
    return mProbe(source, tag).mRecv(element);
  }

  /** Starts a {@link #recv(Object, int, int) recv}. */
  public Request iRecv(Object buffer, int source, int tag) {
    return receive("iRecv", false, buffer, source, tag);
  }

  private Request receive(String name, boolean blocking, Object buffer, int source, int tag) {
    Invocation call = new Invocation(this, name, blocking);
    return call.request(call.receive(buffer, source, tag, null));
  }

  /**
   * Sends and receives at once, so that a ring of such calls cannot deadlock. The buffers may
   * overlap.
   */
  public Status sendRecv(
      Object send, int destination, int sendTag, Object receive, int source, int receiveTag) {
    return exchange("sendRecv", send, destination, sendTag, receive, source, receiveTag);
  }

  /** Sends a buffer, and receives into it. */
  public Status sendRecvReplace(
      Object buffer, int destination, int sendTag, int source, int receiveTag) {
    return exchange("sendRecvReplace", buffer, destination, sendTag, buffer, source, receiveTag);
  }

  private Status exchange(
      String name,
      Object send,
      int destination,
      int sendTag,
      Object receive,
      int source,
      int receiveTag) {
    Invocation call = new Invocation(this, name, true);
    Send out = call.send(send, destination, sendTag, STANDARD);
    Receive in = call.receive(receive, source, receiveTag, null);
    if (Payload.collide(out.buffer(), in.buffer())) {
      in = new Receive(name, raw, in.buffer(), source, receiveTag, false, null);
    }
    Operation sending = call.start(out);
    Operation receiving = call.start(in);
    state.rank.complete(sending);
    return Status.of(state.rank.complete(receiving), in.buffer().type());
  }

  /** A {@link #send} to start later, any number of times. */
  public PersistentRequest sendInit(Object buffer, int destination, int tag) {
    return sendInit("sendInit", STANDARD, buffer, destination, tag);
  }

  /** An {@link #sSend} to start later, any number of times. */
  public PersistentRequest sSendInit(Object buffer, int destination, int tag) {
    return sendInit("sSendInit", SYNCHRONOUS, buffer, destination, tag);
  }

  /** A {@link #bSend} to start later, any number of times. */
  public PersistentRequest bSendInit(Object buffer, int destination, int tag) {
    return sendInit("bSendInit", BUFFERED, buffer, destination, tag);
  }

  /** An {@link #rSend} to start later, any number of times. */
  public PersistentRequest rSendInit(Object buffer, int destination, int tag) {
    return sendInit("rSendInit", STANDARD, buffer, destination, tag);
  }

  private PersistentRequest sendInit(
      String name, Send.Protocol protocol, Object buffer, int destination, int tag) {
    var _ = new Invocation(this, name, false).send(buffer, destination, tag, protocol);
    return new PersistentRequest(
        state, () -> send(name, false, protocol, buffer, destination, tag));
  }

  /** A {@link #recv(Object, int, int) recv} to start later, any number of times. */
  public PersistentRequest recvInit(Object buffer, int source, int tag) {
    Invocation call = new Invocation(this, "recvInit", false);
    call.check.peer("source", source, true);
    call.check.tag(tag, true);
    call.check.receivable(call.buffer(buffer));
    return new PersistentRequest(state, () -> receive("recvInit", false, buffer, source, tag));
  }

  /** Waits for a message that a receive would match, and leaves it there. */
  public Status probe(int source, int tag) {
    return Status.of(await(new Probe("probe", raw, source, tag, false)), state.isPaused());
  }

  /** As {@link #probe}, but gives null at once if there is no such message. */
  public @Nullable Status iProbe(int source, int tag) {
    Probed found = poll(new Probe("iProbe", raw, source, tag, false));
    return found == null ? null : Status.of(found, state.isPaused());
  }

  /** Waits for a message, and takes it out of matching, so that no other receive gets it. */
  public Message mProbe(int source, int tag) {
    return new Message(this, await(new Probe("mProbe", raw, source, tag, true)));
  }

  /** As {@link #mProbe}, but gives null at once if there is no such message. */
  public @Nullable Message imProbe(int source, int tag) {
    Probed found = poll(new Probe("imProbe", raw, source, tag, true));
    return found == null ? null : new Message(this, found);
  }

  private Probed await(Probe probe) {
    return Objects.requireNonNull(search(probe, () -> probe.await(state.mode)));
  }

  private @Nullable Probed poll(Probe probe) {
    state.rank.advance();
    return search(probe, () -> probe.poll(state.mode));
  }

  private @Nullable Probed search(Probe probe, Supplier<@Nullable Probed> live) {
    return state.journal == null ? live.get() : state.journal.search(probe, live);
  }
}
