package org.ampi4j.forward;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.ampi4j.tape.Operation;
import org.ampi4j.tape.Outcome;
import org.ampi4j.tape.ReverseBuffer.Source;
import org.ampi4j.tape.ReverseBuffer.Target;
import org.ampi4j.tape.record.Call;
import org.ampi4j.tape.record.Recorder;
import org.ampi4j.tape.schedule.Collective;
import org.ampi4j.tape.schedule.Schedule;
import org.ampi4j.tape.schedule.Schedule.Port;
import org.ampi4j.tape.schedule.Schedule.Slot;
import org.ampi4j.tape.schedule.Step;
import org.ampi4j.tape.wire.Block;
import org.ampi4j.tape.wire.Exchange;
import org.ampi4j.types.Reduction;
import org.jspecify.annotations.Nullable;

/** Records a collective as its schedule, with the operands that a nonlinear op combined. */
record ForwardCollectives(Exchange.Running running, Schedule schedule, Call.Ran ran, Recorder tape)
    implements Operation {
  static Operation start(
      Collective call, Exchange exchange, Recorder tape, RecentSchedules schedules) {
    Schedule schedule = call.schedule();
    if (!schedule.isActive()) {
      return exchange.start(call);
    }
    List<@Nullable Source> inputs = new ArrayList<>(schedule.inputs().size());
    for (Port input : schedule.inputs()) {
      inputs.add(input.slot().actives() == 0 ? null : Forward.recordable(input.buffer()).sent());
    }
    Exchange.Running running = exchange.start(call, isNonlinear(schedule));
    call.comm().retain();
    tape.keep(0, call.comm()::release);
    Call.Ran ran =
        new Call.Ran(call.signature(), call.comm(), running.sequence(), schedules.like(schedule));
    tape.record(new Call.CollectiveStarted(ran, inputs));
    return new ForwardCollectives(running, schedule, ran, tape);
  }

  private static boolean isNonlinear(Schedule schedule) {
    return !schedule.op().equals(Reduction.SUM);
  }

  @Override
  public boolean isReady() {
    return running.isReady();
  }

  @Override
  public Outcome finish() {
    running.requireOpen();
    List<@Nullable Block> operands = isNonlinear(schedule) ? keepOperands() : List.of();
    Outcome outcome = running.finish();
    List<@Nullable Target> outputs = new ArrayList<>(schedule.outputs().size());
    for (Port output : schedule.outputs()) {
      long actives = output.slot().actives();
      outputs.add(actives == 0 ? null : Forward.recordable(output.buffer()).received(actives));
    }
    tape.record(new Call.CollectiveCompleted(ran, outputs, operands));
    return outcome;
  }

  private List<@Nullable Block> keepOperands() {
    @Nullable Block[] operands = new Block[schedule.slots()];
    for (Step step : schedule.steps()) {
      if (step instanceof Step.Combine(Slot _, Slot left, Slot right)) {
        operands[left.index()] = tape.keep(running.run().operand(left));
        operands[right.index()] = tape.keep(running.run().operand(right));
      }
    }
    return Arrays.<@Nullable Block>asList(operands);
  }

  @Override
  public String describe() {
    return running.describe();
  }
}
