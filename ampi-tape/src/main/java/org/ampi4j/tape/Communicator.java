package org.ampi4j.tape;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.ampi4j.tape.schedule.RecentReductions;
import org.ampi4j.tape.schedule.Schedule;
import org.ampi4j.tape.schedule.Step;
import org.ampi4j.tape.trace.Trace;
import org.ampi4j.tape.wire.History;
import org.ampi4j.tape.wire.Inbox;
import org.ampi4j.tape.wire.Parcel;
import org.ampi4j.tape.wire.Positions;
import org.ampi4j.tape.wire.PrivateTags;
import org.ampi4j.tape.wire.Rank;
import org.ampi4j.transport.Link;
import org.jspecify.annotations.Nullable;

/**
 * A communicator: a link for the program's own messages, and a private duplicate for collectives,
 * adjoints and shadows. Freeing it is put off while a call or a tape still holds it.
 */
public final class Communicator {
  public static final int ANY_SOURCE = Link.ANY_SOURCE;
  public static final int ANY_TAG = Link.ANY_TAG;
  public static final int PROC_NULL = -2;

  private final Rank owner;
  private final long id;
  private final int rank;
  private final Link open;
  private final Link hidden;
  private final int[] worldRanks;
  private final Map<Integer, Integer> byWorldRank = new HashMap<>();
  private final Positions sent = new Positions();
  private final Inbox inbox = new Inbox();
  private final PrivateTags tags = new PrivateTags();
  private final RecentReductions reductions = new RecentReductions();
  private final History history = new History();
  private final History sweeps = new History();
  private @Nullable Parcel[] arriving = {};
  private List<Step> lastSteps = List.of();
  private int holders = 1;
  private boolean freed;

  /** Takes over {@code open}, whose members all call this; {@code id} is the same on all. */
  Communicator(Rank owner, long id, Link open, Link hidden, int[] worldRanks) {
    this.owner = owner;
    this.id = id;
    rank = open.rank();
    Trace trace = owner.trace();
    this.open = trace == null ? open : trace.watch(open, id, false);
    this.hidden = trace == null ? hidden : trace.watch(hidden, id, true);
    this.worldRanks = worldRanks;
  }

  /**
   * The communicator of all ranks, on links of its own so that no earlier job's messages reach it.
   */
  public static Communicator world(Rank owner) {
    Link world = owner.endpoint().world();
    int[] all = IntStream.range(0, world.size()).toArray();
    return new Communicator(owner, 0, world.subset(all, 0), world.subset(all, 0), all);
  }

  public int rank() {
    return rank;
  }

  public int size() {
    return worldRanks.length;
  }

  public Rank owner() {
    return owner;
  }

  /** The same on all members, and different from that of any other communicator of the job. */
  public long id() {
    return id;
  }

  /** The link for the program's own messages. */
  public Link open() {
    return open;
  }

  /** The private duplicate. */
  public Link hidden() {
    return hidden;
  }

  public Positions sent() {
    return sent;
  }

  public Inbox inbox() {
    return inbox;
  }

  /** By source, the parcel that is on its way in. */
  public @Nullable Parcel[] arriving() {
    if (arriving.length == 0) {
      arriving = new Parcel[size()];
    }
    return arriving;
  }

  public RecentReductions reductions() {
    return reductions;
  }

  public PrivateTags tags() {
    return tags;
  }

  /** The collectives that this rank has started, the library's own among them. */
  public History history() {
    return history;
  }

  /** The sweeps and ends of the explicit tapes on it. */
  public History sweeps() {
    return sweeps;
  }

  /** Notes a collective that starts. */
  public void note(String signature, Schedule schedule) {
    history.add(signature);
    lastSteps = schedule.steps();
  }

  /** The members with which the last collective exchanged messages. */
  public IntStream lastPeers() {
    return lastSteps.stream()
        .mapToInt(
            step ->
                switch (step) {
                  case Step.Send send -> send.peer();
                  case Step.Receive receive -> receive.peer();
                  case Step.Combine _ -> rank();
                })
        .filter(peer -> peer != rank())
        .distinct();
  }

  /** The rank in the whole job of a member. */
  public int worldRank(int rank) {
    return worldRanks[rank];
  }

  /** The rank here of a rank of the whole job, or {@link #PROC_NULL} if it is no member. */
  public int rankOf(int worldRank) {
    if (byWorldRank.isEmpty()) {
      for (int rank = 0; rank < worldRanks.length; rank++) {
        byWorldRank.put(worldRanks[rank], rank);
      }
    }
    return byWorldRank.getOrDefault(worldRank, PROC_NULL);
  }

  /** Whether all members of {@code other} are members. */
  public boolean includes(Communicator other) {
    return IntStream.of(other.worldRanks).allMatch(member -> rankOf(member) != PROC_NULL);
  }

  /** The start of an error message. */
  public String where(String call) {
    return "rank " + worldRank(rank()) + ", " + call;
  }

  /** Throws unless this is its rank's thread and it is not freed. */
  public void requireUsable(String call) {
    owner.requireThread(call);
    if (freed) {
      throw new IllegalStateException(where(call) + ": the communicator has been freed");
    }
  }

  public boolean isFreed() {
    return freed;
  }

  /** Keeps the links alive until a matching {@link #release}. */
  public void retain() {
    holders++;
  }

  public void release() {
    if (--holders == 0) {
      open.free();
      hidden.free();
    }
  }

  /** Refuses further calls. Those under way, and tapes, are not affected. */
  public void free() {
    requireUsable("free");
    freed = true;
    owner.forget(this);
    release();
  }
}
