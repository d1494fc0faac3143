package org.ampi4j.tape.wire;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.ampi4j.tape.Communicator;
import org.ampi4j.tape.schedule.Collective;
import org.ampi4j.tape.schedule.Schedule;
import org.ampi4j.tape.schedule.Schedule.Slot;
import org.ampi4j.tape.schedule.Step;
import org.ampi4j.transport.Transfer;
import org.ampi4j.types.AmpiException;
import org.ampi4j.types.Operands;
import org.jspecify.annotations.Nullable;

/** Runs a collective's schedule. Inputs are read at the start and outputs written at the end. */
public final class ScheduleRun implements Rank.Task {
  private final Collective call;
  private final Schedule schedule;
  private final List<Step> steps;
  private final Communicator comm;
  private final Pool pool;
  private final Encoding encoding;
  private final boolean keepOperands;
  private final @Nullable Payload[] payloads;

  /** By step. */
  private final @Nullable Transfer[] transfers;

  private int tag;
  private int next;
  private int complete;
  private boolean done;

  ScheduleRun(Collective call, Encoding encoding, boolean keepOperands) {
    this.call = call;
    this.encoding = encoding;
    this.keepOperands = keepOperands;
    schedule = call.schedule();
    steps = schedule.steps();
    comm = call.comm();
    pool = comm.owner().pool();
    payloads = new Payload[schedule.slots()];
    transfers = new Transfer[steps.size()];
    for (int k = 0; k < schedule.inputs().size(); k++) {
      Slot slot = schedule.inputs().get(k);
      // What goes straight to an output is copied, since another output may overwrite it first.
      boolean direct = call.blocking() && !isKept(slot) && slot.output() == Slot.NO_OUTPUT;
      payloads[slot.index()] = Payload.from(call.inputs().get(k), direct, encoding, pool);
    }
  }

  private boolean isKept(Slot slot) {
    return keepOperands && slot.isOperand();
  }

  void start(int tag) {
    this.tag = tag;
    if (call.blocking()) {
      advance();
    } else {
      comm.owner().launch(this);
    }
  }

  @Override
  public boolean advance() {
    if (!done && takeSteps()) {
      done = true;
      // A tape takes the operands that it needs only when the call finishes.
      if (!call.blocking() && !keepOperands) {
        keepOnlyOutputs();
      }
    }
    return done;
  }

  private boolean takeSteps() {
    for (; next < steps.size(); next++) {
      switch (steps.get(next)) {
        case Step.Send(Slot slot, int peer) ->
            transfers[next] = comm.hidden().send(message(slot), peer, tag, false);
        case Step.Receive receive -> {
          if (!received(receive)) {
            return false;
          }
        }
        case Step.Combine(Slot result, Slot left, Slot right) -> {
          Payload payload = room(result).first(encoding.length(result.type(), result.count()));
          payloads[result.index()] = payload;
          Operands at = new Operands(result.type(), result.count(), message(left), message(right));
          encoding.combine(schedule.op(), at, payload.memory());
        }
      }
    }
    for (; complete < transfers.length; complete++) {
      Transfer transfer = transfers[complete];
      if (transfer != null && !transfer.test()) {
        return false;
      }
    }
    return true;
  }

  /** Frees the other slots early, so that the next of many open calls finds them in the cache. */
  private void keepOnlyOutputs() {
    for (Slot slot : schedule.inputs()) {
      drop(slot);
    }
    for (Step step : steps) {
      if (step instanceof Step.Receive receive) {
        drop(receive.slot());
      } else if (step instanceof Step.Combine combine) {
        drop(combine.result());
      }
    }
    Arrays.fill(transfers, null);
  }

  private void drop(Slot slot) {
    Payload payload = payloads[slot.index()];
    if (payload != null && slot.output() == Slot.NO_OUTPUT) {
      payload.release();
      payloads[slot.index()] = null;
    }
  }

  private boolean received(Step.Receive step) {
    Slot slot = step.slot();
    if (transfers[next] == null) {
      // Receives that follow each other are posted together, so that their messages overlap.
      for (int s = next; s < steps.size() && steps.get(s) instanceof Step.Receive r; s++) {
        Payload payload = room(r.slot());
        payloads[r.slot().index()] = payload;
        transfers[s] = comm.hidden().receive(payload.memory(), r.peer(), tag);
      }
    }
    Transfer transfer = Objects.requireNonNull(transfers[next]);
    if (!transfer.test()) {
      return false;
    }
    long length = transfer.envelope().bytes();
    Payload payload = payload(slot).first(Math.max(length, 0));
    if (length < 0 || encoding.valueBytes(payload.memory()) != slot.bytes()) {
      throw new AmpiException(
          "%s: rank %d sent %s than the %d elements of type %s that this rank expects; counts and types must agree on all ranks"
              .formatted(
                  comm.where(call.name()),
                  step.peer(),
                  length < 0 || encoding.valueBytes(payload.memory()) > slot.bytes()
                      ? "more"
                      : "less",
                  slot.count(),
                  slot.type()));
    }
    payloads[slot.index()] = payload;
    return true;
  }

  private Payload room(Slot slot) {
    // Ruling out a collision with many inputs would cost more than the copy that it saves.
    List<Slot> inputs = schedule.inputs();
    if (slot.output() != Slot.NO_OUTPUT && call.blocking() && inputs.size() <= 1 && !isKept(slot)) {
      Payload room = Payload.into(call.outputs().get(slot.output()), true, encoding, pool);
      if (inputs.isEmpty() || !Payload.overlap(room.memory(), message(inputs.getFirst()))) {
        return room;
      }
    }
    return Payload.pooled(pool, encoding.room(slot.type(), slot.count()));
  }

  private Payload payload(Slot slot) {
    return Objects.requireNonNull(payloads[slot.index()]);
  }

  private MemorySegment message(Slot slot) {
    return payload(slot).memory();
  }

  /** The message of an operand that was kept, for a tape to retain before the run delivers. */
  public Block operand(Slot slot) {
    return Objects.requireNonNull(payload(slot).block());
  }

  void deliver() {
    for (int k = 0; k < schedule.outputs().size(); k++) {
      encoding.decode(message(schedule.outputs().get(k)), call.outputs().get(k));
    }
    for (Payload payload : payloads) {
      if (payload != null) {
        payload.release();
      }
    }
  }

  String describe() {
    return next < steps.size() && steps.get(next) instanceof Step.Receive receive
        ? "%s (which needs rank %d)".formatted(call.signature(), receive.peer())
        : call.signature();
  }
}
