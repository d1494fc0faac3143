package org.ampi4j.tangent;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import org.ampi4j.tape.Buffer;
import org.ampi4j.tape.TangentBuffer;
import org.ampi4j.tape.wire.Encoding;
import org.ampi4j.types.Datatype;
import org.ampi4j.types.Operands;
import org.ampi4j.types.Reduction;

/**
 * TLM: one message holds the values, then a plane of tangents for each lane, then a seal with the
 * length of the values. A passive message is the values alone. The seal lets a receive of the wrong
 * activity get the right values, so that the program reaches the check that names both calls.
 */
public record Bundled(int lanes) implements Encoding {
  private static final long SEAL = 0x7FF4_A3D1_9C00_0000L;

  @Override
  public long length(Datatype type, long count) {
    long tangents = tangentBytes(count * type.actives());
    return count * type.size() + (tangents == 0 ? 0 : tangents + Long.BYTES);
  }

  @Override
  public long room(Datatype type, long count) {
    long bytes = count * type.size();
    return type.actives() > 0
        ? length(type, count)
        : bytes + tangentBytes(bytes / Float.BYTES) + Long.BYTES;
  }

  @Override
  public long valueBytes(Datatype type, long length) {
    if (type.actives() == 0 || length == 0) {
      return length;
    }
    long element = type.size() + tangentBytes(type.actives());
    return Math.ceilDiv((length - Long.BYTES) * type.size(), element);
  }

  @Override
  public long valueBytes(MemorySegment message) {
    long end = message.byteSize() - Long.BYTES;
    long sealed = end < 0 ? -1 : message.get(JAVA_LONG_UNALIGNED, end) ^ SEAL;
    return sealed > 0 && sealed < end && (end - sealed) % tangentBytes(1) == 0
        ? sealed
        : message.byteSize();
  }

  @Override
  public void encode(Buffer buffer, MemorySegment message) {
    buffer.pack(message);
    if (buffer.actives() > 0) {
      TangentBuffer.of(buffer)
          .packTangents(message.asSlice(buffer.bytes(), tangentBytes(buffer.actives())));
      seal(message, buffer.bytes());
    }
  }

  @Override
  public void decode(MemorySegment message, Buffer buffer) {
    long bytes = valueBytes(message);
    buffer.unpack(message.asSlice(0, bytes));
    long actives = buffer.type().activesIn(bytes);
    if (actives > 0 && holdsTangents(message, bytes, actives)) {
      TangentBuffer.of(buffer)
          .unpackTangents(message.asSlice(bytes, tangentBytes(actives)), actives);
    }
  }

  @Override
  public void combine(Reduction op, Operands messages, MemorySegment result) {
    op.apply(messages, result);
    long bytes = messages.count() * messages.type().size();
    long actives = messages.actives();
    if (actives == 0) {
      return;
    }
    if (holdsTangents(messages.left(), bytes, actives)
        && holdsTangents(messages.right(), bytes, actives)) {
      TangentReductions.combine(op, messages, lanes, result);
    }
    seal(result, bytes);
  }

  /** False if the sender's type was not ours, which the ledger will report. */
  private boolean holdsTangents(MemorySegment message, long bytes, long actives) {
    return message.byteSize() == bytes + tangentBytes(actives) + Long.BYTES;
  }

  long tangentBytes(long actives) {
    return actives * lanes * Double.BYTES;
  }

  private static void seal(MemorySegment message, long valueBytes) {
    message.set(JAVA_LONG_UNALIGNED, message.byteSize() - Long.BYTES, SEAL ^ valueBytes);
  }
}
