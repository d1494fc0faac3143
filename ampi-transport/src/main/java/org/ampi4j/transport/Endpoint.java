package org.ampi4j.transport;

import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** One rank's door to the job. It, and all that it hands out, belongs to that rank's thread. */
public interface Endpoint {
  /** All ranks of the job. It is never freed. */
  Link world();

  /** Whether {@link #await} knows when a wait is hopeless. */
  default boolean seesDeadlocks() {
    return true;
  }

  /** How many ranks of the job share this host's memory. */
  default int ranksOnHost() {
    return world().size();
  }

  /**
   * Returns once {@code done} holds. {@code done} may start and test transfers, probe, and access
   * an {@link Exposure}. A false answer must mean that only a message, the completion of a transfer
   * or another rank's change to exposed memory can change it.
   *
   * @param waitingFor what the rank waits for, such as "recv from rank 1 with tag 7"
   * @throws org.ampi4j.types.AmpiException if the wait is known to be hopeless
   */
  void await(BooleanSupplier done, Supplier<String> waitingFor);

  /** Frees an endpoint that {@link NativeMpi#adopt} gave, with its world. */
  default void release() {}
}
