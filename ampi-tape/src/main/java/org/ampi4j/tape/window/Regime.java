package org.ampi4j.tape.window;

import java.util.List;
import org.ampi4j.tape.Buffer;
import org.ampi4j.tape.Communicator;
import org.ampi4j.tape.Mode;
import org.ampi4j.tape.Outcome;
import org.ampi4j.tape.record.Ledger;
import org.ampi4j.tape.wire.Encoding;
import org.ampi4j.tape.wire.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * How one-sided calls are differentiated during an evaluation.
 *
 * @param scope the ranks that make the evaluation, if it is not just a nested one
 * @param encoding the lanes of tangents, and how ops combine them
 */
public record Regime(
    @Nullable Communicator scope,
    Encoding encoding,
    @Nullable Ledger ledger,
    @Nullable AccessRecorder recorder) {
  /** That of the evaluation whose other calls go through {@code mode}. */
  public static Regime of(@Nullable Communicator scope, Mode mode) {
    Exchange exchange = mode.exchange();
    return new Regime(scope, exchange.collectiveEncoding(), exchange.ledger(), mode.accesses());
  }

  /** Notes that exposed elements or an operand left for the other end of a message. */
  void read(Communicator comm, String call, Outcome message, List<Buffer> elements) {
    if (ledger != null) {
      ledger.sent(comm, call, message, elements.stream().mapToLong(Buffer::actives).sum());
    }
    if (recorder != null) {
      recorder.read(comm, message, elements);
    }
  }

  void arrived(Communicator comm, String call, Outcome message, long actives) {
    if (ledger != null) {
      ledger.received(comm, call, message, actives);
    }
  }

  /** Whether all members of {@code comm} take part. */
  boolean covers(Communicator comm) {
    return scope == null || scope.includes(comm);
  }

  /** A number that is the same on ranks that differentiate alike, and not 0. */
  long kind() {
    return 1 + 2L * encoding.lanes() + (recorder == null ? 0 : 1);
  }

  @Override
  public String toString() {
    return "an evaluation with %d tangents and %s tape"
        .formatted(encoding.lanes(), recorder == null ? "no" : "a");
  }
}
