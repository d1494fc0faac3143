package org.ampi4j;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.ampi4j.tape.Operation;
import org.ampi4j.types.Datatype;
import org.jspecify.annotations.Nullable;

/**
 * A call that has started. It is open until a wait or a successful test completes it, and that must
 * happen before its evaluation ends. The call read its send buffers when it started, and writes its
 * receive buffers when it is completed, so the program may use both meanwhile.
 *
 * <p>The static methods pass over requests that are not open.
 */
public sealed class Request permits PersistentRequest {
  final RankState state;

  @Nullable Operation operation;
  Datatype type;

  private Status status = Status.EMPTY;

  Request(RankState state, @Nullable Operation operation, Datatype type) {
    this.state = state;
    this.operation = operation;
    this.type = type;
  }

  /** Waits until the call is complete, and gives its {@link #status}. */
  public Status waitFor() {
    state.rank.requireThread("waitFor");
    Operation open = operation;
    if (open != null) {
      state.rank.await(open);
      operation = null;
      status = Status.of(open.finish(), type);
    }
    return status;
  }

  /** Completes the call if that needs no waiting, and says whether it is complete. */
  public boolean test() {
    return testAll(this);
  }

  /** Whether it has started and is not complete. */
  public boolean isOpen() {
    return operation != null;
  }

  /**
   * What a complete receive got.
   *
   * @throws IllegalStateException if the request is open
   */
  public Status status() {
    if (operation != null) {
      throw new IllegalStateException(
          "status: the %s is still open; wait for it first".formatted(operation.describe()));
    }
    return status;
  }

  /** Waits for all. */
  public static void waitAll(Request... requests) {
    for (Request request : requests) {
      request.waitFor();
    }
  }

  /** Waits for one, and gives its index; {@link Comm#UNDEFINED} if none is open. */
  public static int waitAny(Request... requests) {
    return first(complete("waitAny", requests, 1, 1, true));
  }

  /**
   * Waits for at least one, and gives the indices of all that it completed; none if none is open.
   */
  public static int[] waitSome(Request... requests) {
    return complete("waitSome", requests, 1, requests.length, true);
  }

  /** Completes all if none needs waiting, and says whether it did; otherwise it completes none. */
  public static boolean testAll(Request... requests) {
    int open = (int) Arrays.stream(requests).filter(Request::isOpen).count();
    return complete("test", requests, open, open, false).length == open;
  }

  /**
   * Completes one that needs no waiting, and gives its index; {@link Comm#UNDEFINED} if there is
   * none.
   */
  public static int testAny(Request... requests) {
    return first(complete("testAny", requests, 1, 1, false));
  }

  /** Completes all that need no waiting, and gives their indices. */
  public static int[] testSome(Request... requests) {
    return complete("testSome", requests, 1, requests.length, false);
  }

  private boolean isReady() {
    return operation != null && operation.isReady();
  }

  private static int first(int[] indices) {
    return indices.length == 0 ? Comm.UNDEFINED : indices[0];
  }

  /** Completes from {@code least} to {@code most} requests or, unless it waits, perhaps none. */
  private static int[] complete(
      String call, Request[] requests, int least, int most, boolean wait) {
    if (Arrays.stream(requests).noneMatch(Request::isOpen)) {
      return new int[0];
    }
    for (Request request : requests) {
      request.state.rank.requireThread(call);
    }
    RankState state = requests[0].state;
    state.rank.advance();
    Supplier<int[]> live =
        () ->
            wait
                ? state.rank.awaitValue(
                    () -> ready(requests, least, most), () -> describe(requests))
                : Objects.requireNonNullElse(ready(requests, least, most), new int[0]);
    int[] chosen =
        state.journal == null ? live.get() : state.journal.choose(call, requests.length, live);
    for (int index : chosen) {
      requests[index].waitFor();
    }
    return chosen;
  }

  private static int @Nullable [] ready(Request[] requests, int least, int most) {
    int[] found =
        IntStream.range(0, requests.length)
            .filter(k -> requests[k].isReady())
            .limit(most)
            .toArray();
    return found.length < least ? null : found;
  }

  private static String describe(Request[] requests) {
    return Arrays.stream(requests)
        .filter(Request::isOpen)
        .limit(4)
        .map(request -> Objects.requireNonNull(request.operation).describe())
        .collect(Collectors.joining(", or "));
  }
}
