package org.ampi4j.transport;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;

/**
 * A rank's sends to itself on Open MPI. If such a message is sent eagerly and is too long for a
 * posted receive, Open MPI 4 cuts it short and reports success. It notices with a synchronous send,
 * so all are made synchronous, and a short one is sent from a copy so that it need not wait.
 */
final class SelfSends {
  /** Open MPI's own limit for buffering a send to oneself. */
  private static final int COPY_BYTES = 1024;

  private record Copy(MemorySegment memory, Transfer send) {}

  private final MessageCalls calls;
  private final ArrayDeque<Copy> copies = new ArrayDeque<>();

  SelfSends(MessageCalls calls) {
    this.calls = calls;
  }

  Transfer send(MemorySegment data, int rank, int tag, long comm) {
    if (data.byteSize() > COPY_BYTES) {
      return calls.send(data, rank, tag, comm, true);
    }
    MemorySegment memory = freeMemory();
    MemorySegment copy = memory.asSlice(0, data.byteSize()).copyFrom(data);
    copies.add(new Copy(memory, calls.send(copy, rank, tag, comm, true)));
    return NativeTransfer.alreadySent(calls);
  }

  private MemorySegment freeMemory() {
    Copy oldest = copies.poll();
    if (oldest != null) {
      if (oldest.send.test()) {
        return oldest.memory;
      }
      copies.add(oldest);
    }
    return Arena.ofAuto().allocate(COPY_BYTES);
  }
}
