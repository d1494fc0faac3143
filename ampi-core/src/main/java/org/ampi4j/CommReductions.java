package org.ampi4j;

import java.lang.reflect.Array;
import org.ampi4j.tape.Communicator;
import org.jspecify.annotations.Nullable;

/** The reductions of {@link Comm}. */
abstract class CommReductions extends CommMovements {
  CommReductions(RankState state, Communicator raw) {
    super(state, raw);
  }

  /** Combines all ranks' {@code send}, element by element, in the root's {@code receive}. */
  public void reduce(Object send, @Nullable Object receive, Op op, int root) {
    run(
        "reduce",
        (call, plan) ->
            plan.reduce(call.buffer(send), () -> call.buffer(receive), op.reduction, root));
  }

  /** In place: the result replaces the root's operand, and the others' buffers stay as they are. */
  public void reduce(Object buffer, Op op, int root) {
    run(
        "reduce",
        (call, plan) ->
            plan.reduce(call.buffer(buffer), () -> call.buffer(buffer), op.reduction, root));
  }

  /** Starts {@link #reduce(Object, Object, Op, int)}. */
  public Request iReduce(Object send, @Nullable Object receive, Op op, int root) {
    return start(
        "iReduce",
        (call, plan) ->
            plan.reduce(call.buffer(send), () -> call.buffer(receive), op.reduction, root));
  }

  /** Starts {@link #reduce(Object, Op, int)}. */
  public Request iReduce(Object buffer, Op op, int root) {
    return start(
        "iReduce",
        (call, plan) ->
            plan.reduce(call.buffer(buffer), () -> call.buffer(buffer), op.reduction, root));
  }

  /** Combines all ranks' {@code send} in every rank's {@code receive}, to the same bits. */
  public void allReduce(Object send, Object receive, Op op) {
    run(
        "allReduce",
        (call, plan) -> plan.allReduce(call.buffer(send), call.buffer(receive), op.reduction));
  }

  /** In place: the result replaces the operand. */
  public void allReduce(Object buffer, Op op) {
    run(
        "allReduce",
        (call, plan) -> plan.allReduce(call.buffer(buffer), call.buffer(buffer), op.reduction));
  }

  /** Combines one number from each rank. */
  public Real allReduce(Real value, Op op) {
    Real[] buffer = {value};
    allReduce(buffer, op);
    return buffer[0];
  }

  /** Combines one number from each rank. */
  public Complex allReduce(Complex value, Op op) {
    Complex[] buffer = {value};
    allReduce(buffer, op);
    return buffer[0];
  }

  /** Combines one passive number from each rank. */
  public double allReduce(double value, Op op) {
    double[] buffer = {value};
    allReduce(buffer, op);
    return buffer[0];
  }

  /** Combines one passive number from each rank. */
  public long allReduce(long value, Op op) {
    long[] buffer = {value};
    allReduce(buffer, op);
    return buffer[0];
  }

  /** Combines one passive number from each rank. */
  public int allReduce(int value, Op op) {
    int[] buffer = {value};
    allReduce(buffer, op);
    return buffer[0];
  }

  /** Combines one truth value from each rank. */
  public boolean allReduce(boolean value, Op op) {
    boolean[] buffer = {value};
    allReduce(buffer, op);
    return buffer[0];
  }

  /** Combines one record from each rank. */
  public <R extends Record> R allReduce(R value, Op op) {
    @SuppressWarnings("unchecked") // a record's class is final
    R[] buffer = (R[]) Array.newInstance(value.getClass(), 1);
    buffer[0] = value;
    allReduce(buffer, op);
    return buffer[0];
  }

  /** Starts {@link #allReduce(Object, Object, Op)}. */
  public Request iAllReduce(Object send, Object receive, Op op) {
    return start(
        "iAllReduce",
        (call, plan) -> plan.allReduce(call.buffer(send), call.buffer(receive), op.reduction));
  }

  /** Starts {@link #allReduce(Object, Op)}. */
  public Request iAllReduce(Object buffer, Op op) {
    return start(
        "iAllReduce",
        (call, plan) -> plan.allReduce(call.buffer(buffer), call.buffer(buffer), op.reduction));
  }

  /** Combines all ranks' {@code send}, and hands rank r the next {@code counts[r]} elements. */
  public void reduceScatter(Object send, Object receive, int[] counts, Op op) {
    run(
        "reduceScatter",
        (call, plan) ->
            plan.reduceScatter(
                call.buffer(send), call.given(counts), call.buffer(receive), op.reduction));
  }

