package org.ampi4j.tool;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ampi4j.tape.Arguments;
import org.ampi4j.tape.Probe;
import org.ampi4j.tape.Probed;
import org.ampi4j.tape.wire.Rank;
import org.jspecify.annotations.Nullable;

/**
 * A way to perform {@link Call}s on one rank: {@linkplain #plain plainly}, with {@link Tangents},
 * or recorded for a reverse sweep, by a {@link Recording} for an overloading tool and by a {@link
 * Forward} for transformed source. Both ends of a message use the same kind of derivative, and are
 * both active or both passive. The waits and tests pass over requests that are not open.
 */
public sealed class Mode permits Evaluation {
  final Rank owner;
  final org.ampi4j.tape.Mode beneath;
  final Invocation.Use use;
  final int lanes;

  Mode(Rank owner, org.ampi4j.tape.Mode beneath, Invocation.Use use, int lanes) {
    this.owner = owner;
    this.beneath = beneath;
    this.use = use;
    this.lanes = lanes;
  }

  /**
   * The mode that moves values alone, on any communicator of this rank. What it receives by type is
   * constant. It may be used beside any other mode, for calls that have no derivative.
   */
  public static Mode plain(Communicator comm) {
    return new Mode(comm.raw.owner(), comm.raw.owner().plain(), Invocation.Use.VALUES, 0);
  }

  void requireUsable(String call) {
    owner.requireThread(call);
  }

  /** Notes that one of its methods is about to return. */
  void track(Request.Stage stage, List<Request> requests) {
    Forward.noteOtherCall();
  }

  /** Throws unless it can have a window, and notes that it has one more, or with -1 one less. */
  void countWindow(Arguments check, int change) {}

  /** Performs a call, and gives the status of its receive, if it has one. */
  public final Status run(Call call) {
    Request request = start(call, true);
    owner.await(request::isReady, request::describe);
    request.finish();
    track(Request.Stage.RUN, List.of(request));
    return request.status();
  }

  /** Starts a call. */
  public final Request start(Call call) {
    Request request = start(call, false);
    track(Request.Stage.START, List.of(request));
    return request;
  }

  private Request start(Call call, boolean blocking) {
    requireUsable(call.name);
    Invocation invocation = new Invocation(this, call.comm.check(call.name), blocking);
    return new Request(call, invocation, call.starter.start(invocation, beneath));
  }

  /** Waits for one request, and gives its status. */
  public final Status waitFor(Request request) {
    waitAll(request);
    return request.status();
  }

  /** Waits for all. */
  public final void waitAll(Request... requests) {
    var _ = complete("waitAll", requests, open(requests), requests.length, true);
  }

  /** Waits for one, and gives its index; {@link Communicator#UNDEFINED} if none is open. */
  public final int waitAny(Request... requests) {
    return first(complete("waitAny", requests, 1, 1, true));
  }

  /**
   * Waits for at least one, and gives the indices of all that it completed; none if none is open.
   */
  public final int[] waitSome(Request... requests) {
    return complete("waitSome", requests, 1, requests.length, true);
  }

  /** Completes all if none needs waiting, and says whether it did; otherwise it completes none. */
  public final boolean testAll(Request... requests) {
    int open = open(requests);
    return complete("testAll", requests, open, open, false).length == open;
  }

  /**
   * Completes one that needs no waiting, and gives its index; {@link Communicator#UNDEFINED} if
   * there is none.
   */
  public final int testAny(Request... requests) {
    return first(complete("testAny", requests, 1, 1, false));
  }

  /** Completes all that need no waiting, and gives their indices. */
  public final int[] testSome(Request... requests) {
    return complete("testSome", requests, 1, requests.length, false);
  }

  private static int open(Request[] requests) {
    return (int) Stream.of(requests).filter(Request::isOpen).count();
  }

  private static int first(int[] indices) {
    return indices.length == 0 ? Communicator.UNDEFINED : indices[0];
  }

  private int[] complete(String call, Request[] requests, int least, int most, boolean wait) {
    requireUsable(call);
    if (Stream.of(requests)
        .anyMatch(
            request -> request.isOpen() && !request.invocation.mode.beneath.equals(beneath))) {
      throw new IllegalArgumentException(
          call + ": a request was started by another mode, which must complete it");
    }
    owner.advance();
    Supplier<int @Nullable []> ready =
        () -> {
          int[] found =
              IntStream.range(0, requests.length)
                  .filter(k -> requests[k].isReady())
                  .limit(most)
                  .toArray();
          return found.length < least ? null : found;
        };
    int[] chosen =
        wait && open(requests) > 0
            ? owner.awaitValue(
                ready,
                () ->
                    Stream.of(requests)
                        .filter(Request::isOpen)
                        .limit(4)
                        .map(Request::describe)
                        .collect(Collectors.joining(", ")))
            : Objects.requireNonNullElse(ready.get(), new int[0]);
    List<Request> completed = Arrays.stream(chosen).mapToObj(k -> requests[k]).distinct().toList();
    completed.forEach(Request::finish);
    track(Request.Stage.WAIT, completed);
    return chosen;
  }

  /** Waits for a message that a receive would match, and leaves it there. */
  public final Status probe(Communicator comm, int source, int tag) {
    return Forward.otherCall(new Status(probe("probe", comm, source, tag, false).await(beneath)));
  }

  /** As {@link #probe}, but gives null at once if there is no such message. */
  public final @Nullable Status iProbe(Communicator comm, int source, int tag) {
    Probed found = probe("iProbe", comm, source, tag, false).poll(beneath);
    return Forward.otherCall(found == null ? null : new Status(found));
  }

  /** Waits for a message, and takes it out of matching, so that no other receive gets it. */
  public final Message mProbe(Communicator comm, int source, int tag) {
    return Forward.otherCall(
        new Message(comm, probe("mProbe", comm, source, tag, true).await(beneath)));
  }

  /** As {@link #mProbe}, but gives null at once if there is no such message. */
  public final @Nullable Message imProbe(Communicator comm, int source, int tag) {
    Probed found = probe("imProbe", comm, source, tag, true).poll(beneath);
    return Forward.otherCall(found == null ? null : new Message(comm, found));
  }

  private Probe probe(String name, Communicator comm, int source, int tag, boolean claim) {
    requireUsable(name);
    owner.advance();
    return new Probe(name, comm.raw, source, tag, claim);
  }
}
