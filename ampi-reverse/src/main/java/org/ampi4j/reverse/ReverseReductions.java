package org.ampi4j.reverse;

import static org.ampi4j.tape.wire.Encoding.plane;

import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.ampi4j.tape.record.Call;
import org.ampi4j.tape.schedule.Schedule.Slot;
import org.ampi4j.tape.schedule.Step;
import org.ampi4j.tape.wire.Block;
import org.ampi4j.types.Operands;
import org.ampi4j.types.Reduction;

/** The adjoint of one application of an op in a reduction tree. */
final class ReverseReductions {
  private ReverseReductions() {}

  static void reverse(
      Step.Combine step, Call.CollectiveCompleted call, SlotAdjoints adjoints, Reverse sweep) {
    Slot result = step.result();
    Reduction op = call.ran().schedule().op();
    Block resultBar = adjoints.remove(result);
    if (op.equals(Reduction.SUM)) {
      adjoints.add(step.left(), resultBar.retain());
      adjoints.add(step.right(), resultBar);
      return;
    }
    MemorySegment left = Objects.requireNonNull(call.operands().get(step.left().index())).memory();
    MemorySegment right =
        Objects.requireNonNull(call.operands().get(step.right().index())).memory();
    Operands at = new Operands(result.type(), result.count(), left, right);
    Block leftBar = adjoints.room(result);
    Block rightBar = adjoints.room(result);
    adjoint(op, at, resultBar, leftBar, rightBar, sweep);
    resultBar.release();
    adjoints.add(step.left(), leftBar);
    adjoints.add(step.right(), rightBar);
  }

  /** Sets the operands' adjoints in all lanes. At second order, tangents follow their values. */
  static void adjoint(
      Reduction op, Operands at, Block resultBar, Block leftBar, Block rightBar, Reverse sweep) {
    long valueBytes = at.count() * at.type().size();
    long n = at.actives();
    for (int lane = 0; lane < sweep.lanes; lane++) {
      MemorySegment toLeft = plane(leftBar.memory(), 0, n, lane);
      MemorySegment toRight = plane(rightBar.memory(), 0, n, lane);
      op.adjoint(at, plane(resultBar.memory(), 0, n, lane), toLeft, toRight);
      if (sweep.secondOrder && lane > 0) {
        MemorySegment leftDot = plane(at.left(), valueBytes, n, lane - 1);
        MemorySegment rightDot = plane(at.right(), valueBytes, n, lane - 1);
        op.addCurvature(at, leftDot, rightDot, plane(resultBar.memory(), 0, n, 0), toLeft, toRight);
      }
    }
  }
}
