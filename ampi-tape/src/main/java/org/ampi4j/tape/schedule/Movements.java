package org.ampi4j.tape.schedule;

import java.lang.foreign.MemorySegment;
import java.util.List;
import org.ampi4j.tape.Buffer;
import org.ampi4j.tape.Communicator;
import org.ampi4j.tape.MemoryBuffer;
import org.ampi4j.tape.schedule.Schedule.Slot;
import org.ampi4j.types.Datatype;
import org.jspecify.annotations.Nullable;

/** Schedules for the collectives that only move data. A null buffer of one's own means in place. */
public final class Movements {
  private static final Buffer NOTHING = new MemoryBuffer(MemorySegment.NULL, 0, 0, Datatype.BYTE);

  /** One message of an exchange. */
  public record Edge(int peer, Buffer buffer) {}

  private Movements() {}

  /** Dissemination: after round k a rank has heard from the 2^k ranks before it. */
  static Draft barrier(int rank, int size) {
    Draft draft = new Draft();
    Slot signal = draft.read(NOTHING);
    for (int distance = 1; distance < size; distance *= 2) {
      draft.send(signal, (rank + distance) % size);
      signal = draft.receive(NOTHING, Math.floorMod(rank - distance, size));
    }
    return draft;
  }

  /** A binomial tree. */
  static Draft bcast(int rank, int size, Buffer buffer, int root) {
    Draft draft = new Draft();
    int place = Math.floorMod(rank - root, size);
    int span = Integer.lowestOneBit(place);
    Slot data;
    if (place == 0) {
      span = 2 * Integer.highestOneBit(size);
      data = draft.read(buffer);
    } else {
      data = draft.receive(buffer, Math.floorMod(rank - span, size));
      draft.write(data, buffer);
    }
    for (span /= 2; span > 0; span /= 2) {
      if (place + span < size) {
        draft.send(data, (rank + span) % size);
      }
    }
    return draft;
  }

  static Draft gather(int rank, @Nullable Buffer mine, Buffer[] all) {
    Draft draft = new Draft();
    if (mine != null) {
      draft.write(draft.read(mine), all[rank]);
    }
    receiveFromOthers(draft, rank, all);
    return draft;
  }

  static Draft scatter(int rank, Buffer[] all, @Nullable Buffer mine) {
    Draft draft = new Draft();
    if (mine != null) {
      draft.write(draft.read(all[rank]), mine);
    }
    sendToOthers(draft, rank, all);
    return draft;
  }

  public static Draft allGather(int rank, @Nullable Buffer mine, Buffer[] all) {
    Draft draft = new Draft();
    Slot data = draft.read(mine == null ? all[rank] : mine);
    if (mine != null) {
      draft.write(data, all[rank]);
    }
    for (int distance = 1; distance < all.length; distance++) {
      draft.send(data, (rank + distance) % all.length);
    }
    receiveFromOthers(draft, rank, all);
    return draft;
  }

  public static Draft allToAll(int rank, Buffer[] to, Buffer[] from) {
    Draft draft = new Draft();
    draft.write(draft.read(to[rank]), from[rank]);
    sendToOthers(draft, rank, to);
    receiveFromOthers(draft, rank, from);
    return draft;
  }

  /** Any messages at all. Those between two ranks match in the order of the lists. */
  static Draft exchange(List<Edge> sends, List<Edge> receives) {
    Draft draft = new Draft();
    for (Edge edge : sends) {
      if (edge.peer != Communicator.PROC_NULL) {
        draft.send(draft.read(edge.buffer), edge.peer);
      }
    }
    for (Edge edge : receives) {
      if (edge.peer != Communicator.PROC_NULL) {
        draft.write(draft.receive(edge.buffer, edge.peer), edge.buffer);
      }
    }
    return draft;
  }

  private static void sendToOthers(Draft draft, int rank, Buffer[] to) {
    for (int distance = 1; distance < to.length; distance++) {
      int peer = (rank + distance) % to.length;
      draft.send(draft.read(to[peer]), peer);
    }
  }

  private static void receiveFromOthers(Draft draft, int rank, Buffer[] from) {
    for (int distance = 1; distance < from.length; distance++) {
      int peer = Math.floorMod(rank - distance, from.length);
      draft.write(draft.receive(from[peer], peer), from[peer]);
    }
  }
}
