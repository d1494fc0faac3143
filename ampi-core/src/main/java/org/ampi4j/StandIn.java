package org.ampi4j;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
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

  /** What each step found when it first ran. */
  private final List<Site.Carry> found = new ArrayList<>();

  /** All members of the window make one. */
  StandIn(Window window, Recording tape) {
    this.window = window;
    twin = window.site.twin();
    members = new Comm(window.comm.state, twin.members());
    tape.keep(0, twin::expire);
  }

  /** Runs a step, inside its enclosure. */
  Real during(int number, Supplier<Real> step) {
    Site own = window.site;
    boolean first = number == found.size();
    if (first) {
      Site.Carry now = own.carry();
      found.add(number > 0 && now.equals(found.getLast()) ? found.getLast() : now);
    }
    Comm comm = window.comm;
    twin.lend(Window.region(members, "TimeLoop", window.memory), found.get(number));
    window.site = twin;
    window.comm = members;
    try {
      Real term = step.get();
      twin.concludeLoan();
      if (first) {
        own.adopt(twin.carry());
      }
      return term;
    } finally {
      window.site = own;
      window.comm = comm;
      twin.takeBack();
    }
  }

  /** Between steps the window itself looks at its memory, where a step's numbers would be stale. */
  void leaveConstants() {
    if (window.memory instanceof Real[] numbers) {
      Arrays.setAll(numbers, i -> Real.of(numbers[i].getReal()));
    }
  }

  /** Waits for all members. */
  void meet() {
    twin.meet("end of a TimeLoop");
  }
}
