package org.ampi4j.tape.wire;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Memory of a {@link Pool}, in pieces of one size. Short ones lie together and are taken in order,
 * so that the processor can fetch thousands of them ahead.
 */
final class Slab {
  /** Unused bytes before and after every piece, since a kernel's vectors reach past its ends. */
  private static final int GAP = 2 * Pool.CACHE_LINE;

  private static final long SHARED_BYTES = 1 << 14;

  final long pieceBytes;

  /** That of a large one, which has it to itself so that it can be freed. */
  final @Nullable Arena arena;

  private final MemorySegment memory;

  /** The slabs of its size class that have an idle piece. */
  private final ArrayDeque<Slab> shelf;

  /** Of each piece, the part that was last asked for. */
  private final @Nullable MemorySegment[] parts;

  /** A bit for each piece. */
  private long idle;

  /** Puts a new one on the shelf; its memory has the {@link #length} for its pieces. */
  Slab(long pieceBytes, MemorySegment memory, @Nullable Arena arena, ArrayDeque<Slab> shelf) {
    this.pieceBytes = pieceBytes;
    this.memory = memory;
    this.arena = arena;
    this.shelf = shelf;
    parts = new MemorySegment[pieces(pieceBytes)];
    idle = -1L >>> (Long.SIZE - parts.length);
    shelf.add(this);
  }

  private static long stride(long pieceBytes) {
    return GAP + ((pieceBytes + Pool.CACHE_LINE - 1) & -Pool.CACHE_LINE);
  }

  private static int pieces(long pieceBytes) {
    return Math.clamp(SHARED_BYTES / stride(pieceBytes), 1, Long.SIZE);
  }

  static long length(long pieceBytes) {
    return pieces(pieceBytes) * stride(pieceBytes) + GAP;
  }

  long freeableBytes() {
    return arena == null ? 0 : pieceBytes;
  }

  /** The number of a piece that was idle. The slab must be the last on its shelf. */
  int take() {
    int piece = Long.numberOfTrailingZeros(idle);
    idle &= idle - 1;
    if (idle == 0) {
      shelf.removeLast();
    }
    return piece;
  }

  /** The first bytes of a piece. */
  MemorySegment part(int piece, long bytes) {
    MemorySegment part = parts[piece];
    if (part == null || part.byteSize() != bytes) {
      part = memory.asSlice(GAP + piece * stride(pieceBytes), bytes);
      parts[piece] = part;
    }
    return part;
  }

  void giveBack(int piece) {
    if (idle == 0) {
      shelf.add(this);
    }
    idle |= 1L << piece;
  }
}
