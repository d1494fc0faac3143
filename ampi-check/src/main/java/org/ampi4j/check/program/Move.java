package org.ampi4j.check.program;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One rank's side of a call, as data. Ranks are those of the team; a move is known by its identity.
 */
public sealed interface Move {
  /** As a source: any rank. As a tag: any tag. */
  int ANY = -1;

  /** As a source or destination: no rank. */
  int NOBODY = -2;

  Team team();

  /** When a send completes. */
  enum Protocol {
    STANDARD,
    SYNCHRONOUS,
    BUFFERED,
    READY
  }

  /** How a receive learns of its message beforehand. */
  enum Lookout {
    NONE,
    PROBE,
    POLL,
    MATCHED_PROBE,
    MATCHED_POLL
  }

  /** The collectives, by the name of their plain blocking form. */
  enum Pattern {
    BARRIER("barrier"),
    BCAST("bcast"),
    GATHER("gather"),
    SCATTER("scatter"),
    ALL_GATHER("allGather"),
    ALL_TO_ALL("allToAll"),
    NEIGHBOR_ALL_GATHER("neighborAllGather"),
    NEIGHBOR_ALL_TO_ALL("neighborAllToAll"),
    REDUCE("reduce"),
    ALL_REDUCE("allReduce"),
    SCAN("scan"),
    EX_SCAN("exScan"),
    REDUCE_SCATTER("reduceScatter"),
    REDUCE_SCATTER_BLOCK("reduceScatterBlock");

    final String call;

    Pattern(String call) {
      this.call = call;
    }

    boolean reduces() {
      return compareTo(REDUCE) >= 0;
    }

    boolean hasRoot() {
      return this == BCAST || this == GATHER || this == SCATTER || this == REDUCE;
    }
  }

  /** How blocks are given: by the plain, the v or the w form of a call. */
  enum Form {
    EVEN,
    VARYING,
    SEPARATE
  }

  /** The ops. The last two are {@link Composition}, with a hand-written rule and without. */
  enum Combiner {
    SUM,
    PROD,
    MIN,
    MAX,
    COMPOSE_BY_RULE,
    COMPOSE
  }

  /** A send; a {@code persistent} one is made first and then started. */
  record Send(Team team, Data data, int destination, int tag, Protocol protocol, boolean persistent)
      implements Move {}

  /** A receive. */
  record Receive(Team team, Data data, int source, int tag, Lookout lookout, boolean persistent)
      implements Move {}

  /** It always blocks, and replaces if both sides are the same cells. */
  record SendRecv(Send send, Receive receive) implements Move {
    @Override
    public Team team() {
      return send.team;
    }
  }

  /**
   * A collective. A side that this rank lacks is null. In place, one side is the other or a block
   * of it.
   *
   * @param counts of a reduceScatter
   */
  record Collective(
      Team team,
      Pattern pattern,
      Form form,
      boolean inPlace,
      @Nullable Share send,
      @Nullable Share receive,
      Combiner op,
      List<Integer> counts,
      int root)
      implements Move {
    public int[] countArray() {
      return counts.stream().mapToInt(Integer::intValue).toArray();
    }
  }
}
