package org.ampi4j.reverse;

import org.ampi4j.tape.Outcome;
import org.ampi4j.tape.record.Call;

/** The transpose of a message is a message the other way. */
final class ReverseMessages {
  private ReverseMessages() {}

  /** Receiving overwrote the cells, so their adjoints go back to the sender and become zero. */
  static void reverse(Call.ReceiveCompleted call, Reverse sweep) {
    sweep.courier.sendTaken(
        call.comm(), call.message(), sweep.bytes(call.actives()), call.target());
  }

  /** Sending copied the cells, so the adjoints of the copy are added to theirs. */
  static void reverse(Call.SendStarted call, Reverse sweep) {
    Outcome message = call.message();
    sweep.courier.receive(
        call.comm(),
        message,
        call.source()::add,
        () ->
            "the adjoint of its send to rank %d with tag %d"
                .formatted(message.peer(), message.tag()));
  }
}
