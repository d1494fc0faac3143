package org.ampi4j;

import java.util.function.Supplier;
import org.ampi4j.core.Recording;
import org.ampi4j.tape.window.Site;

/**
 * What a window is during the steps of a checkpointed loop. Steps run on covers of their arrays,
 * and run again after the program may have freed the window, so each exposes its cover in a window
 * that the tape owns.
 */
final class StandIn {
  private final Window window;
  private final Site twin;
  private final Comm members;

  /** All members of the window make one. */
  StandIn(Window window, Recording tape) {
    this.window = window;
    twin = window.site.twin();
    members = new Comm(window.comm.state, twin.members());
    tape.keep(0, twin::expire);
  }

  /** Runs a step, inside its enclosure. */
  Real during(Supplier<Real> step) {
    Site own = window.site;
    Comm comm = window.comm;
    twin.lend(Window.region(members, "TimeLoop", window.memory));
    window.site = twin;
    window.comm = members;
    try {
      Real term = step.get();
      twin.concludeLoan();
      return term;
    } finally {
      window.site = own;
      window.comm = comm;
      twin.takeBack();
    }
  }
}
