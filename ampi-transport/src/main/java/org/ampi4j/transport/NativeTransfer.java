package org.ampi4j.transport;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** An {@code MPI_Request}. */
final class NativeTransfer implements Transfer {
  final boolean receives;
  private final MessageCalls calls;
  private final long request;

  /** Null once the transfer is complete. Until then it keeps the memory from being collected. */
  private @Nullable MemorySegment buffer;

  /** Where a receive's message arrives, if not in the buffer. */
  private int landing = Landings.NONE;

  private int error;
  private int source;
  private int tag;
  private long bytes;

  NativeTransfer(MessageCalls calls, long request, MemorySegment buffer, boolean receives) {
    this.calls = calls;
    this.request = request;
    this.buffer = buffer;
    this.receives = receives;
  }

  NativeTransfer(MessageCalls calls, long request, MemorySegment buffer, int landing) {
    this(calls, request, buffer, true);
    this.landing = landing;
  }

  @Override
  public boolean test() {
    // MPI frees a request that failed, so it must not be tested again.
    if (buffer != null && error == 0) {
      calls.test(request, this);
    }
    Mpi.check(error, "MPI_Test");
    return buffer == null;
  }

  void sent() {
    buffer = null;
  }

  void received(int source, int tag, long bytes) {
    this.source = source;
    this.tag = tag;
    // A guarded receive has room for a little more than its buffer.
    this.bytes = buffer != null && bytes > buffer.byteSize() ? Envelope.TRUNCATED : bytes;
    if (buffer != null && landing != Landings.NONE) {
      calls.landings.deliver(landing, buffer, this.bytes < 0 ? buffer.byteSize() : bytes);
    }
    buffer = null;
  }

  void failed(int code) {
    error = code;
  }

  @Override
  public Envelope envelope() {
    if (buffer != null || !receives) {
      throw new IllegalStateException("only a complete receive has an envelope");
    }
    return new Envelope(source, tag, bytes);
  }
}
