package org.ampi4j.tape.window;

import java.util.List;
import org.ampi4j.tape.Buffer;
import org.ampi4j.tape.Communicator;
import org.ampi4j.tape.Outcome;
import org.ampi4j.tape.wire.Block;
import org.ampi4j.types.Operands;
import org.ampi4j.types.Reduction;
import org.jspecify.annotations.Nullable;

/**
 * Puts one-sided access on a tape. To a tape an access is up to two messages: the operand to the
 * target, and the old elements from it. A list of buffers stands for their elements in order.
 */
public interface AccessRecorder {
  /** The elements were read, for the other end of {@code message}. */
  void read(Communicator comm, Outcome message, List<Buffer> elements);

  /** The buffer was overwritten by what {@code message} brought. */
  void fetched(Communicator comm, Outcome message, Buffer result);

  /**
   * Runs {@code write}, which unpacks old {@code op} operand into exposed elements.
   *
   * @param operand no message, if the operand was constant
   * @param at the old elements and the operand, if the op's adjoint needs them
   * @param holder the block in which those lie
   */
  void update(
      Communicator comm,
      Outcome operand,
      Reduction op,
      @Nullable Operands at,
      Block holder,
      List<Buffer> elements,
      Runnable write);
}
