package org.ampi4j.tape.wire;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One rank's off-heap memory, for arrays, shadows and messages. Fresh memory costs page faults, so
 * released blocks are kept for reuse, up to as much again as was ever in use at once.
 */
@SuppressWarnings("MustBeClosedChecker") // the pool closes its arenas itself
public final class Pool {
  private static final int SMALLEST = 64;
  private static final int STEPS_PER_DOUBLING = 16;
  private static final long LARGE = 1 << 16;
  private static final int CACHE_LINE = 64;

  /** Unused bytes before and after every block, since a kernel's vectors reach past its ends. */
  private static final int LEAD = CACHE_LINE;

  private static final int SLACK = LEAD + 128;

  /** Memory of one size class; a large piece has an arena to itself, so that it can be freed. */
  record Piece(MemorySegment memory, int sizeClass, @Nullable Arena arena) {}

  private final Arena small = Arena.ofShared();
  private final HugePages hugePages = new HugePages();
  private final Set<Arena> large = new HashSet<>();
  private final List<ArrayDeque<Piece>> idle = new ArrayList<>();
  private long used;
  private long peak;
  private long held;
  private boolean reusing = true;

  /** A block of {@code bytes} with arbitrary contents, aligned to a cache line. */
  public Block take(long bytes) {
    long least = Math.max(bytes, SMALLEST) - 1;
    int shift = Long.SIZE - Long.numberOfLeadingZeros(least / (2 * STEPS_PER_DOUBLING));
    long steps = (least >> shift) + 1;
    int sizeClass = shift * STEPS_PER_DOUBLING + (int) steps;
    while (idle.size() <= sizeClass) {
      idle.add(new ArrayDeque<>(1));
    }
    Piece piece = idle.get(sizeClass).pollLast();
    if (piece == null) {
      piece = allocate(steps << shift, sizeClass);
    }
    used += piece.memory.byteSize();
    peak = Math.max(peak, used);
    return new Block(this, piece, bytes);
  }

  /** A block of {@code bytes} zeros. */
  public Block zeros(long bytes) {
    Block block = take(bytes);
    block.memory().fill((byte) 0);
    return block;
  }

  private Piece allocate(long bytes, int sizeClass) {
    if (held - used > peak) {
      freeIdle();
    }
    Arena own = bytes < LARGE ? null : Arena.ofShared();
    Arena arena = own == null ? small : own;
    MemorySegment memory =
        HugePages.serves(bytes)
            ? hugePages.allocate(bytes + SLACK, arena)
            : arena.allocate(bytes + SLACK, CACHE_LINE);
    if (own != null) {
      large.add(own);
    }
    held += bytes;
    return new Piece(memory.asSlice(LEAD, bytes), sizeClass, own);
  }

  private void freeIdle() {
    for (ArrayDeque<Piece> pieces : idle) {
      pieces.removeIf(
          piece -> {
            if (piece.arena == null) {
              return false;
            }
            piece.arena.close();
            large.remove(piece.arena);
            held -= piece.memory.byteSize();
            return true;
          });
    }
  }

  void giveBack(Piece piece) {
    used -= piece.memory.byteSize();
    if (reusing) {
      idle.get(piece.sizeClass).add(piece);
    }
  }

  /**
   * From now on a released block is left alone, since a call that was cut short may still use it.
   */
  void stopReuse() {
    reusing = false;
  }

  /** The bytes in blocks that have not been released. */
  public long used() {
    return used;
  }

  /** The most that {@link #used} has been. */
  public long peak() {
    return peak;
  }

  void close() {
    large.forEach(Arena::close);
    small.close();
    hugePages.close();
  }
}
