package org.ampi4j.tape.schedule;

import java.util.List;
import org.ampi4j.tape.Buffer;
import org.ampi4j.tape.schedule.Schedule.Slot;
import org.ampi4j.types.Reduction;
import org.jspecify.annotations.Nullable;

/**
 * The schedules of a communicator's last different calls of allReduce. Solvers repeat them on few
 * numbers, where to write a schedule takes as long as to run it.
 */
public final class RecentReductions {
  private static final int KEPT = 4;

  /** A call but for its buffers. */
  private record Known(String name, String signature, Schedule schedule) {}

  private final @Nullable Known[] recent = new Known[KEPT];
  private int next;

  /** The call, if one like it has been noted. */
  @Nullable Collective repeat(Collectives call, Buffer operand, Buffer result, Reduction op) {
    for (Known known : recent) {
      if (known != null && known.schedule.op().equals(op) && known.name.equals(call.name)) {
        Slot input = known.schedule.inputs().getFirst();
        if (input.count() == operand.count() && input.type().equals(operand.type())) {
          return new Collective(
              call.name,
              known.signature,
              call.comm,
              known.schedule,
              List.of(operand),
              List.of(result),
              call.blocking);
        }
      }
    }
    return null;
  }

  Collective note(Collective call) {
    recent[next] = new Known(call.name(), call.signature(), call.schedule());
    next = (next + 1) % KEPT;
    return call;
  }
}
