package org.ampi4j.reverse;

import java.util.List;
import org.ampi4j.tape.ReverseBuffer.Source;
import org.ampi4j.tape.ReverseBuffer.Target;
import org.ampi4j.tape.record.Call;
import org.ampi4j.tape.schedule.Schedule.Slot;
import org.ampi4j.tape.schedule.Step;
import org.ampi4j.tape.wire.Block;
import org.ampi4j.tape.wire.PrivateTags;
import org.ampi4j.tape.wire.Rank;
import org.ampi4j.transport.Link;
import org.ampi4j.transport.Transfer;
import org.jspecify.annotations.Nullable;

/**
 * The adjoint of any collective: its schedule backwards, with sends and receives exchanged. It
 * starts where the call completed, goes on in the background, and is awaited where the call
 * started.
 */
final class ReverseCollectives implements Rank.Task {
  private record Arriving(Block block, Transfer transfer) {}

  private final Call.CollectiveCompleted call;
  private final Reverse sweep;
  private final List<Step> steps;
  private final Link link;
  private final int tag;
  private final SlotAdjoints adjoints;
  private int next;
  private @Nullable Arriving arriving;

  private ReverseCollectives(Call.CollectiveCompleted call, Reverse sweep) {
    this.call = call;
    this.sweep = sweep;
    Call.Ran ran = call.ran();
    steps = ran.schedule().steps();
    link = ran.comm().hidden();
    tag = PrivateTags.adjoint(call.sequence(), sweep.courier.serial());
    adjoints = new SlotAdjoints(ran.schedule().slots(), sweep);
    next = steps.size() - 1;
  }

  static void reverse(Call.CollectiveCompleted call, Reverse sweep) {
    ReverseCollectives run = new ReverseCollectives(call, sweep);
    List<Slot> outputs = call.ran().schedule().outputs();
    for (int k = outputs.size() - 1; k >= 0; k--) {
      Target target = call.cells().get(k);
      if (target != null) {
        Slot slot = outputs.get(k);
        run.adjoints.add(slot, target.take(sweep.owner.pool(), sweep.bytes(slot.actives())));
      }
    }
    sweep.started(run);
  }

  static void reverse(Call.CollectiveStarted call, Reverse sweep) {
    ReverseCollectives run = sweep.take(call);
    sweep.owner.await(run::advance, () -> "the adjoint of its " + call.ran().signature());
    List<Slot> inputs = call.ran().schedule().inputs();
    for (int k = 0; k < inputs.size(); k++) {
      Source source = call.cells().get(k);
      if (source != null) {
        Block adjoint = run.adjoints.remove(inputs.get(k));
        source.add(adjoint.memory());
        adjoint.release();
      }
    }
  }

  Call.OfCollective call() {
    return call;
  }

  @Override
  public boolean advance() {
    for (; next >= 0; next--) {
      switch (steps.get(next)) {
        case Step.Receive(Slot slot, int peer) -> {
          if (slot.actives() > 0) {
            Block adjoint = adjoints.remove(slot);
            sweep.courier.outbox().add(link.send(adjoint.memory(), peer, tag, false), adjoint);
          }
        }
        case Step.Send(Slot slot, int peer) -> {
          if (slot.actives() > 0 && !collect(slot, peer)) {
            return false;
          }
        }
        case Step.Combine step -> {
          if (step.result().actives() > 0) {
            ReverseReductions.reverse(step, call, adjoints, sweep);
          }
        }
      }
    }
    return true;
  }

  /** One copy's adjoint at a time, so that many peers need no more memory than one. */
  private boolean collect(Slot slot, int peer) {
    Arriving copy = arriving;
    if (copy == null) {
      Block block = adjoints.room(slot);
      copy = new Arriving(block, link.receiveFitting(block.memory(), peer, tag));
    }
    boolean here = copy.transfer.test();
    arriving = here ? null : copy;
    if (here) {
      adjoints.add(slot, copy.block);
    }
    return here;
  }
}
