package org.ampi4j.tape;

import org.jspecify.annotations.Nullable;

/**
 * A receive to start.
 *
 * @param name what the program called, for messages
 * @param blocking whether the caller waits for it before it, or another call, touches the buffer,
 *     which can then be received into directly
 * @param claimed the message to receive, if a matched probe has chosen it
 */
public record Receive(
    String name,
    Communicator comm,
    Buffer buffer,
    int source,
    int tag,
    boolean blocking,
    @Nullable Probed claimed) {

  /** Checks the arguments. */
  public Receive {
    Arguments check = new Arguments(comm, name);
    check.peer("source", source, true);
    check.tag(tag, true);
    check.writable(buffer);
  }
}
