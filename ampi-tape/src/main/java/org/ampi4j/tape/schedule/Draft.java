package org.ampi4j.tape.schedule;

import java.util.ArrayList;
import java.util.List;
import org.ampi4j.tape.Buffer;
import org.ampi4j.tape.Communicator;
import org.ampi4j.tape.schedule.Schedule.Slot;
import org.ampi4j.types.Reduction;

/** A {@link Schedule} that is being written, with the buffers of the call that it is for. */
public final class Draft {
  final Reduction op;
  private final List<Slot> inputs = new ArrayList<>();
  private final List<Slot> outputs = new ArrayList<>();
  private final List<Buffer> read = new ArrayList<>();
  private final List<Buffer> written = new ArrayList<>();
  private final List<Step> steps = new ArrayList<>();
  private int slots;
  private boolean active;

  /** An empty one that only moves data. */
  Draft() {
    this(Reduction.SUM);
  }

  Draft(Reduction op) {
    this.op = op;
  }

  Slot read(Buffer buffer) {
    Slot slot = new Slot(slots++, buffer.type(), buffer.count());
    active |= slot.actives() > 0;
    inputs.add(slot);
    read.add(buffer);
    return slot;
  }

  void write(Slot slot, Buffer buffer) {
    active |= slot.actives() > 0;
    slot.output = outputs.size();
    outputs.add(slot);
    written.add(buffer);
  }

  void send(Slot slot, int peer) {
    steps.add(new Step.Send(slot, peer));
  }

  /** Receives elements like those of {@code shape}. */
  Slot receive(Buffer shape, int peer) {
    Slot slot = new Slot(slots++, shape.type(), shape.count());
    steps.add(new Step.Receive(slot, peer));
    return slot;
  }

  Slot combine(Slot left, Slot right) {
    Slot result = new Slot(slots++, left.type(), left.count());
    left.operand = true;
    right.operand = true;
    steps.add(new Step.Combine(result, left, right));
    return result;
  }

  /** Renames each peer p to {@code members[p]}. */
  public Draft among(int[] members) {
    steps.replaceAll(
        step ->
            switch (step) {
              case Step.Send(Slot slot, int peer) -> new Step.Send(slot, members[peer]);
              case Step.Receive(Slot slot, int peer) -> new Step.Receive(slot, members[peer]);
              case Step.Combine _ -> step;
            });
    return this;
  }

  /** Ends it. */
  public Collective call(String name, String signature, Communicator comm, boolean blocking) {
    var schedule = new Schedule(op, inputs, outputs, steps, slots, active);
    return new Collective(name, signature, comm, schedule, read, written, blocking);
  }
}
