package org.ampi4j.tool;

import java.util.List;
import java.util.function.BiFunction;
import org.ampi4j.tape.Arguments;
import org.ampi4j.tape.Operation;
import org.ampi4j.tape.Probed;
import org.ampi4j.tape.Receive;
import org.ampi4j.tape.Send;
import org.ampi4j.tape.Send.Protocol;
import org.ampi4j.tape.schedule.Collective;
import org.ampi4j.tape.schedule.Collectives;
import org.ampi4j.tape.wire.Inbox;
import org.ampi4j.types.AmpiException;
import org.ampi4j.types.Reduction;
import org.jspecify.annotations.Nullable;

/**
 * One of MPI's calls with its arguments. Making it does nothing: a {@link Mode} runs it, or starts
 * it without blocking, any number of times, so it is a persistent request too. A bad argument
 * throws {@link IllegalArgumentException} then, before anything is sent or recorded.
 *
 * <p>An argument that matters only at the root may be null elsewhere. What is read and what is
 * written may overlap, so a call is in place if both are the same buffer. Reductions combine in
 * rank order.
 */
public final class Call {
  /** Checks all arguments, and then starts. */
  @FunctionalInterface
  interface Starter {
    List<Operation> start(Invocation call, org.ampi4j.tape.Mode mode);
  }

  final String name;
  final Communicator comm;

  /** The arguments that are not buffers, in words. */
  final String details;

  /** By argument, its buffers; none if it is null. */
  final List<List<Buffer>> arguments;

  final Starter starter;

  private Call(
      String name,
      Communicator comm,
      String details,
      List<List<Buffer>> arguments,
      Starter starter) {
    this.name = name;
    this.comm = comm;
    this.details = details;
    this.arguments = arguments;
    this.starter = starter;
  }

  private static List<Buffer> of(@Nullable Buffer buffer) {
    return buffer == null ? List.of() : buffer.leaves();
  }

  private static List<Buffer> of(@Nullable Parts parts) {
    return parts == null
        ? List.of()
        : parts.buffers.stream().flatMap(buffer -> buffer.leaves().stream()).toList();
  }

  /** A standard send, which may wait for the matching receive. It serves as a ready send too. */
  public static Call send(Communicator comm, Buffer buffer, int destination, int tag) {
    return send("send", Protocol.STANDARD, comm, buffer, destination, tag);
  }

  /** A send that is complete when a receive has matched it. */
  public static Call sSend(Communicator comm, Buffer buffer, int destination, int tag) {
    return send("sSend", Protocol.SYNCHRONOUS, comm, buffer, destination, tag);
  }

  /** A send that is complete at once. No buffer needs attaching. */
  public static Call bSend(Communicator comm, Buffer buffer, int destination, int tag) {
    return send("bSend", Protocol.BUFFERED, comm, buffer, destination, tag);
  }

  private static Call send(
      String name, Protocol protocol, Communicator comm, Buffer buffer, int destination, int tag) {
    return new Call(
        name,
        comm,
        to(destination, tag),
        List.of(of(buffer)),
        (call, mode) ->
            List.of(
                mode.start(
                    new Send(
                        name,
                        comm.raw,
                        call.open(buffer),
                        destination,
                        tag,
                        protocol,
                        call.blocking))));
  }

  private static String to(int destination, int tag) {
    return " to " + destination + " with tag " + tag;
  }

  private static String from(int source, int tag) {
    return " from " + source + " with tag " + tag;
  }

  /**
   * A receive. A short message leaves the rest of the buffer as it is, and a long one is an {@link
   * AmpiException}.
   */
  public static Call recv(Communicator comm, Buffer buffer, int source, int tag) {
    return recv(comm, buffer, source, tag, null);
  }

  /** The receive of a message that a matched probe has found. It can be performed once. */
  public static Call mRecv(Message message, Buffer buffer) {
    return recv(
        message.comm, buffer, message.status().source(), message.status().tag(), message.probed);
  }

  private static Call recv(
      Communicator comm, Buffer buffer, int source, int tag, @Nullable Probed claimed) {
    return new Call(
        "recv",
        comm,
        from(source, tag),
        List.of(of(buffer)),
        (call, mode) -> {
          Inbox.Posted place = claimed == null ? null : claimed.place();
          if (place != null && !place.isUnreceived()) {
            throw new IllegalStateException(
                comm.raw.where("mRecv") + ": the message has been received already");
          }
          return List.of(
              mode.start(
                  new Receive(
                      "recv", comm.raw, call.open(buffer), source, tag, call.blocking, claimed)));
        });
  }

  /**
   * A send and a receive at once, so that a ring of them cannot deadlock. Its status is the
   * receive's.
   */
  public static Call sendRecv(
      Communicator comm,
      Buffer send,
      int destination,
      int sendTag,
      Buffer receive,
      int source,
      int receiveTag) {
    String name = "sendRecv";
    return new Call(
        name,
        comm,
        to(destination, sendTag) + " and" + from(source, receiveTag),
        List.of(of(send), of(receive)),
        (call, mode) -> {
          Send out =
              new Send(
                  name,
                  comm.raw,
                  call.open(send),
                  destination,
                  sendTag,
                  Protocol.STANDARD,
                  call.blocking);
          Receive in =
              new Receive(
                  name, comm.raw, call.open(receive), source, receiveTag, call.blocking, null);
          return List.of(mode.start(out), mode.start(in));
        });
  }

