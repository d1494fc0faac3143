package org.ampi4j;

import java.util.List;
import org.ampi4j.tape.Communicator;
import org.jspecify.annotations.Nullable;

/** The collectives of {@link Comm} that only move data. */
abstract class CommMovements extends CommMessages {
  CommMovements(RankState state, Communicator raw) {
    super(state, raw);
  }

  /** Waits until all ranks have called it. */
  public void barrier() {
    run("barrier", (_, plan) -> plan.barrier());
  }

  /** Starts {@link #barrier()}. */
  public Request iBarrier() {
    return start("iBarrier", (_, plan) -> plan.barrier());
  }

  /** Copies the root's buffer to all ranks. */
  public void bcast(Object buffer, int root) {
    run("bcast", (call, plan) -> plan.bcast(call.buffer(buffer), root));
  }

  /** Starts {@link #bcast(Object, int)}. */
  public Request iBcast(Object buffer, int root) {
    return start("iBcast", (call, plan) -> plan.bcast(call.buffer(buffer), root));
  }

  /** Collects each rank's {@code send} in equal parts of the root's {@code receive}. */
  public void gather(Object send, @Nullable Object receive, int root) {
    run("gather", (call, plan) -> plan.gather(call.buffer(send), () -> call.even(receive), root));
  }

  /**
   * In place: the root's buffer has all parts, its own filled in; the others pass just their part.
   */
  public void gather(Object buffer, int root) {
    run(
        "gather",
        (call, plan) ->
            plan.gather(
                rank() == root ? null : call.buffer(buffer), () -> call.even(buffer), root));
  }

  /** Starts {@link #gather(Object, Object, int)}. */
  public Request iGather(Object send, @Nullable Object receive, int root) {
    return start(
        "iGather", (call, plan) -> plan.gather(call.buffer(send), () -> call.even(receive), root));
  }

  /** Starts {@link #gather(Object, int)}. */
  public Request iGather(Object buffer, int root) {
    return start(
        "iGather",
        (call, plan) ->
            plan.gather(
                rank() == root ? null : call.buffer(buffer), () -> call.even(buffer), root));
  }

  /** Collects parts of any length at the root. */
  public void gatherv(
      Object send,
      @Nullable Object receive,
      int @Nullable [] counts,
      int @Nullable [] displacements,
      int root) {
    run(
        "gatherv",
        (call, plan) ->
            plan.gather(
                call.buffer(send), () -> call.varying(receive, counts, displacements), root));
  }

  /**
   * In place: the root's buffer has all parts, its own filled in; the others pass just their part.
   */
  public void gatherv(
      Object buffer, int @Nullable [] counts, int @Nullable [] displacements, int root) {
    run(
        "gatherv",
        (call, plan) ->
            plan.gather(
                rank() == root ? null : call.buffer(buffer),
                () -> call.varying(buffer, counts, displacements),
                root));
  }

  /** Starts {@link #gatherv(Object, Object, int[], int[], int)}. */
  public Request iGatherv(
      Object send,
      @Nullable Object receive,
      int @Nullable [] counts,
      int @Nullable [] displacements,
      int root) {
    return start(
        "iGatherv",
        (call, plan) ->
            plan.gather(
                call.buffer(send), () -> call.varying(receive, counts, displacements), root));
  }

  /** Starts {@link #gatherv(Object, int[], int[], int)}. */
  public Request iGatherv(
      Object buffer, int @Nullable [] counts, int @Nullable [] displacements, int root) {
    return start(
        "iGatherv",
        (call, plan) ->
            plan.gather(
                rank() == root ? null : call.buffer(buffer),
                () -> call.varying(buffer, counts, displacements),
                root));
  }

  /** Hands each rank an equal part of the root's {@code send}. */
  public void scatter(@Nullable Object send, Object receive, int root) {
    run("scatter", (call, plan) -> plan.scatter(() -> call.even(send), call.buffer(receive), root));
  }

