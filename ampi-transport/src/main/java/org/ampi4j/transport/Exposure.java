package org.ampi4j.transport;

import java.lang.foreign.MemorySegment;
import org.ampi4j.types.Primitive;

/**
 * Memory that the members of a link read and write one-sidedly: a dynamic window of MPI that is
 * always under {@code MPI_Win_lock_all}.
 *
 * <p>An access is complete, at both ends, once it has been flushed. Until then its local segments,
 * which are native and from a shared arena, stay untouched and alive. Accumulations and {@link
 * #compareAndSwap} are atomic for each element, provided that all use the same type and aligned
 * addresses, and one rank's take effect at a target in the order of their calls. Gets and puts are
 * neither atomic nor ordered.
 *
 * <p>Ranges are the caller's to check: thread ranks refuse one that does not lie within one
 * attached segment, but MPI may crash. On MPI, an access may not complete before its target next
 * tests, probes, flushes or waits.
 *
 * <p>To wait for exposed memory to change, read it in the condition of {@link Endpoint#await}: with
 * an access and a flush or, if it is the rank's own, with {@link #sync} and a load. Thread ranks
 * detect a deadlock among such waits as long as a condition that fails changes no exposed memory.
 */
public interface Exposure {
  /**
   * Exposes memory of this rank, which stays alive until it is detached. Not collective.
   *
   * @return what other ranks call its first byte: an opaque, unsigned value to add byte offsets to
   * @throws IllegalArgumentException if it overlaps memory that is attached
   */
  long attach(MemorySegment memory);

  /**
   * Withdraws memory as it was attached. No access to it may be under way.
   *
   * @throws IllegalArgumentException if it is not attached
   */
  void detach(MemorySegment memory);

  /** Starts to fill {@code into} from the memory of rank {@code target}. */
  void get(MemorySegment into, int target, long address);

  /** Starts to copy {@code data} to the memory of rank {@code target}. */
  void put(MemorySegment data, int target, long address);

  /**
   * Starts to combine {@code data} into the memory of rank {@code target}.
   *
   * @param type DOUBLE, FLOAT, LONG or INT
   */
  void accumulate(MemorySegment data, Primitive type, Accumulation op, int target, long address);

  /**
   * As {@link #accumulate}, and fills {@code old} with what the target held before. {@code data} is
   * as long as {@code old} and apart from it, or is ignored if the op is {@code NO_OP}.
   */
  void getAccumulate(
      MemorySegment data,
      MemorySegment old,
      Primitive type,
      Accumulation op,
      int target,
      long address);

  /**
   * Sets an element to {@code value} if it holds {@code expected}, and flushes {@code target}.
   *
   * @param type LONG or INT
   * @return what it held before
   */
  long compareAndSwap(long expected, long value, Primitive type, int target, long address);

  /** Completes this rank's accesses to {@code target}. */
  void flush(int target);

  /** Completes all of this rank's accesses. */
  void flushAll();

  /**
   * Orders this rank's own loads and stores of its attached memory with one-sided accesses. Call it
   * after stores that others are to read, and before loads of what others have written.
   */
  void sync();

  /** Flushes, waits until all members have called it, and detaches what is left. */
  void free();
}
