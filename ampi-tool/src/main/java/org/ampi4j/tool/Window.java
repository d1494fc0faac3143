package org.ampi4j.tool;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.ampi4j.tape.Access;
import org.ampi4j.tape.Access.Kind;
import org.ampi4j.tape.Arguments;
import org.ampi4j.tape.Region;
import org.ampi4j.tape.window.Site;
import org.ampi4j.types.Reduction;
import org.jspecify.annotations.Nullable;

/**
 * Memory that other ranks read and write one-sidedly, as in MPI, in one {@link Mode}. The memory
 * and the buffers of accesses are any that the mode takes; both are active, or both passive. Free
 * it before the mode is finished or reversed. In transformed source, {@link Reverse#windows} is the
 * reverse of every method here but {@link #free}, whose reverse is {@link Reverse#free}.
 *
 * <p>An access needs an epoch. It reads its buffer when it is called, and is complete once the
 * epoch is closed or flushed. Other ranks work on a copy of the memory, which is brought into step
 * with it whenever its owner communicates. A call outside its epoch throws {@link
 * IllegalStateException}, and an access outside the target's memory {@link
 * IllegalArgumentException}.
 */
public final class Window {
  private final Mode mode;
  private final Site site;
  private final boolean dynamic;

  private Window(Mode mode, Arguments check, Site site, boolean dynamic) {
    this.mode = mode;
    this.site = site;
    this.dynamic = dynamic;
    mode.countWindow(check, 1);
    Forward.noteOtherCall();
  }

  /**
   * Exposes this rank's memory, or none if that is null. All ranks call it, in modes of one kind.
   */
  public static Window create(Mode mode, Communicator comm, @Nullable Buffer memory) {
    Arguments check = admit(mode, comm, "Window.create");
    Region region = memory == null ? null : region(new Invocation(mode, check, true), memory);
    Site site = Site.open(comm.raw, check.call(), region);
    site.expose(check.call(), region);
    return new Window(mode, check, site, false);
  }

  /**
   * A window to which each rank {@linkplain #attach attaches} memory at any time. All ranks call
   * it.
   */
  public static Window createDynamic(Mode mode, Communicator comm) {
    Arguments check = admit(mode, comm, "Window.createDynamic");
    return new Window(mode, check, Site.openDynamic(comm.raw, check.call()), true);
  }

  private static Arguments admit(Mode mode, Communicator comm, String call) {
    mode.requireUsable(call);
    Arguments check = comm.check(call);
    mode.countWindow(check, 0);
    return check;
  }

  private static Region region(Invocation call, Buffer memory) {
    org.ampi4j.tape.Buffer whole = open(call, memory);
    return () -> whole;
  }

  private static org.ampi4j.tape.Buffer open(Invocation call, Buffer buffer) {
    return call.mode.use == Invocation.Use.VALUES
        ? new PassiveView(call.open(buffer))
        : call.open(buffer);
  }

  private <T> T ask(String call, Function<Arguments, T> work) {
    mode.requireUsable(call);
    return Forward.otherCall(work.apply(site.check(call)));
  }

  private void run(String call, Consumer<Arguments> work) {
    var _ =
        ask(
            call,
            check -> {
              work.accept(check);
              return true;
            });
  }

  /**
   * Exposes memory in a dynamic window, and gives the address of its first element, for other ranks
   * to use as a displacement. Only this rank calls it.
   */
  public long attach(Buffer memory) {
    return ask(
        "attach",
        check -> {
          requireDynamic(check);
          return site.attach(region(new Invocation(mode, check, true), memory));
        });
  }

  /** Withdraws the memory for which {@link #attach} gave this address. */
  public void detach(long address) {
    run(
        "detach",
        check -> {
          requireDynamic(check);
          site.detach(address);
        });
  }

  private void requireDynamic(Arguments check) {
    if (!dynamic) {
      throw check.bad("the window is not dynamic");
    }
  }

  /** Starts to fill a buffer from the target's elements. */
  public void get(Buffer buffer, Place target) {
    access("get", Kind.GET, null, null, buffer, target, Reduction.NO_OP);
  }

  /** Starts to overwrite the target's elements. */
  public void put(Buffer buffer, Place target) {
    access("put", Kind.PUT, buffer, null, null, target, Reduction.REPLACE);
  }

  /**
   * Starts to replace the target's elements by old {@code op} new, atomically. The op is a
   * predefined one.
   */
  public void accumulate(Buffer buffer, Place target, Reduction op) {
    access("accumulate", Kind.ACCUMULATE, buffer, null, null, target, op);
  }

