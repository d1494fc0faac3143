package org.ampi4j.transport;

import static org.ampi4j.transport.DynamicLoader.unchecked;
import static org.ampi4j.transport.Mpi.LIBRARY;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/**
 * MPI's point-to-point calls for one rank. Constant method handles and reused memory for their
 * results make each a plain call of C.
 */
final class MessageCalls {
  private static final MethodHandle ISEND = LIBRARY.function("MPI_Isend", "aihiiha");
  private static final MethodHandle ISSEND = LIBRARY.function("MPI_Issend", "aihiiha");
  private static final MethodHandle IRECV = LIBRARY.function("MPI_Irecv", "aihiiha");
  private static final MethodHandle IMRECV = LIBRARY.function("MPI_Imrecv", "aihaa");
  private static final MethodHandle MRECV = LIBRARY.function("MPI_Mrecv", "aihaa");
  private static final MethodHandle IPROBE = LIBRARY.function("MPI_Iprobe", "iihaa");
  private static final MethodHandle IMPROBE = LIBRARY.function("MPI_Improbe", "iihaaa");
  private static final MethodHandle TEST = LIBRARY.function("MPI_Test", "aaa");
  private static final MethodHandle ELEMENTS = LIBRARY.function("MPI_Get_elements_x", "aha");

  private static final int ANY_SOURCE = (int) LIBRARY.value(Constant.MPI_ANY_SOURCE);
  private static final int ANY_TAG = (int) LIBRARY.value(Constant.MPI_ANY_TAG);

  /**
   * Given a contiguous buffer that is too short, Open MPI 4 and 5 write a long message past its
   * end, and cut a rank's short message to itself off without a word.
   */
  static final boolean OVERRUNS = LIBRARY.abi == Abi.OPEN_MPI;

  /** So short a message has come with its envelope, and a blocking receive saves two calls. */
  private static final int SHORT_BYTES = 256;

  /** Open MPI 4 gives this one request for all sends that are complete at once. */
  private static final long SENT_AT_ONCE =
      OVERRUNS ? LIBRARY.addressOrZero("ompi_request_empty") : 0;

  private static final Transfer SENT = new Sent();

  final HeldReceives held = new HeldReceives(this);
  private final BufferTypes types = new BufferTypes();
  final Landings landings = new Landings(types);
  private final Answers answers = new Answers();

  Transfer send(MemorySegment data, int destination, int tag, long comm, boolean synchronous) {
    long type = types.plain(data);
    int count = count(data, type);
    int code;
    try {
      code =
          synchronous
              ? (int)
                  ISSEND.invokeExact(
                      address(data), count, type, destination, tag, comm, answers.request)
              : (int)
                  ISEND.invokeExact(
                      address(data), count, type, destination, tag, comm, answers.request);
    } catch (Throwable e) {
      throw unchecked(e);
    } finally {
      Reference.reachabilityFence(data);
    }
    if (OVERRUNS && code == 0 && Answers.handleAt(answers.request) == SENT_AT_ONCE) {
      return SENT;
    }
    return started(code, synchronous ? "MPI_Issend" : "MPI_Isend", type, data, false);
  }

  Transfer receive(MemorySegment into, int source, int tag, long comm, boolean fits) {
    if (OVERRUNS && !fits && Landings.serve(into)) {
      int landing = landings.take();
      Mpi.check(post(landings.memory(landing), landings.type(), source, tag, comm), "MPI_Irecv");
      return new NativeTransfer(this, Answers.handleAt(answers.request), into, landing);
    }
    long type = OVERRUNS && !fits ? types.guarded(into) : types.plain(into);
    return started(post(into, type, source, tag, comm), "MPI_Irecv", type, into, true);
  }

