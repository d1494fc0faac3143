package org.ampi4j.tape;

import java.util.function.Consumer;

/** A call that has started. */
public interface Operation {
  /** Whether {@link #finish} may be called. It never blocks, and touches no buffer and no tape. */
  boolean isReady();

  /** Completes a ready call, once: delivers what it received, and records that. */
  Outcome finish();

  /** What it is, such as "recv from rank 1 with tag 7". */
  String describe();

  /** This call, with {@code action} done as it finishes. */
  default Operation then(Consumer<Outcome> action) {
    Operation first = this;
    return new Operation() {
      @Override
      public boolean isReady() {
        return first.isReady();
      }

      @Override
      public Outcome finish() {
        Outcome outcome = first.finish();
        action.accept(outcome);
        return outcome;
      }

      @Override
      public String describe() {
        return first.describe();
      }
    };
  }
}
