package org.ampi4j.tape.schedule;

import org.ampi4j.tape.schedule.Schedule.Slot;

/** One step of a rank's part in a collective. Messages between two ranks match in order. */
public sealed interface Step {
  /** Starts to send a slot, and goes on. */
  record Send(Slot slot, int peer) implements Step {}

  /** Waits for a message, which defines the slot. */
  record Receive(Slot slot, int peer) implements Step {}

  /** Defines {@code result} as left op right. */
  record Combine(Slot result, Slot left, Slot right) implements Step {}
}
