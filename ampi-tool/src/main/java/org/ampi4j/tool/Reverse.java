package org.ampi4j.tool;

import java.util.Arrays;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ampi4j.types.AmpiException;

/**
 * BW: the reverse sweep of transformed source. Each method undoes the last call of its {@link
 * Forward} that is not undone yet. It takes that call again, with an adjoint buffer in place of
 * each active one: the adjoints of what was sent are added to, and those of what was received are
 * set to zero.
 *
 * <p>An adjoint buffer is by name, with its own array and active type, and as many active numbers
 * as the buffer that it stands for. Passive buffers, counts and displacements are not looked at.
 *
 * <p>A call out of turn throws {@link IllegalStateException}, and a wrong adjoint buffer {@link
 * IllegalArgumentException}; neither changes anything.
 */
public final class Reverse {
  private final Forward forward;
  private final int lanes;
  private final org.ampi4j.reverse.Reverse transposer;
  private final IdentityHashMap<Object, List<Object>> associated = new IdentityHashMap<>();

  Reverse(Forward forward, int lanes) {
    this.forward = forward;
    this.lanes = lanes;
    transposer = new org.ampi4j.reverse.Reverse(forward.scope, lanes, false);
  }

  /** The reverse of {@link Mode#run}. */
  public void run(Call adjoint) {
    undo(Request.Stage.RUN, adjoint);
  }

  /** The reverse of {@link Mode#start}. */
  public void start(Call adjoint) {
    undo(Request.Stage.START, adjoint);
  }

  /**
   * The reverse of one wait or test, of any kind, even if it completed nothing.
   *
   * @param adjoints the calls that it completed, in the order of its arguments. With none, the
   *     adjoints of what they received are found through {@link #associate}.
   */
  public void waitFor(Call... adjoints) {
    undo(Request.Stage.WAIT, adjoints);
  }

  /** The reverse of {@link Window#free}. */
  public void free() {
    undo(Request.Stage.FREE);
  }

  /**
   * The reverse of any other method of a {@link Window}. While the forward sweep has a window,
   * other ranks' accesses can take effect whenever this one communicates. So this is then also the
   * reverse of a probe, of making a communicator, and of a call in another mode; at other times it
   * does nothing. The adjoints of exposed memory and of an access's buffers are found through
   * {@link #associate}.
   */
  public void windows() {
    forward.requireUsable("reverse");
    if (!forward.frames.isEmpty() && forward.frames.getFirst().stage() == Request.Stage.WINDOWS) {
      undo(Request.Stage.WINDOWS);
    }
  }

  /**
   * Says where the adjoints of an array's numbers are, for windows and for waits that do not know
   * their buffers: at the same places in an array of the same kind, one for each lane.
   */
  public void associate(Object array, Object... adjoints) {
    if (adjoints.length != lanes) {
      throw new IllegalArgumentException(
          "%s: there are %d arrays for %d lanes"
              .formatted(forward.scope.where("associate"), adjoints.length, lanes));
    }
    associated.put(array, List.of(adjoints));
  }

  /**
   * Joint mode: performs a collective, and at once its reverse. The adjoint of its result is seeded
   * beforehand.
   */
  public void joint(Call call, Call adjoint) {
    forward.run(call);
    run(adjoint);
  }

  /**
   * Ends the sweep, on all ranks. The adjoints are right only if this returns.
   *
   * @throws IllegalStateException if a forward call has not been reversed
   * @throws AmpiException on all ranks, if forward calls that were made during the sweep do not
   *     match
   */
  public void finish() {
    forward.requireUsable("finish");
    forward.requireNoWindows("finish");
    if (!forward.frames.isEmpty()) {
      throw outOfTurn("finish");
    }
    transposer.finish();
    forward.checkCalls();
  }

  private void undo(Request.Stage stage, Call... adjoints) {
    forward.requireUsable("reverse");
    Pending.Frame frame = forward.frames.peek();
    boolean implied = adjoints.length == 0;
    if (frame == null
        || frame.stage() != stage
        || !(implied || matches(frame.requests(), adjoints))) {
      throw outOfTurn("the reverse of " + stage.words + " " + Arrays.toString(adjoints));
    }
    Set<NamedArgument> left = new HashSet<>(frame.arguments());
    for (int k = 0; k < adjoints.length; k++) {
      attach(frame.requests().get(k), adjoints[k]);
      left.removeAll(frame.requests().get(k).invocation.named.values());
    }
    left.forEach(this::attachAssociated);
    forward.frames.pop();
    frame.records().reversed().forEach(transposer::reverse);
    frame.restores().reversed().forEach(Runnable::run);
  }

  private static boolean matches(List<Request> requests, Call[] adjoints) {
    return requests.size() == adjoints.length
        && IntStream.range(0, adjoints.length)
            .allMatch(
                k -> {
                  Call call = requests.get(k).call;
                  return call.comm.raw.equals(adjoints[k].comm.raw)
                      && call.toString().equals(adjoints[k].toString());
                });
  }

  private IllegalStateException outOfTurn(String attempt) {
    Pending.Frame due = forward.frames.peek();
    return new IllegalStateException(
        "%s: it is out of turn; %s"
            .formatted(
                forward.scope.where(attempt),
                due == null
                    ? "every forward call has been reversed"
                    : due.stage() == Request.Stage.WINDOWS
                        ? "next is windows(), for a call that was made while a window was open"
                        : "next is the reverse of %s %s"
                            .formatted(
                                due.stage().words,
                                due.requests().stream().map(request -> request.call).toList())));
  }

  private void attach(Request request, Call adjoint) {
    for (int a = 0; a < adjoint.arguments.size(); a++) {
      List<Buffer> buffers = request.call.arguments.get(a);
      List<Buffer> given = adjoint.arguments.get(a);
      for (int b = 0; b < buffers.size(); b++) {
        NamedArgument argument = request.invocation.named.get(buffers.get(b));
        if (argument != null && argument.buffer.values.actives() > 0) {
          NamedBuffer first =
              argument.buffer.requirePartner(
                  given.size() == buffers.size() ? given.get(b) : null, "adjoint");
          attach(argument, Stream.concat(Stream.of(first), first.shadows.stream()).toList());
        }
      }
    }
  }

  private void attachAssociated(NamedArgument argument) {
    List<Object> arrays = associated.get(argument.buffer.array);
    if (arrays == null) {
      throw bad(
          "it is not known where the adjoints of a buffer or of a window's memory are; associate its array");
    }
    attach(argument, arrays.stream().map(argument.buffer::on).toList());
  }

  private void attach(NamedArgument argument, List<NamedBuffer> adjoints) {
    if (adjoints.size() != lanes) {
      throw bad("an adjoint buffer has %d of %d lanes".formatted(adjoints.size(), lanes));
    }
    if (adjoints.stream().anyMatch(argument.buffer::coincides)) {
      throw bad("it was given the values themselves, not their adjoints");
    }
    argument.attach(adjoints);
  }

  private IllegalArgumentException bad(String problem) {
    return new IllegalArgumentException(forward.scope.where("a reverse call") + ": " + problem);
  }
}
