package org.ampi4j.tape.wire;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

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

  private final Arena small = Arena.ofShared();
  private final HugePages hugePages = new HugePages();
  private final Set<Arena> large = new HashSet<>();

  /** By size class, the slabs that have an idle piece. */
  private final List<ArrayDeque<Slab>> shelves = new ArrayList<>();

  private long used;
  private long peak;

  /** The bytes of the large slabs that are on a shelf. */
  private long idle;

  private boolean reusing = true;

  /** A block of {@code bytes} with arbitrary contents, aligned to a cache line. */
  public Block take(long bytes) {
    long least = Math.max(bytes, SMALLEST) - 1;
    int shift = Long.SIZE - Long.numberOfLeadingZeros(least / (2 * STEPS_PER_DOUBLING));
    long steps = (least >> shift) + 1;
    int sizeClass = shift * STEPS_PER_DOUBLING + (int) steps;
    while (shelves.size() <= sizeClass) {
      shelves.add(new ArrayDeque<>(1));
    }
    Slab slab = shelves.get(sizeClass).peekLast();
    if (slab == null) {
      slab = allocate(steps << shift, shelves.get(sizeClass));
    }
    used += slab.pieceBytes;
    idle -= slab.freeableBytes();
    peak = Math.max(peak, used);
    return new Block(this, slab, bytes);
  }

  /** A block of {@code bytes} zeros. */
  public Block zeros(long bytes) {
    Block block = take(bytes);
    block.memory().fill((byte) 0);
    return block;
  }

  private Slab allocate(long bytes, ArrayDeque<Slab> shelf) {
    if (idle > peak) {
      shelves.forEach(slabs -> slabs.removeIf(this::free));
    }
    Arena own = bytes < LARGE ? null : Arena.ofShared();
    Arena arena = own == null ? small : own;
    long length = Slab.length(bytes);
    MemorySegment memory =
        HugePages.serves(bytes)
            ? hugePages.allocate(length, arena)
            : arena.allocate(length, CACHE_LINE);
    if (own != null) {
      large.add(own);
      idle += bytes;
    }
    return new Slab(bytes, memory, own, shelf);
  }

  /** Frees an idle slab if it is large, and says whether. */
  private boolean free(Slab slab) {
    if (slab.arena == null) {
      return false;
    }
    slab.arena.close();
    large.remove(slab.arena);
    idle -= slab.pieceBytes;
    return true;
  }

  void giveBack(Slab slab, int piece) {
    used -= slab.pieceBytes;
    if (reusing) {
      slab.giveBack(piece);
      idle += slab.freeableBytes();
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
