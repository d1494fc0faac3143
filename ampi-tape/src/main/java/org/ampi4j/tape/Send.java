package org.ampi4j.tape;

/**
 * A send to start.
 *
 * @param name what the program called, for messages
 * @param blocking whether the caller waits for it before it touches the buffer, which then need not
 *     be copied
 */
public record Send(
    String name,
    Communicator comm,
    Buffer buffer,
    int destination,
    int tag,
    Protocol protocol,
    boolean blocking) {

  /** When a send completes. A ready send is a standard one. */
  public enum Protocol {
    /** When the transport has taken the message, which may need a matching receive. */
    STANDARD,
    /** When a receive has matched it. */
    SYNCHRONOUS,
    /** At once. */
    BUFFERED
  }

  /** Checks the arguments. */
  public Send {
    Arguments check = new Arguments(comm, name);
    check.peer("destination", destination, false);
    check.tag(tag, false);
    check.readable(buffer);
  }
}
