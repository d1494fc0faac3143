package org.ampi4j.tool;

import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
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

  /**
   * Says where the adjoints of an array's numbers are, for waits that do not know their buffers: at
   * the same places in an array of the same kind, one for each lane.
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
    if (!forward.frames.isEmpty()) {
      throw outOfTurn("finish");
    }
    transposer.finish();
    forward.checkCalls();
  }

  private void undo(Request.Stage stage, Call... adjoints) {
    forward.requireUsable("reverse");
    Forward.Frame frame = forward.frames.peek();
    boolean implied = stage == Request.Stage.WAIT && adjoints.length == 0;
    if (frame == null || frame.stage() != stage || !(implied || matches(frame.calls(), adjoints))) {
      throw outOfTurn("the reverse of " + stage.words + " " + Arrays.toString(adjoints));
    }
    for (int k = 0; k < frame.calls().size(); k++) {
      if (implied) {
        attachAssociated(frame.calls().get(k));
      } else {
        attach(frame.calls().get(k), adjoints[k]);
      }
    }
    forward.frames.pop();
    frame.records().reversed().forEach(transposer::reverse);
    if (stage != Request.Stage.START) {
      frame.calls().forEach(call -> call.named.values().forEach(NamedArgument::restore));
    }
  }

  private static boolean matches(List<Invocation> calls, Call[] adjoints) {
    return calls.size() == adjoints.length
        && IntStream.range(0, adjoints.length)
            .allMatch(
                k -> {
                  Call call = calls.get(k).call;
                  return call.comm.raw.equals(adjoints[k].comm.raw)
                      && call.name.equals(adjoints[k].name)
                      && call.details.equals(adjoints[k].details);
                });
  }

  private IllegalStateException outOfTurn(String attempt) {
    Forward.Frame due = forward.frames.peek();
    return new IllegalStateException(
        "%s: it is out of turn; %s"
            .formatted(
                forward.scope.where(attempt),
                due == null
                    ? "every forward call has been reversed"
                    : "next is the reverse of %s %s"
                        .formatted(
                            due.stage().words,
                            due.calls().stream().map(call -> call.call).toList())));
  }

  private void attach(Invocation call, Call adjoint) {
    for (int a = 0; a < call.call.arguments.size(); a++) {
      List<Buffer> buffers = call.call.arguments.get(a);
      List<Buffer> given = adjoint.arguments.get(a);
      for (int b = 0; b < buffers.size(); b++) {
        NamedArgument argument = call.named.get(buffers.get(b));
        if (argument != null && argument.buffer.values.actives() > 0) {
          NamedBuffer first =
              argument.buffer.requirePartner(
                  given.size() == buffers.size() ? given.get(b) : null, "adjoint");
          attach(call, argument, Stream.concat(Stream.of(first), first.shadows.stream()).toList());
        }
      }
    }
  }

  private void attachAssociated(Invocation call) {
    for (NamedArgument argument : call.named.values()) {
      if (argument.isWritten()) {
        List<Object> arrays = associated.get(argument.buffer.array);
        if (arrays == null) {
          throw bad(
              call,
              "it is not known where the adjoints of its receive buffer are; associate its array, or pass the call");
        }
        attach(call, argument, arrays.stream().map(argument.buffer::on).toList());
      }
    }
  }

  private void attach(Invocation call, NamedArgument argument, List<NamedBuffer> adjoints) {
    if (adjoints.size() != lanes) {
      throw bad(call, "an adjoint buffer has %d of %d lanes".formatted(adjoints.size(), lanes));
    }
    if (adjoints.stream().anyMatch(argument.buffer::coincides)) {
      throw bad(call, "it was given the values themselves, not their adjoints");
    }
    argument.attach(adjoints);
  }

  private IllegalArgumentException bad(Invocation call, String problem) {
    return new IllegalArgumentException(
        forward.scope.where("the reverse of " + call.call) + ": " + problem);
  }
}
