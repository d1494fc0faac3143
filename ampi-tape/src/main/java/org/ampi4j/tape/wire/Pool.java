package org.ampi4j.tape.wire;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Objects;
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

  /** The bytes to which every block is aligned. */
  public static final int CACHE_LINE = 64;

  /** Unused bytes before and after every block, since a kernel's vectors reach past its ends. */
  private static final int LEAD = CACHE_LINE;

  private static final int SLACK = LEAD + 128;

  /** Memory of one size class; a large piece has an arena to itself, so that it can be freed. */
  static final class Piece {
    private final MemorySegment memory;
    private final Shelf shelf;
    private final @Nullable Arena arena;
    private MemorySegment start;

    private Piece(MemorySegment memory, Shelf shelf, @Nullable Arena arena) {
      this.memory = memory;
      this.shelf = shelf;
      this.arena = arena;
      start = memory;
    }

    /** Its first bytes. Mostly they are as many as the last time. */
    MemorySegment start(long bytes) {
      if (start.byteSize() != bytes) {
        start = memory.asSlice(0, bytes);
      }
      return start;
    }
  }

  /**
   * The idle pieces of a size class. One that returns to its place is not stored again, since the
   * collector's barrier would cost more than all the rest.
   */
  private static final class Shelf {
    Piece[] pieces = {};
    int count;

    void put(Piece piece) {
      if (count == pieces.length) {
        pieces = Arrays.copyOf(pieces, 2 * count + 1);
      }
      if (!piece.equals(pieces[count])) {
        pieces[count] = piece;
      }
      count++;
    }
  }

  private final Arena small = Arena.ofShared();
  private final HugePages hugePages = new HugePages();
  private final Set<Arena> large = new HashSet<>();
  private @Nullable Shelf[] idle = {};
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
    Shelf shelf = sizeClass < idle.length ? idle[sizeClass] : null;
    Piece piece =
        shelf != null && shelf.count > 0
            ? shelf.pieces[--shelf.count]
            : allocate(steps << shift, sizeClass);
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
    return new Piece(memory.asSlice(LEAD, bytes), shelf(sizeClass), own);
  }

  private Shelf shelf(int sizeClass) {
    if (sizeClass >= idle.length) {
      idle = Arrays.copyOf(idle, sizeClass + 1);
    }
    Shelf shelf = Objects.requireNonNullElseGet(idle[sizeClass], Shelf::new);
    idle[sizeClass] = shelf;
    return shelf;
  }

  private void freeIdle() {
    for (Shelf shelf : idle) {
      for (Arena arena;
          shelf != null
              && shelf.count > 0
              && (arena = shelf.pieces[shelf.count - 1].arena) != null; ) {
        held -= shelf.pieces[--shelf.count].memory.byteSize();
        arena.close();
        large.remove(arena);
      }
    }
  }

  void giveBack(Piece piece) {
    used -= piece.memory.byteSize();
    if (reusing) {
      piece.shelf.put(piece);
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
