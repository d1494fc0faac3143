package org.ampi4j.tape.wire;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.MemorySegment;
import org.ampi4j.tape.Communicator;
import org.ampi4j.transport.Link;
import org.ampi4j.transport.Matched;
import org.ampi4j.transport.Transfer;
import org.ampi4j.types.AmpiException;
import org.jspecify.annotations.Nullable;

/**
 * Lets a rank that cannot make the calls that the others wait for end their waits with its error.
 * The calls that this cuts short stay posted, so the communicator is freed.
 */
public final class Alarm implements Rank.Task, AutoCloseable {
  private record Arriving(Block text, Transfer transfer) {}

  private final Communicator comm;
  private @Nullable Arriving arriving;
  private boolean closed;

  private Alarm(Communicator comm) {
    this.comm = comm;
  }

  /** Has every wait of this rank listen, until the result is closed. */
  public static Alarm arm(Communicator comm) {
    Alarm alarm = new Alarm(comm);
    comm.owner().launch(alarm);
    return alarm;
  }

  /** Tells all other ranks, and gives the exception for this one. */
  public AmpiException raise(String finding) {
    byte[] bytes = finding.getBytes(UTF_8);
    Block text = comm.owner().pool().take(bytes.length);
    text.memory().copyFrom(MemorySegment.ofArray(bytes));
    Outbox outbox = comm.owner().outbox();
    for (int rank = 0; rank < comm.size(); rank++) {
      if (rank != comm.rank()) {
        Transfer send = comm.hidden().send(text.memory(), rank, PrivateTags.ALARM, false);
        outbox.add(send, text.retain());
      }
    }
    text.release();
    return stop(finding);
  }

  @Override
  public boolean advance() {
    if (closed) {
      return true;
    }
    Matched found =
        arriving == null ? comm.hidden().claim(Link.ANY_SOURCE, PrivateTags.ALARM) : null;
    if (found != null) {
      Block text = comm.owner().pool().take(found.envelope().bytes());
      arriving = new Arriving(text, found.receive(text.memory()));
    }
    if (arriving != null && arriving.transfer.test()) {
      throw stop(new String(arriving.text.memory().toArray(JAVA_BYTE), UTF_8));
    }
    return false;
  }

  private AmpiException stop(String finding) {
    closed = true;
    comm.owner().abandoned();
    comm.owner().watchdog().excuse();
    comm.owner().pool().stopReuse();
    // Its links stay, for the calls that were cut short.
    comm.retain();
    if (!comm.isFreed()) {
      comm.free();
    }
    return new AmpiException(finding);
  }

  @Override
  public void close() {
    closed = true;
    comm.owner().advance();
  }
}
