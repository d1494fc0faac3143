package org.ampi4j.tool;

import java.util.List;
import java.util.stream.Collectors;
import org.ampi4j.tape.Operation;
import org.ampi4j.tape.Outcome;

/**
 * A call that has started. It read its send buffers then, and writes its receive buffers when a
 * wait or a successful test of the {@link Mode} that started it completes it.
 */
public final class Request {
  /** What a mode does with requests in one of its methods. */
  enum Stage {
    RUN("run"),
    START("start"),
    WAIT("a wait for"),
    FREE("free"),
    /** Anything else, while a window is open. */
    WINDOWS("windows");
    final String words;

    Stage(String words) {
      this.words = words;
    }
  }

  final Call call;
  final Invocation invocation;
  private List<Operation> operations;
  private Outcome outcome = Outcome.NO_MESSAGE;

  Request(Call call, Invocation invocation, List<Operation> operations) {
    this.call = call;
    this.invocation = invocation;
    this.operations = operations;
  }

  /** Whether it is still to be completed. */
  public boolean isOpen() {
    return !operations.isEmpty();
  }

  /**
   * What a complete receive got.
   *
   * @throws IllegalStateException if the request is open
   */
  public Status status() {
    if (isOpen()) {
      throw new IllegalStateException(
          "status: the %s is still open; wait for it first".formatted(describe()));
    }
    return new Status(outcome);
  }

  boolean isReady() {
    return isOpen() && operations.stream().allMatch(Operation::isReady);
  }

  String describe() {
    return operations.stream().map(Operation::describe).collect(Collectors.joining(" and "));
  }

  void finish() {
    List<Operation> ready = operations;
    operations = List.of();
    ready.forEach(operation -> outcome = operation.finish());
  }
}
