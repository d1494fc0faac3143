package org.ampi4j;

import java.util.function.Supplier;
import org.ampi4j.types.Datatype;

/**
 * A send or receive that can be started again and again, also in later evaluations if its buffer
 * lives that long. Each start is a call of its own. Its communicator and type must not be freed.
 */
public final class PersistentRequest extends Request {
  private final Supplier<Request> call;

  PersistentRequest(RankState state, Supplier<Request> call) {
    super(state, null, Datatype.BYTE);
    this.call = call;
  }

  /**
   * Starts the call.
   *
   * @throws IllegalStateException if it is open
   */
  public void start() {
    if (operation != null) {
      throw new IllegalStateException(
          "start: the %s is still open; wait for it first".formatted(operation.describe()));
    }
    Request started = call.get();
    operation = started.operation;
    type = started.type;
  }

  /** Starts the calls in this order. */
  public static void startAll(PersistentRequest... requests) {
    for (PersistentRequest request : requests) {
      request.start();
    }
  }
}