  private int post(MemorySegment into, long type, int source, int tag, long comm) {
    int count = count(into, type);
    try {
      return (int)
          IRECV.invokeExact(
              address(into), count, type, source(source), tag(tag), comm, answers.request);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  private Transfer receiveClaimed(MemorySegment into, long claimed, Envelope envelope) {
    long bytes = envelope.bytes();
    if (bytes <= SHORT_BYTES && bytes <= into.byteSize()) {
      return receiveShort(into, claimed, envelope);
    }
    long type = OVERRUNS && bytes > into.byteSize() ? types.guarded(into) : types.plain(into);
    Answers.putHandle(answers.message, claimed);
    int code;
    try {
      code =
          (int)
              IMRECV.invokeExact(
                  address(into), count(into, type), type, answers.message, answers.request);
    } catch (Throwable e) {
      throw unchecked(e);
    }
    return started(code, "MPI_Imrecv", type, into, true);
  }

  private Transfer receiveShort(MemorySegment into, long claimed, Envelope envelope) {
    Answers.putHandle(answers.message, claimed);
    int count = (int) envelope.bytes();
    try {
      Mpi.check(
          (int) MRECV.invokeExact(address(into), count, Mpi.BYTE, answers.message, answers.status),
          "MPI_Mrecv");
    } catch (Throwable e) {
      throw unchecked(e);
    } finally {
      Reference.reachabilityFence(into);
    }
    return new Received(envelope);
  }

  private record Sent() implements Transfer {
    @Override
    public boolean test() {
      return true;
    }

    @Override
    public Envelope envelope() {
      throw new IllegalStateException("only a complete receive has an envelope");
    }
  }

  private record Received(Envelope envelope) implements Transfer {
    @Override
    public boolean test() {
      return true;
    }
  }

  private Transfer started(
      int code, String function, long type, MemorySegment buffer, boolean receives) {
    if (type != Mpi.BYTE) {
      types.free(type);
    }
    Mpi.check(code, function);
    return new NativeTransfer(this, Answers.handleAt(answers.request), buffer, receives);
  }

  /** Tests a request, and tells {@code transfer} if it is complete. */
  void test(long handle, NativeTransfer transfer) {
    Answers.putHandle(answers.request, handle);
    int code;
    try {
      code = (int) TEST.invokeExact(answers.request, answers.number, answers.status);
    } catch (Throwable e) {
      throw unchecked(e);
    }
    if (code != 0 && !(transfer.receives && Mpi.isTruncation(code))) {
      transfer.failed(code);
    } else if (code != 0) {
      transfer.received(answers.source(), answers.tag(), Envelope.TRUNCATED);
    } else if (answers.isYes()) {
      if (transfer.receives) {
        transfer.received(answers.source(), answers.tag(), statusBytes());
      } else {
        transfer.sent();
      }
    } else {
      held.advance();
    }
  }

  @Nullable Envelope probe(int source, int tag, long comm) {
    try {
      Mpi.check(
          (int) IPROBE.invokeExact(source(source), tag(tag), comm, answers.number, answers.status),
          "MPI_Iprobe");
    } catch (Throwable e) {
      throw unchecked(e);
    }
    return answers.isYes() ? envelope() : null;
  }

  @Nullable Matched claim(int source, int tag, long comm) {
    try {
      int code =
          (int)
              IMPROBE.invokeExact(
                  source(source), tag(tag), comm, answers.number, answers.message, answers.status);
      Mpi.check(code, "MPI_Improbe");
    } catch (Throwable e) {
      throw unchecked(e);
    }
    return answers.isYes()
        ? new Claimed(this, Answers.handleAt(answers.message), envelope())
        : null;
  }

  private record Claimed(MessageCalls calls, long handle, Envelope envelope) implements Matched {
    @Override
    public Transfer receive(MemorySegment into) {
      return calls.receiveClaimed(into, handle, envelope);
    }
  }

  private Envelope envelope() {
    return new Envelope(answers.source(), answers.tag(), statusBytes());
  }

  private long statusBytes() {
    try {
      Mpi.check(
          (int) ELEMENTS.invokeExact(answers.status, Mpi.BYTE, answers.number),
          "MPI_Get_elements_x");
    } catch (Throwable e) {
      throw unchecked(e);
    }
    return answers.count();
  }

  private static int source(int source) {
    return source == Link.ANY_SOURCE ? ANY_SOURCE : source;
  }

  private static int tag(int tag) {
    return tag == Link.ANY_TAG ? ANY_TAG : tag;
  }

  /** A segment that is passed as such has its arena locked, at the cost of two atomic updates. */
  private static long address(MemorySegment buffer) {
    if (!buffer.isNative() || !buffer.scope().isAlive()) {
      throw new IllegalArgumentException("MPI needs native memory that has not been freed");
    }
    return buffer.address();
  }

  private static int count(MemorySegment buffer, long type) {
    return type == Mpi.BYTE ? (int) buffer.byteSize() : 1;
  }
}
