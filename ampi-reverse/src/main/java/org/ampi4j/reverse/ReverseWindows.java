package org.ampi4j.reverse;

import java.lang.foreign.MemorySegment;
import org.ampi4j.tape.record.Call;
import org.ampi4j.tape.wire.Block;

/** The adjoint of a put or an accumulate, at its target. A get is reversed as a message is. */
final class ReverseWindows {
  private ReverseWindows() {}

  /** The new elements were old op operand, so their adjoints are shared out between the two. */
  static void reverse(Call.Updated call, Reverse sweep) {
    long bytes = sweep.bytes(call.actives());
    Block resultBar = sweep.owner.pool().take(bytes);
    call.result().take(resultBar.memory());
    if (call.at() == null) {
      pass(call, resultBar.memory(), resultBar.memory(), sweep);
    } else {
      Block oldBar = sweep.owner.pool().take(bytes);
      Block operandBar = sweep.owner.pool().take(bytes);
      ReverseReductions.adjoint(call.op(), call.at(), resultBar, oldBar, operandBar, sweep);
      pass(call, oldBar.memory(), operandBar.memory(), sweep);
      oldBar.release();
      operandBar.release();
    }
    resultBar.release();
  }

  private static void pass(
      Call.Updated call, MemorySegment oldBar, MemorySegment operandBar, Reverse sweep) {
    if (call.old() != null) {
      call.old().add(oldBar);
    }
    if (call.operand().isMessage()) {
      sweep.courier.send(
          call.comm(), call.operand(), operandBar.byteSize(), to -> to.copyFrom(operandBar));
    }
  }
}
