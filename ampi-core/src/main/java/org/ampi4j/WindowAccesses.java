package org.ampi4j;

import org.ampi4j.tape.Access;
import org.ampi4j.tape.Access.Kind;
import org.ampi4j.tape.Access.Place;
import org.ampi4j.tape.window.Site;
import org.ampi4j.types.Datatype;
import org.jspecify.annotations.Nullable;

/** The calls of a {@link Window} that move data. */
abstract class WindowAccesses {
  // The window and its own duplicate of its communicator, or for a while those of a StandIn.
  Site site;
  Comm comm;

  WindowAccesses(RankState state, Site site) {
    this.site = site;
    comm = new Comm(state, site.members());
  }

  /** Starts to fill a buffer from the target's elements, from the one at {@code displacement}. */
  public void get(Object buffer, int target, long displacement) {
    start("get", Kind.GET, null, null, buffer, new Place(target, displacement), Op.NO_OP);
  }

  /** As {@link #get(Object, int, long)}, from {@code count} elements of a type at the target. */
  public void get(Object buffer, int target, long displacement, int count, Datatype type) {
    Place place = new Place(target, displacement, count, type);
    start("get", Kind.GET, null, null, buffer, place, Op.NO_OP);
  }

  /** Starts to overwrite the target's elements, from the one at {@code displacement}. */
  public void put(Object buffer, int target, long displacement) {
    start("put", Kind.PUT, buffer, null, null, new Place(target, displacement), Op.REPLACE);
  }

  /** As {@link #put(Object, int, long)}, to {@code count} elements of a type at the target. */
  public void put(Object buffer, int target, long displacement, int count, Datatype type) {
    Place place = new Place(target, displacement, count, type);
    start("put", Kind.PUT, buffer, null, null, place, Op.REPLACE);
  }

  /**
   * Starts to replace the target's elements by old {@code op} new, atomically. The op is a
   * predefined one; at a tie of {@link Op#MIN} or {@link Op#MAX} the old element stays. One rank's
   * accumulates take effect in the order of their calls.
   */
  public void accumulate(Object buffer, int target, long displacement, Op op) {
    start("accumulate", Kind.ACCUMULATE, buffer, null, null, new Place(target, displacement), op);
  }

  /** As {@link #accumulate(Object, int, long, Op)}, to {@code count} elements of a type. */
  public void accumulate(
      Object buffer, int target, long displacement, int count, Datatype type, Op op) {
    Place place = new Place(target, displacement, count, type);
    start("accumulate", Kind.ACCUMULATE, buffer, null, null, place, op);
  }

  /**
   * As {@link #accumulate(Object, int, long, Op)}, and fills {@code result} with the old elements.
   * With {@link Op#NO_OP} it is an atomic read, and {@code buffer} may be null.
   */
  public void getAccumulate(
      @Nullable Object buffer, Object result, int target, long displacement, Op op) {
    Place place = new Place(target, displacement);
    start("getAccumulate", Kind.ACCUMULATE, buffer, null, result, place, op);
  }

  /** As {@link #getAccumulate(Object, Object, int, long, Op)}, on {@code count} of a type. */
  public void getAccumulate(
      @Nullable Object buffer,
      Object result,
      int target,
      long displacement,
      int count,
      Datatype type,
      Op op) {
    Place place = new Place(target, displacement, count, type);
    start("getAccumulate", Kind.ACCUMULATE, buffer, null, result, place, op);
  }

  /** MPI's name for {@link #getAccumulate(Object, Object, int, long, Op)} on one element. */
  public void fetchAndOp(
      @Nullable Object buffer, Object result, int target, long displacement, Op op) {
    Place place = new Place(target, displacement);
    start("fetchAndOp", Kind.ACCUMULATE, buffer, null, result, place, op);
  }

  /**
   * Starts to fill {@code result} with one passive element of the target and, if that has the bits
   * of {@code compare}, to replace it by {@code buffer}, atomically.
   */
  public void compareAndSwap(
      Object buffer, Object compare, Object result, int target, long displacement) {
    Place place = new Place(target, displacement);
    start("compareAndSwap", Kind.COMPARE_AND_SWAP, buffer, compare, result, place, Op.REPLACE);
  }

  final void start(
      String name,
      Kind kind,
      @Nullable Object operand,
      @Nullable Object compare,
      @Nullable Object result,
      Place place,
      Op op) {
    var _ = site.check(name);
    Invocation call = new Invocation(comm, name, false);
    boolean fetches = result != null || kind == Kind.GET || kind == Kind.COMPARE_AND_SWAP;
    boolean reads = !fetches || !op.equals(Op.NO_OP);
    site.start(
        new Access(
            name,
            kind,
            reads ? call.buffer(operand) : null,
            kind == Kind.COMPARE_AND_SWAP ? call.buffer(compare) : null,
            fetches ? call.buffer(result) : null,
            op.reduction,
            place,
            comm.state.isPaused(),
            call::commit));
  }
}
