package org.ampi4j.tape.record;

import java.util.List;
import org.ampi4j.tape.Communicator;
import org.ampi4j.tape.Outcome;
import org.ampi4j.tape.ReverseBuffer.Source;
import org.ampi4j.tape.ReverseBuffer.Target;
import org.ampi4j.tape.schedule.Schedule;
import org.ampi4j.tape.wire.Block;
import org.ampi4j.types.Operands;
import org.ampi4j.types.Reduction;
import org.jspecify.annotations.Nullable;

/** A record on the tape. It says what happened, not what was asked for. */
public sealed interface Call {
  /** A send has read its buffer. Its completion changes no data, so it has no record. */
  record SendStarted(Communicator comm, Outcome message, Source source) implements Call {}

  /** A receive has written {@code actives} active numbers. Its start has no record. */
  record ReceiveCompleted(Communicator comm, Outcome message, long actives, Target target)
      implements Call {}

  /** Either record of a collective. */
  sealed interface OfCollective extends Call {
    Ran ran();

    /** How many collectives came before it on its communicator. */
    long sequence();

    /** The sources or targets. */
    List<? extends @Nullable Object> cells();

    /** By slot, the messages that a nonlinear op combined. */
    default List<@Nullable Block> operands() {
      return List.of();
    }

    /** The record of another collective on the same cells. */
    OfCollective as(Ran ran, long sequence);
  }

  /** A collective has read its inputs; a passive one has no source. */
  record CollectiveStarted(Ran ran, long sequence, List<@Nullable Source> cells)
      implements OfCollective {
    @Override
    public CollectiveStarted as(Ran ran, long sequence) {
      return new CollectiveStarted(ran, sequence, cells);
    }
  }

  /** A collective has written its outputs. */
  record CollectiveCompleted(
      Ran ran, long sequence, List<@Nullable Target> cells, List<@Nullable Block> operands)
      implements OfCollective {
    @Override
    public CollectiveCompleted as(Ran ran, long sequence) {
      return new CollectiveCompleted(ran, sequence, cells, operands);
    }
  }

  /**
   * Another rank has replaced exposed numbers by old {@code op} operand.
   *
   * @param operand how that came; no message if it was constant
   * @param at both, unless the op is linear
   * @param old null if they were just overwritten
   */
  record Updated(
      Communicator comm,
      Outcome operand,
      Reduction op,
      @Nullable Operands at,
      long actives,
      @Nullable Source old,
      Target result)
      implements Call {}

  /** Local work with a reverse rule of its own, such as a kernel. */
  record External(Runnable reverse) implements Call {}

  /** A collective that ran, but for its buffers. */
  record Ran(String signature, Communicator comm, boolean blocking, Schedule schedule) {}
}
