package org.ampi4j;

import java.util.function.BooleanSupplier;
import org.ampi4j.tape.Region;
import org.ampi4j.tape.window.Epochs;
import org.ampi4j.tape.window.Site;
import org.jspecify.annotations.Nullable;

/**
 * Memory that other ranks read and write one-sidedly, as in MPI, with derivatives. Its memory, and
 * the buffers of its calls, are any that a {@link Comm} takes; both must be active, or both
 * passive. A displacement counts the elements of the target's memory.
 *
 * <p>An access needs an epoch, which {@link #fence}, {@link #start}, {@link #lock} or {@link
 * #lockAll} opens. It reads its buffer when it is called, and is complete once the epoch is closed
 * or flushed. A call outside its epoch throws {@link IllegalStateException}, and an access outside
 * the target's memory {@link IllegalArgumentException}. If a target finds that accesses conflict,
 * it throws {@link org.ampi4j.types.AmpiException}.
 *
 * <p>A {@link RealArray} without gaps is exposed in place, so an epoch costs only what it accesses.
 * Of other memory the window holds a copy, and compares the two at each of its owner's calls.
 *
 * <p>A window that is made during an evaluation ends with it. An older one serves any number of
 * evaluations, but if its memory is active, all its members must take part in each.
 */
public sealed class Window extends WindowAccesses permits DynamicWindow {
  /** Whether a lock keeps all other locks out, or only exclusive ones. */
  public enum Lock {
    /** Other ranks may hold shared locks too. */
    SHARED,
    /** No other rank holds a lock. */
    EXCLUSIVE
  }

  final @Nullable Object memory;

  Window(RankState state, Site site, @Nullable Object memory) {
    super(state, site);
    this.memory = memory;
  }

  /**
   * Exposes this rank's memory, or none if that is null. All ranks call it. Until the window is
   * freed, an array cannot be swapped, released or exposed again.
   */
  public static Window create(Comm comm, @Nullable Object memory) {
    return create(comm, "Window.create", memory);
  }

  static Window create(Comm comm, String call, @Nullable Object memory) {
    Site site = Site.open(comm.raw, call, region(comm, call, memory));
    Window window = new Window(comm.state, site, memory);
    site.expose(call, region(window.comm, call, memory));
    return window;
  }

  static @Nullable Region region(Comm comm, String call, @Nullable Object memory) {
    return memory == null ? null : WindowMemory.of(comm, call, memory);
  }

  /** Exposes a new {@link #array} of zeros, of this shape on this rank. All ranks call it. */
  public static Window allocate(Comm comm, int... shape) {
    return create(comm, "Window.allocate", RealArray.zeros(shape));
  }

  /**
   * The array that this rank exposes. It outlives {@link #free}.
   *
   * @throws IllegalStateException if it exposes no {@link RealArray}
   */
  public RealArray array() {
    if (memory instanceof RealArray array) {
      return array;
    }
    throw new IllegalStateException(comm.raw.where("array") + ": the window is on no RealArray");
  }

  /** Its members, in the order of their ranks. */
  public Group group() {
    return comm.group();
  }

  private Epochs epochs() {
    return site.epochs();
  }

  /** Completes the accesses of all members, and opens an epoch on all. All members call it. */
  public void fence() {
    if (comm.state.journal != null) {
      comm.state.journal.join(comm.raw, "fence", "fence");
    }
    epochs().fence();
  }

  /** Lets some members access this rank, until {@link #waitFor}. It does not block. */
  public void post(Group origins) {
    epochs().post(ranksOf("post", origins));
  }

  /** Opens an epoch on members that {@link #post} to this rank. It does not block. */
  public void start(Group targets) {
    epochs().start(ranksOf("start", targets));
  }

  private int[] ranksOf(String call, Group group) {
    var _ = site.check(call);
    return comm.ranksOf(call, group);
  }

  /**
   * Completes the accesses since {@link #start}, for which it waits until all targets have posted.
   */
  public void complete() {
    epochs().complete();
  }

  /** Waits until the members of the last {@link #post} have called {@link #complete}. */
  public void waitFor() {
    var _ = epochs().finishPost("waitFor", true);
  }

  /** Does what {@link #waitFor} does if that needs no waiting, and says whether it did. */
  public boolean test() {
    Journal journal = comm.state.journal;
    BooleanSupplier live = () -> epochs().finishPost("test", false);
    return journal == null ? live.getAsBoolean() : journal.test("Window.test", live, this::waitFor);
  }

  /** Waits for a lock on a member's memory, which opens an epoch on it. */
  public void lock(Lock kind, int target) {
    epochs().lock(target, kind == Lock.EXCLUSIVE);
  }

  /** Completes the accesses to a member, and gives up the lock. */
  public void unlock(int target) {
    epochs().unlock(target);
  }

  /** Waits for a shared lock on every member. Only this rank calls it. */
  public void lockAll() {
    epochs().lockAll();
  }

  /** Completes all accesses, and gives up the locks of {@link #lockAll}. */
  public void unlockAll() {
    epochs().unlockAll();
  }

  /** Completes the accesses to a member that is locked, at both ends. */
  public void flush(int target) {
    epochs().flush("flush", target);
  }

  /** Completes the accesses to all members that are locked. */
  public void flushAll() {
    epochs().flushAll();
  }

  /**
   * Orders this rank's own reads and writes of its memory with other ranks' accesses. Messages,
   * collectives and the calls above do that anyway; call it where something else, such as a file,
   * tells one rank how far another has got.
   */
  public void sync() {
    epochs().sync();
  }

  /**
   * Ends the window. All members call it, with no access open. A tape that used it is not affected.
   */
  public void free() {
    site.free();
  }

  @Override
  public String toString() {
    return "a window on " + comm;
  }
}