  /** In place: this rank's part of the result goes to the start of the buffer. */
  public void reduceScatter(Object buffer, int[] counts, Op op) {
    run(
        "reduceScatter",
        (call, plan) ->
            plan.reduceScatter(call.buffer(buffer), call.given(counts), null, op.reduction));
  }

  /** Starts {@link #reduceScatter(Object, Object, int[], Op)}. */
  public Request iReduceScatter(Object send, Object receive, int[] counts, Op op) {
    return start(
        "iReduceScatter",
        (call, plan) ->
            plan.reduceScatter(
                call.buffer(send), call.given(counts), call.buffer(receive), op.reduction));
  }

  /** Starts {@link #reduceScatter(Object, int[], Op)}. */
  public Request iReduceScatter(Object buffer, int[] counts, Op op) {
    return start(
        "iReduceScatter",
        (call, plan) ->
            plan.reduceScatter(call.buffer(buffer), call.given(counts), null, op.reduction));
  }

  /** Combines all ranks' {@code send}, and hands each rank an equal part. */
  public void reduceScatterBlock(Object send, Object receive, Op op) {
    run(
        "reduceScatterBlock",
        (call, plan) ->
            plan.reduceScatter(call.buffer(send), null, call.buffer(receive), op.reduction));
  }

  /** In place: this rank's part of the result goes to the start of the buffer. */
  public void reduceScatterBlock(Object buffer, Op op) {
    run(
        "reduceScatterBlock",
        (call, plan) -> plan.reduceScatter(call.buffer(buffer), null, null, op.reduction));
  }

  /** Starts {@link #reduceScatterBlock(Object, Object, Op)}. */
  public Request iReduceScatterBlock(Object send, Object receive, Op op) {
    return start(
        "iReduceScatterBlock",
        (call, plan) ->
            plan.reduceScatter(call.buffer(send), null, call.buffer(receive), op.reduction));
  }

  /** Starts {@link #reduceScatterBlock(Object, Op)}. */
  public Request iReduceScatterBlock(Object buffer, Op op) {
    return start(
        "iReduceScatterBlock",
        (call, plan) -> plan.reduceScatter(call.buffer(buffer), null, null, op.reduction));
  }

  /** Combines the operands of ranks 0 to r, both included, on each rank r. */
  public void scan(Object send, Object receive, Op op) {
    run(
        "scan",
        (call, plan) -> plan.scan(call.buffer(send), call.buffer(receive), op.reduction, false));
  }

  /** In place: the result replaces the operand. */
  public void scan(Object buffer, Op op) {
    run(
        "scan",
        (call, plan) -> plan.scan(call.buffer(buffer), call.buffer(buffer), op.reduction, false));
  }

  /** Starts {@link #scan(Object, Object, Op)}. */
  public Request iScan(Object send, Object receive, Op op) {
    return start(
        "iScan",
        (call, plan) -> plan.scan(call.buffer(send), call.buffer(receive), op.reduction, false));
  }

  /** Starts {@link #scan(Object, Op)}. */
  public Request iScan(Object buffer, Op op) {
    return start(
        "iScan",
        (call, plan) -> plan.scan(call.buffer(buffer), call.buffer(buffer), op.reduction, false));
  }

  /**
   * Combines the operands of the ranks before each rank. Rank 0's {@code receive} stays as it is.
   */
  public void exScan(Object send, Object receive, Op op) {
    run(
        "exScan",
        (call, plan) -> plan.scan(call.buffer(send), call.buffer(receive), op.reduction, true));
  }

  /** In place: the result replaces the operand, but for rank 0's. */
  public void exScan(Object buffer, Op op) {
    run(
        "exScan",
        (call, plan) -> plan.scan(call.buffer(buffer), call.buffer(buffer), op.reduction, true));
  }

  /** Starts {@link #exScan(Object, Object, Op)}. */
  public Request iExScan(Object send, Object receive, Op op) {
    return start(
        "iExScan",
        (call, plan) -> plan.scan(call.buffer(send), call.buffer(receive), op.reduction, true));
  }

  /** Starts {@link #exScan(Object, Op)}. */
  public Request iExScan(Object buffer, Op op) {
    return start(
        "iExScan",
        (call, plan) -> plan.scan(call.buffer(buffer), call.buffer(buffer), op.reduction, true));
  }
}
