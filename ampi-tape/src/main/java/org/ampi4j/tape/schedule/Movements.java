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
  static Schedule barrier(int rank, int size) {
    Schedule schedule = new Schedule();
    Slot signal = schedule.read(NOTHING);
    for (int distance = 1; distance < size; distance *= 2) {
      schedule.send(signal, (rank + distance) % size);
      signal = schedule.receive(NOTHING, Math.floorMod(rank - distance, size));
    }
    return schedule;
  }

  /** A binomial tree. */
  static Schedule bcast(int rank, int size, Buffer buffer, int root) {
    Schedule schedule = new Schedule();
    int place = Math.floorMod(rank - root, size);
    int span = Integer.lowestOneBit(place);
    Slot data;
    if (place == 0) {
      span = 2 * Integer.highestOneBit(size);
      data = schedule.read(buffer);
    } else {
      data = schedule.receive(buffer, Math.floorMod(rank - span, size));
      schedule.write(data, buffer);
    }
    for (span /= 2; span > 0; span /= 2) {
      if (place + span < size) {
        schedule.send(data, (rank + span) % size);
      }
    }
    return schedule;
  }

  static Schedule gather(int rank, @Nullable Buffer mine, Buffer[] all) {
    Schedule schedule = new Schedule();
    if (mine != null) {
      schedule.write(schedule.read(mine), all[rank]);
    }
    receiveFromOthers(schedule, rank, all);
    return schedule;
  }

  static Schedule scatter(int rank, Buffer[] all, @Nullable Buffer mine) {
    Schedule schedule = new Schedule();
    if (mine != null) {
      schedule.write(schedule.read(all[rank]), mine);
    }
    sendToOthers(schedule, rank, all);
    return schedule;
  }

  public static Schedule allGather(int rank, @Nullable Buffer mine, Buffer[] all) {
    Schedule schedule = new Schedule();
    Slot data = schedule.read(mine == null ? all[rank] : mine);
    if (mine != null) {
      schedule.write(data, all[rank]);
    }
    for (int distance = 1; distance < all.length; distance++) {
      schedule.send(data, (rank + distance) % all.length);
    }
    receiveFromOthers(schedule, rank, all);
    return schedule;
  }

  public static Schedule allToAll(int rank, Buffer[] to, Buffer[] from) {
    Schedule schedule = new Schedule();
    schedule.write(schedule.read(to[rank]), from[rank]);
    sendToOthers(schedule, rank, to);
    receiveFromOthers(schedule, rank, from);
    return schedule;
  }

  /** Any messages at all. Those between two ranks match in the order of the lists. */
  static Schedule exchange(List<Edge> sends, List<Edge> receives) {
    Schedule schedule = new Schedule();
    for (Edge edge : sends) {
      if (edge.peer != Communicator.PROC_NULL) {
        schedule.send(schedule.read(edge.buffer), edge.peer);
      }
    }
    for (Edge edge : receives) {
      if (edge.peer != Communicator.PROC_NULL) {
        schedule.write(schedule.receive(edge.buffer, edge.peer), edge.buffer);
      }
    }
    return schedule;
  }

  private static void sendToOthers(Schedule schedule, int rank, Buffer[] to) {
    for (int distance = 1; distance < to.length; distance++) {
      int peer = (rank + distance) % to.length;
      schedule.send(schedule.read(to[peer]), peer);
    }
  }

  private static void receiveFromOthers(Schedule schedule, int rank, Buffer[] from) {
    for (int distance = 1; distance < from.length; distance++) {
      int peer = Math.floorMod(rank - distance, from.length);
      schedule.write(schedule.receive(from[peer], peer), from[peer]);
    }
  }
}
