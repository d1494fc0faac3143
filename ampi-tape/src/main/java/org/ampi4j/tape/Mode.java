package org.ampi4j.tape;

import org.ampi4j.tape.schedule.Collective;
import org.ampi4j.tape.window.AccessRecorder;
import org.ampi4j.tape.wire.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * A way to perform calls: plainly, with tangents, or recorded. Every two-sided and collective call
 * is made of these three primitives, and a blocking call is a start and a wait.
 */
public interface Mode {
  Operation start(Send send);

  Operation start(Receive receive);

  Operation start(Collective collective);

  /** What moves the values beneath this mode. */
  Exchange exchange();

  /** What records one-sided access, if this mode records. */
  default @Nullable AccessRecorder accesses() {
    return null;
  }
}
