package org.ampi4j.forward;

import org.ampi4j.tape.Communicator;
import org.ampi4j.tape.Operation;
import org.ampi4j.tape.Outcome;
import org.ampi4j.tape.Receive;
import org.ampi4j.tape.ReverseBuffer;
import org.ampi4j.tape.Send;
import org.ampi4j.tape.record.Call;
import org.ampi4j.tape.record.Recorder;
import org.ampi4j.tape.wire.Exchange;

/** Records point-to-point calls at the moments when they touch the program's numbers. */
final class ForwardMessages {
  private ForwardMessages() {}

  /** A send reads its buffer when it starts. */
  static Operation send(Send send, Exchange exchange, Recorder tape) {
    if (send.buffer().actives() == 0 || send.destination() == Communicator.PROC_NULL) {
      return exchange.start(send);
    }
    ReverseBuffer.Source source = Forward.recordable(send.buffer()).sent();
    Exchange.Sending sending = exchange.start(send);
    tape.record(new Call.SendStarted(send.comm(), sending.outcome(), source));
    return sending;
  }

  /** A receive writes when it completes, and only the cells that the message reached. */
  static Operation receive(Receive receive, Exchange exchange, Recorder tape) {
    if (receive.buffer().actives() == 0) {
      return exchange.start(receive);
    }
    ReverseBuffer buffer = Forward.recordable(receive.buffer());
    return new Receiving(exchange.start(receive), receive.comm(), buffer, tape);
  }

  private record Receiving(
      Exchange.Receiving values, Communicator comm, ReverseBuffer buffer, Recorder tape)
      implements Operation {
    @Override
    public boolean isReady() {
      return values.isReady();
    }

    @Override
    public Outcome finish() {
      Outcome message = values.finish();
      long actives = buffer.type().activesIn(message.bytes());
      if (actives > 0) {
        tape.record(new Call.ReceiveCompleted(comm, message, actives, buffer.received(actives)));
      }
      return message;
    }

    @Override
    public String describe() {
      return values.describe();
    }
  }
}
