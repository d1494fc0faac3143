package org.ampi4j;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.ampi4j.tape.Arguments;
import org.ampi4j.tape.Buffer;
import org.ampi4j.tape.MemoryBuffer;
import org.ampi4j.tape.Operation;
import org.ampi4j.tape.Probed;
import org.ampi4j.tape.Receive;
import org.ampi4j.tape.Send;
import org.ampi4j.tape.schedule.Collective;
import org.ampi4j.tape.schedule.Collectives;
import org.ampi4j.tape.schedule.Parts;
import org.ampi4j.types.Datatype;
import org.jspecify.annotations.Nullable;

/**
 * One call of a program: it turns the arguments into buffers, and starts the call in the current
 * mode.
 */
final class Invocation {
  final Arguments check;

  private final RankState state;
  private final boolean blocking;
  private List<Fields> objects = List.of();

  /** Whether its objects were made buffers in a pause. */
  private boolean passive;

  Invocation(CommBase comm, String name, boolean blocking) {
    check = new Arguments(comm.raw, name);
    state = comm.state;
    this.blocking = blocking;
  }

  Buffer buffer(@Nullable Object data) {
    if (data instanceof RealArray array) {
      return CellBuffer.of(array);
    }
    try {
      return data instanceof TypedBuffer typed
          ? typed.within(whole(typed.array()), state.evaluation)
          : whole(data);
    } catch (IllegalArgumentException e) {
      throw check.bad(String.valueOf(e.getMessage()));
    }
  }

  private Buffer whole(@Nullable Object data) {
    return switch (data) {
      case RealArray array -> CellBuffer.of(array);
      case FloatArray array -> array.buffer();
      case ComplexArray array -> array.buffer();
      case double[] array -> plain(MemorySegment.ofArray(array), Datatype.DOUBLE);
      case float[] array -> plain(MemorySegment.ofArray(array), Datatype.FLOAT);
      case long[] array -> plain(MemorySegment.ofArray(array), Datatype.LONG);
      case int[] array -> plain(MemorySegment.ofArray(array), Datatype.INT);
      case short[] array -> plain(MemorySegment.ofArray(array), Datatype.SHORT);
      case char[] array -> plain(MemorySegment.ofArray(array), Datatype.CHAR);
      case byte[] array -> plain(MemorySegment.ofArray(array), Datatype.BYTE);
      case MemorySegment memory -> plain(memory, Datatype.BYTE);
      case null -> throw new IllegalArgumentException("a buffer is null");
      default -> objects(data);
    };
  }

  private static Buffer plain(MemorySegment memory, Datatype type) {
    return new MemoryBuffer(memory, 0, memory.byteSize() / type.size(), type);
  }

  private Buffer objects(Object array) {
    if (!array.getClass().isArray()) {
      throw new IllegalArgumentException(
          "a %s is no buffer; pass an array of it".formatted(array.getClass().getSimpleName()));
    }
    Fields fields = new Fields(array);
    if (objects.isEmpty()) {
      objects = new ArrayList<>();
    }
    objects.add(fields);
    passive = state.isPaused();
    return new FieldBuffer(fields, state.evaluation);
  }

  Parts even(@Nullable Object data) {
    return new Parts.Even(buffer(data));
  }

  Parts varying(@Nullable Object data, int @Nullable [] counts, int @Nullable [] displacements) {
    return new Parts.Varying(buffer(data), given(counts), displacements);
  }

  int[] given(int @Nullable [] counts) {
    if (counts == null) {
      throw check.bad("the counts are null");
    }
    return counts;
  }

  Parts separate(List<?> data) {
    Buffer[] parts = new Buffer[data.size()];
    Arrays.setAll(parts, k -> buffer(data.get(k)));
    return new Parts.Separate(parts);
  }

  private void requireRoom() {
    Evaluation evaluation = state.evaluation;
    if (evaluation != null && evaluation.recording != null) {
      evaluation.recording.requireRoom();
    }
  }

  Send send(Object data, int destination, int tag, Send.Protocol protocol) {
    requireRoom();
    return new Send(check.call(), check.comm(), buffer(data), destination, tag, protocol, blocking);
  }

  Receive receive(Object data, int source, int tag, @Nullable Probed claimed) {
    requireRoom();
    return new Receive(check.call(), check.comm(), buffer(data), source, tag, blocking, claimed);
  }

  Collectives collectives() {
    requireRoom();
    return new Collectives(check, blocking);
  }

  Operation start(Send send) {
    Journal journal = state.journal;
    return journal == null ? state.mode.start(send) : journal.start(send);
  }

  Operation start(Receive receive) {
    Journal journal = state.journal;
    return committing(journal == null ? state.mode.start(receive) : journal.start(receive));
  }

  Operation start(Collective collective) {
    if (state.journal != null) {
      state.journal.join(collective);
    }
    return committing(state.mode.start(collective));
  }

  Request request(Receive receive) {
    return new Request(state, start(receive), receive.buffer().type());
  }

  private Operation committing(Operation operation) {
    return objects.isEmpty() ? operation : operation.then(_ -> commit());
  }

  /**
   * Puts the objects that were received into their arrays. What their constructors compute has
   * derivatives if the call has, even in a pause that has begun since.
   */
  void commit() {
    Evaluation evaluation = state.evaluation;
    if (evaluation != null && evaluation.isPaused() && !passive && !objects.isEmpty()) {
      evaluation.resumed(() -> objects.forEach(Fields::commit));
    } else {
      objects.forEach(Fields::commit);
    }
  }
}