  private static Call collective(
      String name,
      Communicator comm,
      String details,
      List<Buffer> send,
      List<Buffer> receive,
      BiFunction<Invocation, Collectives, Collective> plan) {
    return new Call(
        name,
        comm,
        details,
        List.of(send, receive),
        (call, mode) ->
            List.of(
                mode.start(
                    plan.apply(
                        call, new Collectives(new Arguments(comm.raw, name), call.blocking)))));
  }

  /** It is complete once all ranks have started it. */
  public static Call barrier(Communicator comm) {
    return collective("barrier", comm, "", List.of(), List.of(), (_, plan) -> plan.barrier());
  }

  /** Copies the root's buffer to all ranks. */
  public static Call bcast(Communicator comm, Buffer buffer, int root) {
    return collective(
        "bcast",
        comm,
        " from root " + root,
        of(buffer),
        List.of(),
        (call, plan) -> plan.bcast(call.open(buffer), root));
  }

  /** Collects each rank's {@code send} at the root, whose own may be null to work in place. */
  public static Call gather(
      Communicator comm, @Nullable Buffer send, @Nullable Parts receive, int root) {
    return collective(
        "gather",
        comm,
        " to root " + root,
        of(send),
        of(receive),
        (call, plan) ->
            plan.gather(call.openIfAny(send), () -> call.given(receive).open(call), root));
  }

  /** Hands each rank a part from the root, whose {@code receive} may be null to work in place. */
  public static Call scatter(
      Communicator comm, @Nullable Parts send, @Nullable Buffer receive, int root) {
    return collective(
        "scatter",
        comm,
        " from root " + root,
        of(send),
        of(receive),
        (call, plan) ->
            plan.scatter(() -> call.given(send).open(call), call.openIfAny(receive), root));
  }

  /** Collects each rank's {@code send} on all ranks; it may be null to work in place. */
  public static Call allGather(Communicator comm, @Nullable Buffer send, Parts receive) {
    return collective(
        "allGather",
        comm,
        "",
        of(send),
        of(receive),
        (call, plan) -> plan.allGather(call.openIfAny(send), receive.open(call)));
  }

  /** Sends part r to rank r, and receives part r from it. */
  public static Call allToAll(Communicator comm, Parts send, Parts receive) {
    return collective(
        "allToAll",
        comm,
        "",
        of(send),
        of(receive),
        (call, plan) -> plan.allToAll(send.open(call), receive.open(call)));
  }

  /**
   * Sends a buffer to all {@link Communicator#destinations}, and receives a part from each of the
   * {@link Communicator#sources}.
   */
  public static Call neighborAllGather(Communicator comm, Buffer send, Parts receive) {
    String name = "neighborAllGather";
    return collective(
        name,
        comm,
        "",
        of(send),
        of(receive),
        (call, plan) ->
            plan.neighborAllGather(comm.topology(name), call.open(send), receive.open(call)));
  }

  /**
   * Sends a part to each of the {@link Communicator#destinations}, and receives one from each of
   * the {@link Communicator#sources}.
   */
  public static Call neighborAllToAll(Communicator comm, Parts send, Parts receive) {
    String name = "neighborAllToAll";
    return collective(
        name,
        comm,
        "",
        of(send),
        of(receive),
        (call, plan) ->
            plan.neighborAllToAll(comm.topology(name), send.open(call), receive.open(call)));
  }

  /** Combines all ranks' {@code send}, element by element, in the root's {@code receive}. */
  public static Call reduce(
      Communicator comm, Buffer send, @Nullable Buffer receive, Reduction op, int root) {
    return collective(
        "reduce",
        comm,
        " with " + op.name() + " to root " + root,
        of(send),
        of(receive),
        (call, plan) ->
            plan.reduce(call.open(send), () -> call.open(receive), call.op(op, send), root));
  }

  /** Combines all ranks' {@code send} in every rank's {@code receive}, to the same bits. */
  public static Call allReduce(Communicator comm, Buffer send, Buffer receive, Reduction op) {
    return collective(
        "allReduce",
        comm,
        " with " + op.name(),
        of(send),
        of(receive),
        (call, plan) -> plan.allReduce(call.open(send), call.open(receive), call.op(op, send)));
  }

  /**
   * Combines all ranks' {@code send}, and hands rank r the next {@code counts[r]} elements.
   *
   * @param receive if null, they go to the start of {@code send}
   * @param counts if null, all are equal
   */
  public static Call reduceScatter(
      Communicator comm,
      Buffer send,
      @Nullable Buffer receive,
      int @Nullable [] counts,
      Reduction op) {
    int[] lengths = counts == null ? null : counts.clone();
    return collective(
        "reduceScatter",
        comm,
        " with " + op.name(),
        of(send),
        of(receive),
        (call, plan) ->
            plan.reduceScatter(
                call.open(send), lengths, call.openIfAny(receive), call.op(op, send)));
  }

  /** Combines the operands of ranks 0 to r, both included, on each rank r. */
  public static Call scan(Communicator comm, Buffer send, Buffer receive, Reduction op) {
    return collective(
        "scan",
        comm,
        " with " + op.name(),
        of(send),
        of(receive),
        (call, plan) -> plan.scan(call.open(send), call.open(receive), call.op(op, send), false));
  }

  /**
   * Combines the operands of the ranks before each rank. Rank 0's {@code receive} stays as it is.
   */
  public static Call exScan(Communicator comm, Buffer send, Buffer receive, Reduction op) {
    return collective(
        "exScan",
        comm,
        " with " + op.name(),
        of(send),
        of(receive),
        (call, plan) -> plan.scan(call.open(send), call.open(receive), call.op(op, send), true));
  }

  @Override
  public String toString() {
    return name + details;
  }
}
