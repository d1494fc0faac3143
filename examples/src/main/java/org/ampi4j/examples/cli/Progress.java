package org.ampi4j.examples.cli;

import java.util.function.IntConsumer;
import org.ampi4j.Comm;

/** Rank 0's line of percentages on standard error, fed with the number of each finished step. */
public record Progress(Comm world, String task, int steps) implements IntConsumer {
  @Override
  public void accept(int step) {
    if (world.rank() != 0) {
      return;
    }
    if (step == 1) {
      System.err.print(task + ":");
    }
    if (10L * step / steps > 10L * (step - 1) / steps) {
      System.err.print(" " + 100L * step / steps + "%" + (step == steps ? "\n" : ""));
    }
  }
}
