package org.ampi4j.tangent;

import org.ampi4j.tape.Buffer;
import org.ampi4j.tape.Communicator;
import org.ampi4j.tape.Mode;
import org.ampi4j.tape.Operation;
import org.ampi4j.tape.Outcome;
import org.ampi4j.tape.Receive;
import org.ampi4j.tape.Send;
import org.ampi4j.tape.TangentBuffer;
import org.ampi4j.tape.record.Ledger;
import org.ampi4j.tape.schedule.Collective;
import org.ampi4j.tape.wire.Courier;
import org.ampi4j.tape.wire.Encoding;
import org.ampi4j.tape.wire.Exchange;

/**
 * TLS: the program's messages are those of a plain run, and tangents follow as shadows on the
 * private duplicate. Collectives run there anyway, so theirs stay bundled.
 */
public final class Shadowed implements Mode {
  private final Bundled bundled;
  private final Exchange exchange;
  private final Courier courier;
  private final EarlierMessages earlier;

  /** All ranks of {@code scope} start it together. */
  public Shadowed(Communicator scope, int lanes, Ledger ledger) {
    bundled = new Bundled(lanes);
    exchange = new Exchange(Encoding.VALUES, bundled, ledger);
    courier = new Courier(scope);
    earlier = new EarlierMessages(scope, courier);
  }

  /** A passive send has an empty shadow, so that an active receive never waits for one in vain. */
  @Override
  public Operation start(Send send) {
    Buffer buffer = send.buffer();
    Exchange.Sending sending = exchange.start(send);
    if (courier.reaches(send.comm(), sending.outcome())) {
      courier.send(
          send.comm(),
          sending.outcome(),
          bundled.tangentBytes(buffer.actives()),
          shadow -> {
            if (buffer.actives() > 0) {
              TangentBuffer.of(buffer).packTangents(shadow);
            }
          });
    }
    return sending;
  }

  @Override
  public Operation start(Receive receive) {
    return new ShadowReceive(receive, exchange.start(receive));
  }

  @Override
  public Operation start(Collective collective) {
    return exchange.start(collective);
  }

  @Override
  public Exchange exchange() {
    return exchange;
  }

  /** Takes in the shadows that no receive wanted. All ranks of the scope call it at the end. */
  public void finish() {
    courier.drain();
  }

  /** Once the values are here, their real source, tag and position say which shadow is theirs. */
  private final class ShadowReceive implements Operation {
    private final Receive receive;
    private final Exchange.Receiving values;

    ShadowReceive(Receive receive, Exchange.Receiving values) {
      this.receive = receive;
      this.values = values;
    }

    private long actives(Outcome message) {
      boolean shadowed = message.bytes() > 0 && courier.reaches(receive.comm(), message);
      return shadowed ? receive.buffer().type().activesIn(message.bytes()) : 0;
    }

    @Override
    public boolean isReady() {
      return values.isReady()
          && (actives(values.outcome()) == 0
              || courier.hasArrived(receive.comm(), values.outcome())
              || earlier.includes(receive.comm(), values.outcome()));
    }

    @Override
    public Outcome finish() {
      Outcome message = values.finish();
      long actives = actives(message);
      if (courier.reaches(receive.comm(), message) && courier.hasArrived(receive.comm(), message)) {
        courier.open(
            receive.comm(),
            message,
            shadow -> {
              // Another length means that the sender's type was not ours, which the ledger reports.
              if (actives > 0 && shadow.byteSize() == bundled.tangentBytes(actives)) {
                TangentBuffer.of(receive.buffer()).unpackTangents(shadow, actives);
              }
            });
      }
      return message;
    }

    @Override
    public String describe() {
      return values.describe();
    }
  }
}
