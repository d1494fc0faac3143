package org.ampi4j.tape.wire;

import java.lang.foreign.MemorySegment;
import org.ampi4j.tape.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * The memory of one message: a pooled block, or a buffer's own. Only a blocking call uses a
 * buffer's own, so what a program does to a buffer while a request is open never races with the
 * transport.
 */
public record Payload(MemorySegment memory, @Nullable Block block) {
  static Payload pooled(Pool pool, long bytes) {
    Block block = pool.take(bytes);
    return new Payload(block.memory(), block);
  }

  /** The message that a buffer sends. */
  static Payload from(Buffer buffer, boolean direct, Encoding encoding, Pool pool) {
    MemorySegment own = direct && encoding.lanes() == 0 ? buffer.direct() : null;
    if (own != null) {
      return new Payload(own, null);
    }
    Payload payload = pooled(pool, encoding.length(buffer.type(), buffer.count()));
    encoding.encode(buffer, payload.memory);
    return payload;
  }

  /** Room for the message that a buffer receives. */
  static Payload into(Buffer buffer, boolean direct, Encoding encoding, Pool pool) {
    MemorySegment own = direct && encoding.lanes() == 0 ? buffer.directForWrite() : null;
    return own != null
        ? new Payload(own, null)
        : pooled(pool, encoding.room(buffer.type(), buffer.count()));
  }

  /** Whether a receive straight into {@code target} could change what {@code source} sends. */
  public static boolean collide(Buffer source, Buffer target) {
    MemorySegment a = source.direct();
    MemorySegment b = target.direct();
    return a != null && b != null && overlap(a, b);
  }

  static boolean overlap(MemorySegment a, MemorySegment b) {
    return a.address() < b.address() + b.byteSize() && b.address() < a.address() + a.byteSize();
  }

  Payload first(long bytes) {
    return bytes == memory.byteSize() ? this : new Payload(memory.asSlice(0, bytes), block);
  }

  void release() {
    if (block != null) {
      block.release();
    }
  }
}
