package org.ampi4j;

import java.util.List;
import org.ampi4j.tape.Communicator;
import org.ampi4j.tape.Communicators;
import org.ampi4j.tape.Topology;
import org.jspecify.annotations.Nullable;

/**
 * A communicator whose ranks have neighbours. The parts of a buffer are in the order of {@link
 * #destinations} or {@link #sources}; one for {@link #PROC_NULL} is neither sent nor overwritten.
 */
public sealed class GraphComm extends Comm permits CartComm {
  private final Topology topology;

  GraphComm(RankState state, Communicator raw, Topology topology) {
    super(state, raw);
    this.topology = topology;
  }

  @Override
  public GraphComm dup() {
    return new GraphComm(state, Communicators.dup(raw), topology);
  }

  /** The ranks from which this one receives. */
  public int[] sources() {
    return topology.sources().stream().mapToInt(Integer::intValue).toArray();
  }

  /** The ranks to which this one sends. */
  public int[] destinations() {
    return topology.destinations().stream().mapToInt(Integer::intValue).toArray();
  }

  /** Sends a buffer to all destinations, and receives an equal part from each source. */
  public void neighborAllGather(Object send, Object receive) {
    run(
        "neighborAllGather",
        (call, plan) -> plan.neighborAllGather(topology, call.buffer(send), call.even(receive)));
  }

  /** Starts {@link #neighborAllGather(Object, Object)}. */
  public Request iNeighborAllGather(Object send, Object receive) {
    return start(
        "iNeighborAllGather",
        (call, plan) -> plan.neighborAllGather(topology, call.buffer(send), call.even(receive)));
  }

  /** Sends a buffer to all destinations, and receives a part of any length from each source. */
  public void neighborAllGatherv(
      Object send, Object receive, int[] counts, int @Nullable [] displacements) {
    run(
        "neighborAllGatherv",
        (call, plan) ->
            plan.neighborAllGather(
                topology, call.buffer(send), call.varying(receive, counts, displacements)));
  }

  /** Starts {@link #neighborAllGatherv(Object, Object, int[], int[])}. */
  public Request iNeighborAllGatherv(
      Object send, Object receive, int[] counts, int @Nullable [] displacements) {
    return start(
        "iNeighborAllGatherv",
        (call, plan) ->
            plan.neighborAllGather(
                topology, call.buffer(send), call.varying(receive, counts, displacements)));
  }

  /** Sends an equal part to each destination, and receives one from each source. */
  public void neighborAllToAll(Object send, Object receive) {
    run(
        "neighborAllToAll",
        (call, plan) -> plan.neighborAllToAll(topology, call.even(send), call.even(receive)));
  }

  /** Starts {@link #neighborAllToAll(Object, Object)}. */
  public Request iNeighborAllToAll(Object send, Object receive) {
    return start(
        "iNeighborAllToAll",
        (call, plan) -> plan.neighborAllToAll(topology, call.even(send), call.even(receive)));
  }

  /** Sends a part of any length to each destination, and receives one from each source. */
  public void neighborAllToAllv(
      Object send,
      int[] sendCounts,
      int @Nullable [] sendDisplacements,
      Object receive,
      int[] receiveCounts,
      int @Nullable [] receiveDisplacements) {
    run(
        "neighborAllToAllv",
        (call, plan) ->
            plan.neighborAllToAll(
                topology,
                call.varying(send, sendCounts, sendDisplacements),
                call.varying(receive, receiveCounts, receiveDisplacements)));
  }

  /** Starts {@link #neighborAllToAllv(Object, int[], int[], Object, int[], int[])}. */
  public Request iNeighborAllToAllv(
      Object send,
      int[] sendCounts,
      int @Nullable [] sendDisplacements,
      Object receive,
      int[] receiveCounts,
      int @Nullable [] receiveDisplacements) {
    return start(
        "iNeighborAllToAllv",
        (call, plan) ->
            plan.neighborAllToAll(
                topology,
                call.varying(send, sendCounts, sendDisplacements),
                call.varying(receive, receiveCounts, receiveDisplacements)));
  }

  /** Exchanges with each neighbour a buffer, and so a type, of its own. */
  public void neighborAllToAllw(List<?> send, List<?> receive) {
    run(
        "neighborAllToAllw",
        (call, plan) ->
            plan.neighborAllToAll(topology, call.separate(send), call.separate(receive)));
  }

  /** Starts {@link #neighborAllToAllw(List, List)}. */
  public Request iNeighborAllToAllw(List<?> send, List<?> receive) {
    return start(
        "iNeighborAllToAllw",
        (call, plan) ->
            plan.neighborAllToAll(topology, call.separate(send), call.separate(receive)));
  }
}