  /**
   * In place: the root's buffer has all parts and stays as it is; the others pass just their part.
   */
  public void scatter(Object buffer, int root) {
    run(
        "scatter",
        (call, plan) ->
            plan.scatter(
                () -> call.even(buffer), rank() == root ? null : call.buffer(buffer), root));
  }

  /** Starts {@link #scatter(Object, Object, int)}. */
  public Request iScatter(@Nullable Object send, Object receive, int root) {
    return start(
        "iScatter",
        (call, plan) -> plan.scatter(() -> call.even(send), call.buffer(receive), root));
  }

  /** Starts {@link #scatter(Object, int)}. */
  public Request iScatter(Object buffer, int root) {
    return start(
        "iScatter",
        (call, plan) ->
            plan.scatter(
                () -> call.even(buffer), rank() == root ? null : call.buffer(buffer), root));
  }

  /** Hands out parts of any length, which may overlap. */
  public void scatterv(
      @Nullable Object send,
      int @Nullable [] counts,
      int @Nullable [] displacements,
      Object receive,
      int root) {
    run(
        "scatterv",
        (call, plan) ->
            plan.scatter(
                () -> call.varying(send, counts, displacements), call.buffer(receive), root));
  }

  /**
   * In place: the root's buffer has all parts and stays as it is; the others pass just their part.
   */
  public void scatterv(
      Object buffer, int @Nullable [] counts, int @Nullable [] displacements, int root) {
    run(
        "scatterv",
        (call, plan) ->
            plan.scatter(
                () -> call.varying(buffer, counts, displacements),
                rank() == root ? null : call.buffer(buffer),
                root));
  }

  /** Starts {@link #scatterv(Object, int[], int[], Object, int)}. */
  public Request iScatterv(
      @Nullable Object send,
      int @Nullable [] counts,
      int @Nullable [] displacements,
      Object receive,
      int root) {
    return start(
        "iScatterv",
        (call, plan) ->
            plan.scatter(
                () -> call.varying(send, counts, displacements), call.buffer(receive), root));
  }

  /** Starts {@link #scatterv(Object, int[], int[], int)}. */
  public Request iScatterv(
      Object buffer, int @Nullable [] counts, int @Nullable [] displacements, int root) {
    return start(
        "iScatterv",
        (call, plan) ->
            plan.scatter(
                () -> call.varying(buffer, counts, displacements),
                rank() == root ? null : call.buffer(buffer),
                root));
  }

  /** Collects each rank's {@code send} in equal parts of every rank's {@code receive}. */
  public void allGather(Object send, Object receive) {
    run("allGather", (call, plan) -> plan.allGather(call.buffer(send), call.even(receive)));
  }

  /** In place: each rank has filled in its own part. */
  public void allGather(Object buffer) {
    run("allGather", (call, plan) -> plan.allGather(null, call.even(buffer)));
  }

  /** Starts {@link #allGather(Object, Object)}. */
  public Request iAllGather(Object send, Object receive) {
    return start(
        "iAllGather", (call, plan) -> plan.allGather(call.buffer(send), call.even(receive)));
  }

  /** Starts {@link #allGather(Object)}. */
  public Request iAllGather(Object buffer) {
    return start("iAllGather", (call, plan) -> plan.allGather(null, call.even(buffer)));
  }

  /** Collects parts of any length on all ranks. */
  public void allGatherv(
      Object send, Object receive, int[] counts, int @Nullable [] displacements) {
    run(
        "allGatherv",
        (call, plan) ->
            plan.allGather(call.buffer(send), call.varying(receive, counts, displacements)));
  }

  /** In place: each rank has filled in its own part. */
  public void allGatherv(Object buffer, int[] counts, int @Nullable [] displacements) {
    run(
        "allGatherv",
        (call, plan) -> plan.allGather(null, call.varying(buffer, counts, displacements)));
  }

  /** Starts {@link #allGatherv(Object, Object, int[], int[])}. */
  public Request iAllGatherv(
      Object send, Object receive, int[] counts, int @Nullable [] displacements) {
    return start(
        "iAllGatherv",
        (call, plan) ->
            plan.allGather(call.buffer(send), call.varying(receive, counts, displacements)));
  }

