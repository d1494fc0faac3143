package org.ampi4j.tape.schedule;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.ampi4j.tape.Arguments;
import org.ampi4j.tape.Buffer;
import org.ampi4j.tape.Communicator;
import org.ampi4j.tape.Topology;
import org.ampi4j.tape.schedule.Movements.Edge;
import org.ampi4j.types.Reduction;
import org.jspecify.annotations.Nullable;

/**
 * Checks the arguments of a collective and gives its schedule. A null for a rank's own data means
 * in place. What matters only at the root comes as a supplier, which is not asked elsewhere.
 */
public final class Collectives {
  final Communicator comm;
  final String name;
  final boolean blocking;
  private final Arguments check;
  private final int rank;
  private final int size;

  /** For one call. */
  public Collectives(Arguments check, boolean blocking) {
    this.check = check;
    this.blocking = blocking;
    comm = check.comm();
    name = check.call();
    rank = comm.rank();
    size = comm.size();
  }

  public Collective barrier() {
    return call("", Movements.barrier(rank, size));
  }

  public Collective bcast(Buffer buffer, int root) {
    if (isRoot(root)) {
      check.readable(buffer);
    } else {
      check.writable(buffer);
    }
    return call(" from root " + root, Movements.bcast(rank, size, buffer, root));
  }

  public Collective gather(@Nullable Buffer mine, Supplier<Parts> all, int root) {
    if (!isRoot(root)) {
      List<Edge> send = List.of(new Edge(root, readable(given(mine))));
      return call(" to root " + root, Movements.exchange(send, List.of()));
    }
    return call(" to root " + root, Movements.gather(rank, mine, collecting(mine, all.get())));
  }

  public Collective scatter(Supplier<Parts> all, @Nullable Buffer mine, int root) {
    if (mine != null) {
      check.writable(mine);
    }
    if (!isRoot(root)) {
      List<Edge> receive = List.of(new Edge(root, given(mine)));
      return call(" from root " + root, Movements.exchange(List.of(), receive));
    }
    Buffer[] parts = all.get().cut(check, size, false);
    if (mine != null) {
      check.alike(parts[rank], mine);
    }
    return call(" from root " + root, Movements.scatter(rank, parts, mine));
  }

  public Collective allGather(@Nullable Buffer mine, Parts all) {
    return call("", Movements.allGather(rank, mine, collecting(mine, all)));
  }

  public Collective allToAll(Parts send, Parts receive) {
    Buffer[] to = send.cut(check, size, false);
    Buffer[] from = receive.cut(check, size, true);
    check.alike(to[rank], from[rank]);
    return call("", Movements.allToAll(rank, to, from));
  }

  public Collective neighborAllGather(Topology topology, Buffer mine, Parts receive) {
    Buffer[] copies = new Buffer[topology.destinations().size()];
    Arrays.fill(copies, mine);
    return neighborAllToAll(topology, new Parts.Separate(copies), receive);
  }

  public Collective neighborAllToAll(Topology topology, Parts send, Parts receive) {
    Buffer[] to = send.cut(check, topology.destinations().size(), false);
    Buffer[] from = receive.cut(check, topology.sources().size(), true);
    List<Edge> sends = new ArrayList<>();
    List<Edge> receives = new ArrayList<>();
    for (int k = 0; k < to.length; k++) {
      sends.add(new Edge(topology.destinations().get(k), to[k]));
    }
    for (int k = 0; k < from.length; k++) {
      int source = topology.arrival(k);
      receives.add(new Edge(topology.sources().get(source), from[source]));
    }
    return call("", Movements.exchange(sends, receives));
  }

  /** Any messages; those between two ranks match in order. The receive buffers are distinct. */
  public Collective exchange(List<Edge> sends, List<Edge> receives) {
    sends.forEach(edge -> check.readable(edge.buffer()));
    receives.forEach(edge -> check.writable(edge.buffer()));
    return call("", Movements.exchange(sends, receives));
  }

  public Collective reduce(Buffer operand, Supplier<Buffer> result, Reduction op, int root) {
    Buffer target = isRoot(root) ? resultOf(operand, result.get()) : null;
    Draft draft = Reductions.reduce(rank, size, operand(operand, op), target, op, root);
    return call(" with " + op.name() + " to root " + root, draft);
  }

  public Collective allReduce(Buffer operand, Buffer result, Reduction op) {
    RecentReductions recent = comm.reductions();
    Collective known = recent.repeat(this, operand(operand, op), resultOf(operand, result), op);
    return known != null
        ? known
        : recent.note(reduction(Reductions.allReduce(rank, size, operand, result, op)));
  }

  public Collective scan(Buffer operand, Buffer result, Reduction op, boolean exclusive) {
    return reduction(
        Reductions.scan(
            rank, size, operand(operand, op), resultOf(operand, result), op, exclusive));
  }

  /** With no {@code result}, this rank's block goes to the start of the operand. */
  public Collective reduceScatter(
      Buffer operand, int @Nullable [] counts, @Nullable Buffer result, Reduction op) {
    Buffer whole = operand(operand, op);
    Parts parts = counts == null ? new Parts.Even(whole) : new Parts.Varying(whole, counts, null);
    Buffer[] blocks = parts.cut(check, size, false);
    Buffer target = result == null ? whole.slice(0, blocks[rank].count()) : result;
    return reduction(Reductions.reduceScatter(rank, blocks, resultOf(blocks[rank], target), op));
  }

  private boolean isRoot(int root) {
    check.member("root", root);
    return rank == root;
  }

  private Buffer given(@Nullable Buffer mine) {
    if (mine == null) {
      throw check.bad("only the root can work in place");
    }
    return mine;
  }

  private Buffer readable(Buffer buffer) {
    check.readable(buffer);
    return buffer;
  }

  private Buffer[] collecting(@Nullable Buffer mine, Parts all) {
    Buffer[] parts = all.cut(check, size, true);
    if (mine != null) {
      check.alike(readable(mine), parts[rank]);
    }
    return parts;
  }

  private Buffer operand(Buffer buffer, Reduction op) {
    check.fits(op, buffer);
    return readable(buffer);
  }

  private Buffer resultOf(Buffer operand, Buffer result) {
    check.writable(result);
    check.alike(operand, result);
    return result;
  }

  private Collective reduction(Draft draft) {
    return call(" with " + draft.op.name(), draft);
  }

  private Collective call(String details, Draft draft) {
    return draft.call(name, name.concat(details), comm, blocking);
  }
}
