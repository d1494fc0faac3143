package org.ampi4j.forward;

import org.ampi4j.tape.Buffer;
import org.ampi4j.tape.Mode;
import org.ampi4j.tape.Operation;
import org.ampi4j.tape.Receive;
import org.ampi4j.tape.ReverseBuffer;
import org.ampi4j.tape.Send;
import org.ampi4j.tape.record.Recorder;
import org.ampi4j.tape.schedule.Collective;
import org.ampi4j.tape.window.AccessRecorder;
import org.ampi4j.tape.wire.Exchange;

/**
 * FW: performs calls and records those with active data. Over an exchange that bundles tangents it
 * is the forward sweep of second order.
 */
public final class Forward implements Mode {
  private final Exchange exchange;
  private final Recorder tape;

  public Forward(Exchange exchange, Recorder tape) {
    this.exchange = exchange;
    this.tape = tape;
  }

  @Override
  public Exchange exchange() {
    return exchange;
  }

  @Override
  public Operation start(Send send) {
    return ForwardMessages.send(send, exchange, tape);
  }

  @Override
  public Operation start(Receive receive) {
    return ForwardMessages.receive(receive, exchange, tape);
  }

  @Override
  public Operation start(Collective collective) {
    return ForwardCollectives.start(collective, exchange, tape);
  }

  @Override
  public AccessRecorder accesses() {
    return new ForwardWindows(tape);
  }

  static ReverseBuffer recordable(Buffer buffer) {
    if (buffer instanceof ReverseBuffer recordable) {
      return recordable;
    }
    throw new IllegalArgumentException(
        "a buffer of the active type %s cannot be recorded: it is no ReverseBuffer"
            .formatted(buffer.type()));
  }
}