  /** Starts {@link #allGatherv(Object, int[], int[])}. */
  public Request iAllGatherv(Object buffer, int[] counts, int @Nullable [] displacements) {
    return start(
        "iAllGatherv",
        (call, plan) -> plan.allGather(null, call.varying(buffer, counts, displacements)));
  }

  /** Sends equal part r to rank r, and receives part r from it. */
  public void allToAll(Object send, Object receive) {
    run("allToAll", (call, plan) -> plan.allToAll(call.even(send), call.even(receive)));
  }

  /** In place: what is received replaces what was sent. */
  public void allToAll(Object buffer) {
    run("allToAll", (call, plan) -> plan.allToAll(call.even(buffer), call.even(buffer)));
  }

  /** Starts {@link #allToAll(Object, Object)}. */
  public Request iAllToAll(Object send, Object receive) {
    return start("iAllToAll", (call, plan) -> plan.allToAll(call.even(send), call.even(receive)));
  }

  /** Starts {@link #allToAll(Object)}. */
  public Request iAllToAll(Object buffer) {
    return start("iAllToAll", (call, plan) -> plan.allToAll(call.even(buffer), call.even(buffer)));
  }

  /** Exchanges parts of any length among all ranks. */
  public void allToAllv(
      Object send,
      int[] sendCounts,
      int @Nullable [] sendDisplacements,
      Object receive,
      int[] receiveCounts,
      int @Nullable [] receiveDisplacements) {
    run(
        "allToAllv",
        (call, plan) ->
            plan.allToAll(
                call.varying(send, sendCounts, sendDisplacements),
                call.varying(receive, receiveCounts, receiveDisplacements)));
  }

  /** In place: what is received replaces what was sent. */
  public void allToAllv(Object buffer, int[] counts, int @Nullable [] displacements) {
    run(
        "allToAllv",
        (call, plan) ->
            plan.allToAll(
                call.varying(buffer, counts, displacements),
                call.varying(buffer, counts, displacements)));
  }

  /** Starts {@link #allToAllv(Object, int[], int[], Object, int[], int[])}. */
  public Request iAllToAllv(
      Object send,
      int[] sendCounts,
      int @Nullable [] sendDisplacements,
      Object receive,
      int[] receiveCounts,
      int @Nullable [] receiveDisplacements) {
    return start(
        "iAllToAllv",
        (call, plan) ->
            plan.allToAll(
                call.varying(send, sendCounts, sendDisplacements),
                call.varying(receive, receiveCounts, receiveDisplacements)));
  }

  /** Starts {@link #allToAllv(Object, int[], int[])}. */
  public Request iAllToAllv(Object buffer, int[] counts, int @Nullable [] displacements) {
    return start(
        "iAllToAllv",
        (call, plan) ->
            plan.allToAll(
                call.varying(buffer, counts, displacements),
                call.varying(buffer, counts, displacements)));
  }

  /** Exchanges with each rank a buffer, and so a type, of its own. */
  public void allToAllw(List<?> send, List<?> receive) {
    run("allToAllw", (call, plan) -> plan.allToAll(call.separate(send), call.separate(receive)));
  }

  /** In place: what is received replaces what was sent. */
  public void allToAllw(List<?> buffers) {
    run("allToAllw", (call, plan) -> plan.allToAll(call.separate(buffers), call.separate(buffers)));
  }

  /** Starts {@link #allToAllw(List, List)}. */
  public Request iAllToAllw(List<?> send, List<?> receive) {
    return start(
        "iAllToAllw", (call, plan) -> plan.allToAll(call.separate(send), call.separate(receive)));
  }

  /** Starts {@link #allToAllw(List)}. */
  public Request iAllToAllw(List<?> buffers) {
    return start(
        "iAllToAllw",
        (call, plan) -> plan.allToAll(call.separate(buffers), call.separate(buffers)));
  }
}
