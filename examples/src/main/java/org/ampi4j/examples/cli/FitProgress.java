package org.ampi4j.examples.cli;

import java.util.Locale;
import java.util.function.Consumer;
import org.ampi4j.Comm;
import org.ampi4j.Lbfgs;

/** Rank 0's lines on standard error for every fifth iteration of a fit, and for its last. */
public record FitProgress(Comm world, int iterations) implements Consumer<Lbfgs.Result> {
  @Override
  public void accept(Lbfgs.Result fit) {
    if (world.rank() == 0 && (fit.iterations() % 5 == 0 || fit.status() != Lbfgs.Status.RUNNING)) {
      System.err.printf(
          Locale.ROOT,
          "iteration %d of %d: objective %.4g, gradient norm %.3g%n",
          fit.iterations(),
          iterations,
          fit.value(),
          fit.gradientNorm());
    }
  }
}