  /**
   * As {@link #accumulate}, and fills {@code result} with the old elements. With {@link
   * Reduction#NO_OP} it is an atomic read, and {@code buffer} may be null.
   */
  public void getAccumulate(@Nullable Buffer buffer, Buffer result, Place target, Reduction op) {
    access(
        "getAccumulate",
        Kind.ACCUMULATE,
        op.equals(Reduction.NO_OP) ? null : buffer,
        null,
        result,
        target,
        op);
  }

  /**
   * Starts to fill {@code result} with one passive element of the target and, if that has the bits
   * of {@code compare}, to replace it by {@code buffer}, atomically.
   */
  public void compareAndSwap(Buffer buffer, Buffer compare, Buffer result, Place target) {
    access(
        "compareAndSwap",
        Kind.COMPARE_AND_SWAP,
        buffer,
        compare,
        result,
        target,
        Reduction.REPLACE);
  }

  private void access(
      String name,
      Kind kind,
      @Nullable Buffer operand,
      @Nullable Buffer compare,
      @Nullable Buffer result,
      Place target,
      Reduction op) {
    run(
        name,
        check -> {
          Invocation call = new Invocation(mode, check, false);
          Access.Place place = target.raw;
          if (mode.use == Invocation.Use.VALUES && place.type() != null) {
            place =
                new Access.Place(
                    place.rank(), place.displacement(), place.count(), place.type().passive());
          }
          var given =
              op.equals(Reduction.NO_OP) && result != null ? null : open(call, call.given(operand));
          if (given != null && op.equals(Reduction.PROD) && mode instanceof Tangents tangents) {
            Reduction product = call.op(op, call.given(operand));
            check.fits(product, given);
            if (!product.equals(op)) {
              tangents.accessEncoding.product = product;
            }
          }
          site.start(
              new Access(
                  name,
                  kind,
                  given,
                  compare == null ? null : open(call, compare),
                  result == null ? null : open(call, result),
                  op,
                  place,
                  false,
                  () -> {}));
        });
  }

  /** Completes the accesses of all members, and opens an epoch on all. All members call it. */
  public void fence() {
    run("fence", _ -> site.epochs().fence());
  }

  /** Lets some members access this rank, until {@link #waitFor}. It does not block. */
  public void post(int... origins) {
    run("post", check -> site.epochs().post(members(check, origins)));
  }

  /** Opens an epoch on members that {@link #post} to this rank. It does not block. */
  public void start(int... targets) {
    run("start", check -> site.epochs().start(members(check, targets)));
  }

  private static int[] members(Arguments check, int[] ranks) {
    Arrays.stream(ranks).forEach(rank -> check.member("member", rank));
    return Arrays.stream(ranks).distinct().toArray();
  }

  /**
   * Completes the accesses since {@link #start}, for which it waits until all targets have posted.
   */
  public void complete() {
    run("complete", _ -> site.epochs().complete());
  }

  /** Waits until the members of the last {@link #post} have called {@link #complete}. */
  public void waitFor() {
    var _ = ask("waitFor", _ -> site.epochs().finishPost("waitFor", true));
  }

  /** Does what {@link #waitFor} does if that needs no waiting, and says whether it did. */
  public boolean test() {
    return ask("test", _ -> site.epochs().finishPost("test", false));
  }

  /** Waits for an exclusive lock on a member's memory, which opens an epoch on it. */
  public void lock(int target) {
    run("lock", _ -> site.epochs().lock(target, true));
  }

  /** As {@link #lock}, but other ranks may hold shared locks too. */
  public void lockShared(int target) {
    run("lockShared", _ -> site.epochs().lock(target, false));
  }

  /** Completes the accesses to a member, and gives up the lock. */
  public void unlock(int target) {
    run("unlock", _ -> site.epochs().unlock(target));
  }

  /** Waits for a shared lock on every member. Only this rank calls it. */
  public void lockAll() {
    run("lockAll", _ -> site.epochs().lockAll());
  }

  /** Completes all accesses, and gives up the locks of {@link #lockAll}. */
  public void unlockAll() {
    run("unlockAll", _ -> site.epochs().unlockAll());
  }

  /** Completes the accesses to a member that is locked, at both ends. */
  public void flush(int target) {
    run("flush", _ -> site.epochs().flush("flush", target));
  }

  /** Completes the accesses to all members that are locked. */
  public void flushAll() {
    run("flushAll", _ -> site.epochs().flushAll());
  }

  /**
   * Brings this rank's memory into step with other ranks' accesses. Every call that communicates
   * does that too.
   */
  public void sync() {
    run("sync", _ -> site.epochs().sync());
  }

  /** Ends the window. All members call it, with no access open. */
  public void free() {
    mode.requireUsable("free");
    Arguments check = site.check("free");
    site.free();
    mode.track(Request.Stage.FREE, List.of());
    mode.countWindow(check, -1);
  }
}
