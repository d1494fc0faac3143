package org.ampi4j.tool;

import java.util.ArrayList;
import java.util.List;
import org.ampi4j.tape.record.CallTape;
import org.ampi4j.tape.record.Recorder;

/** What the call under way in a {@link Forward} has left for its reverse. */
final class Pending implements Recorder {
  /**
   * What one forward call left.
   *
   * @param requests those that it ran, started or completed
   * @param arguments those whose adjoints its records need
   */
  record Frame(
      Request.Stage stage,
      List<Request> requests,
      List<org.ampi4j.tape.record.Call> records,
      List<NamedArgument> arguments,
      List<Runnable> restores) {}

  /** Keeps what the records refer to, and counts it. */
  final CallTape all = new CallTape();

  private final List<org.ampi4j.tape.record.Call> records = new ArrayList<>();
  private final List<NamedArgument> arguments = new ArrayList<>();
  private final List<Runnable> restores = new ArrayList<>();

  @Override
  public void record(org.ampi4j.tape.record.Call call) {
    records.add(call);
    all.record(call);
  }

  @Override
  public void keep(long bytes, Runnable release) {
    all.keep(bytes, release);
  }

  void uses(NamedArgument argument) {
    arguments.add(argument);
  }

  void saved(long bytes, Runnable restore) {
    keep(bytes, () -> {});
    restores.add(restore);
  }

  boolean isEmpty() {
    return records.isEmpty();
  }

  /** Ends the call. */
  Frame cut(Request.Stage stage, List<Request> requests) {
    Frame frame =
        new Frame(
            stage, requests, List.copyOf(records), List.copyOf(arguments), List.copyOf(restores));
    List.of(records, arguments, restores).forEach(List::clear);
    return frame;
  }
}
